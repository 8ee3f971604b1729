// SPDX-License-Identifier: GPL-2.0
/* Reading the current process's cgroup, arguments and stack, without taking any lock. */
#include <linux/cgroup.h>
#include <linux/compat.h>
#include <linux/sched/task_stack.h>

#include "hooks/trace/process.h"

#ifdef CONFIG_CGROUPS
static struct cgroup *current_cgroup(void)
{
	return rcu_dereference_raw(current->cgroups)->dfl_cgrp;
}

u64 kjvm_current_cgroup_id(void)
{
	return cgroup_id(current_cgroup());
}

int kjvm_peek_cgroup_path(char *to, u32 room)
{
	const struct cgroup *cgroup = current_cgroup();
	u32 size = 0;

	for (int level = !!cgroup->level; level <= cgroup->level; level++) {
		unsigned long name;
		int length;

		if (size == room || !kjvm_peek_kernel(&name, &cgroup->ancestors[level]->kn->name))
			return -1;
		to[size++] = '/';
		length = kjvm_peek_string(to + size, name, room - size, KJVM_MEMORY_OF_KERNEL);
		if (length < 0)
			return -1;
		size += length;
	}
	return size;
}
#else
u64 kjvm_current_cgroup_id(void)
{
	return 0;
}

int kjvm_peek_cgroup_path(char *to, u32 room)
{
	return -1;
}
#endif

static int peek_array_of_strings(char *to, u32 room, unsigned long array)
{
	u32 width = in_compat_syscall() ? sizeof(u32) : sizeof(u64);
	u32 size = 0;

	for (; array && size < room; array += width) {
		unsigned long word = 0;
		int length;

		if (kjvm_peek_bytes(&word, array, width, KJVM_MEMORY_OF_SYSCALL) != width)
			return -1;
		if (!word)
			break;
		length = kjvm_peek_string(to + size, word, room - size, KJVM_MEMORY_OF_SYSCALL);
		if (length < 0)
			return -1;
		size = min(size + length + 1, room);
	}
	return size;
}

static bool has_user_space(void)
{
	return current->mm && !(current->flags & PF_KTHREAD);
}

int kjvm_peek_argv(char *to, u32 room, const struct kjvm_hit *hit)
{
	const struct mm_struct *mm = current->mm;
	u32 size;

	if (hit->argv)
		return peek_array_of_strings(to, room, *hit->argv);
	if (!has_user_space())
		return 0;
	size = min_t(unsigned long, mm->arg_end - mm->arg_start, room);
	if (kjvm_peek_bytes(to, mm->arg_start, size, KJVM_MEMORY_OF_PROCESS) != size)
		return -1;
	return size;
}

/* Finds the return address of a function that has not yet made its frame. */
static bool peek_caller(u64 *to, struct pt_regs *regs)
{
#ifdef CONFIG_ARM64
	*to = procedure_link_pointer(regs);
	return true;
#else
	return kjvm_peek_bytes(to, user_stack_pointer(regs), sizeof(*to), KJVM_MEMORY_OF_PROCESS) ==
	       sizeof(*to);
#endif
}

/* On both processors, a frame pointer points to the caller's frame pointer and return address. */
u32 kjvm_peek_user_stack(u64 *to, u32 room, const struct kjvm_hit *hit, struct pid_namespace *pids)
{
	struct pt_regs *regs = task_pt_regs(current);
	unsigned long frame = frame_pointer(regs);
	u32 count = 0;

	if (!has_user_space() || room < 3)
		return 0;
	to[count++] = kjvm_pid_of(current, pids);
	to[count++] = instruction_pointer(regs);
	if (hit->begins_user_function && peek_caller(&to[count], regs))
		count++;
	while (count < room) {
		unsigned long words[2];

		if (frame < user_stack_pointer(regs) ||
		    kjvm_peek_bytes(words, frame, sizeof(words), KJVM_MEMORY_OF_PROCESS) !=
		    sizeof(words) || words[1] < PAGE_SIZE || words[1] >= TASK_SIZE_MAX)
			break;
		to[count++] = words[1];
		if (words[0] <= frame)
			break;
		frame = words[0];
	}
	return count;
}
