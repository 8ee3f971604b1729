// SPDX-License-Identifier: GPL-2.0
/*
 * Probes at the entry and the exit of system calls. They attach directly to the two raw
 * tracepoints, which costs least. The calls of 32-bit programs on x86 have a table of their own,
 * so this file numbers them from NR_syscalls up. Since Linux 6.13, the callbacks can be preempted.
 */
#include <linux/compat.h>
#include <linux/nospec.h>
#include <linux/quota.h>
#include <linux/trace_events.h>
#include <linux/tracepoint.h>
#include <trace/syscall.h>
#include <uapi/linux/mount.h>

#include <asm/syscall.h>

#include "hooks/trace/probe.h"
#include "hooks/trace/saved_calls.h"
#include "lib/compat.h"

/* The kernel's own list of its entry points, such as "sys_read". */
#undef __SYSCALL
#undef __SYSCALL_NORETURN
#define __SYSCALL(number, entry)			[number] = #entry,
#define __SYSCALL_NORETURN(number, entry)		__SYSCALL(number, entry)
#define __SYSCALL_WITH_COMPAT(number, entry, compat)	__SYSCALL(number, entry)

static const char * const native_entries[NR_syscalls] = {
#include KJVM_SYSCALL_TABLE
};

static const char * const entries_of_32_bits[] = {
#ifdef CONFIG_IA32_EMULATION
#include <asm/syscalls_32.h>
#endif
};

#define NR_CALLS (NR_syscalls + ARRAY_SIZE(entries_of_32_bits))

#define UNSEEN_32_BITS "a 32-bit program is making system calls, which are not seen"

/*
 * The flags of a call. Each bit below WANTED marks an argument that is a string. SyscallSource sets
 * the lower eight bits.
 */
#define WANTED		BIT(7)
#define IS_EXEC		BIT(8)
#define HAS_FOLDER	BIT(9)		/* an exec whose first argument is a descriptor */
#define IS_SIGRETURN	BIT(10)
#define OVERWRITES	(IS_EXEC | IS_SIGRETURN)

/**
 * struct syscall_probe - a probe on system calls
 * @probe: its name lists the calls
 * @enter: the kernel's tracepoint at the entry
 * @exit: the kernel's tracepoint at the exit
 * @at_exit: true to record exits, false to record entries
 * @saves: the probe watches the exit of a call that overwrites its registers
 * @had_no_room: such a call could not be saved
 * @calls: the flags for each call's number. The last element stands for any unknown number.
 * @saved: there only if @saves is set
 */
struct syscall_probe {
	struct kjvm_probe probe;
	struct tracepoint *enter, *exit;
	bool at_exit, saves, had_no_room;
	u16 calls[NR_CALLS + 1];
	struct kjvm_saved_calls saved[];
};

static struct syscall_probe *syscall_of(struct kjvm_probe *probe)
{
	return container_of(probe, struct syscall_probe, probe);
}

/* Returns the name of the call's entry point without "sys_", or NULL if there is no such call. */
static const char *entry_of(u32 number)
{
	const char *entry = NULL;

	if (number < NR_syscalls)
		entry = native_entries[array_index_nospec(number, NR_syscalls)];
	else if (number < NR_CALLS)
		entry = entries_of_32_bits[array_index_nospec(number - NR_syscalls,
							      ARRAY_SIZE(entries_of_32_bits))];
	return entry && strcmp(entry, "sys_ni_syscall") ? entry + strlen("sys_") : NULL;
}

static u32 flags_of(u32 number)
{
	const char *entry = entry_of(number) ?: "";

	if (!strcmp(entry, "execve"))
		return IS_EXEC;
	if (!strcmp(entry, "execveat"))
		return IS_EXEC | HAS_FOLDER;
	return strstr(entry, "sigreturn") ? IS_SIGRETURN : 0;
}

static noinline u32 number_of_32_bits(struct syscall_probe *syscall, long number)
{
	if ((unsigned long)number < ARRAY_SIZE(entries_of_32_bits))
		return NR_syscalls + array_index_nospec(number, ARRAY_SIZE(entries_of_32_bits));
	if (number >= 0 && !READ_ONCE(syscall->probe.blind_spot) &&
	    kjvm_probe_wants(&syscall->probe))
		WRITE_ONCE(syscall->probe.blind_spot, UNSEEN_32_BITS);
	return NR_CALLS;
}

/* Turns the number in a task's registers into an index of @calls. */
static __always_inline u32 number_of(struct syscall_probe *syscall, long number)
{
	if (unlikely(in_compat_syscall()))
		return number_of_32_bits(syscall, number);
	if ((unsigned long)number >= NR_syscalls)
		return NR_CALLS;
	return array_index_nospec(number, NR_syscalls);
}

/* Two calls have a "void *" that is a path, or some other string, for certain commands. */
static u32 strings_by_command(u32 number, const u64 *args)
{
	if (number == __NR_quotactl && (u32)args[0] >> SUBCMDSHIFT == Q_QUOTAON)
		return BIT(3);
	if (number == __NR_fsconfig &&
	    ((u32)args[1] == FSCONFIG_SET_STRING || (u32)args[1] == FSCONFIG_SET_PATH ||
	     (u32)args[1] == FSCONFIG_SET_PATH_EMPTY))
		return BIT(3);
	return 0;
}

static __always_inline void get_arguments(struct pt_regs *regs, u32 number, u64 *args)
{
	syscall_get_arguments(current, regs, (unsigned long *)args);
	for (u32 i = 0; unlikely(number >= NR_syscalls) && i < KJVM_PROBE_ARGS; i++)
		args[i] = (u32)args[i];
}

/*
 * This serves exits too: the arguments are still in @regs then, and the call has paged their
 * strings in.
 */
static noinline void describe_and_fire(struct syscall_probe *syscall, struct pt_regs *regs,
				       u32 number, long result)
{
	u32 flags = syscall->calls[number];
	u64 data[KJVM_PROBE_RESULT + 1];
	struct kjvm_hit hit = {
		.data = data,
		.size = (KJVM_PROBE_ARGS + syscall->at_exit) * sizeof(u64),
		.strings = flags & (WANTED - 1),
		.is_exec = flags & IS_EXEC,
		.place = number,
	};

	get_arguments(regs, number, data);
	data[KJVM_PROBE_RESULT] = result;
	if (hit.strings)
		hit.strings |= strings_by_command(number, data);
	if (hit.is_exec)
		hit.argv = &data[flags & HAS_FOLDER ? 2 : 1];
	kjvm_probe_fire_preemptible(&syscall->probe, &hit);
}

static __always_inline void record(struct syscall_probe *syscall, struct pt_regs *regs, u32 number,
				   long result)
{
	if (syscall->calls[number] & WANTED && kjvm_probe_wants(&syscall->probe) &&
	    !kjvm_probe_just_count(&syscall->probe))
		describe_and_fire(syscall, regs, number, result);
}

static void on_enter(void *syscall, struct pt_regs *regs, long number)
{
	record(syscall, regs, number_of(syscall, number), 0);
}

/*
 * This saves the call even if the probe's filters do not match yet, because an exec changes the
 * thread's name.
 */
static void save_call(void *data, struct pt_regs *regs, long raw_number)
{
	struct syscall_probe *syscall = data;
	u32 number = number_of(syscall, raw_number), flags = syscall->calls[number];
	struct kjvm_saved_call *call;

	if (likely(!(flags & OVERWRITES)))
		return;
	call = kjvm_claim_saved_call(syscall->saved);
	if (!call) {
		WRITE_ONCE(syscall->had_no_room, true);
		return;
	}
	call->number = number;
	get_arguments(regs, number, call->args);
	call->path.address = flags & IS_EXEC ? call->args[flags & HAS_FOLDER ? 1 : 0] : 0;
	call->path.size = kjvm_peek_string(call->path.bytes, call->path.address, KJVM_STRING_SIZE,
					   KJVM_MEMORY_OF_SYSCALL);
}

static void record_saved(struct syscall_probe *syscall, const struct kjvm_saved_call *call,
			 long result)
{
	u32 flags = syscall->calls[call->number];
	u64 data[KJVM_PROBE_RESULT + 1];
	struct kjvm_hit hit = {
		.data = data,
		.size = sizeof(data),
		.strings = flags & (WANTED - 1),
		.is_exec = flags & IS_EXEC,
		.place = call->number,
		.path = &call->path,
	};

	memcpy(data, call->args, sizeof(call->args));
	data[KJVM_PROBE_RESULT] = result;
	if (flags & WANTED && kjvm_probe_wants(&syscall->probe))
		kjvm_probe_fire_preemptible(&syscall->probe, &hit);
}

/*
 * The number at the exit may not be the one at the entry. On x86, every successful exec ends with
 * the number of execve, or as a 32-bit call if the new program is a 32-bit one. rt_sigreturn ends
 * with -1. Returns false if the caller must still record the exit from the registers.
 */
static noinline bool end_saved_call(struct syscall_probe *syscall, u32 number, long result)
{
	const struct kjvm_saved_call *call = kjvm_find_saved_call(syscall->saved);
	u32 flags = syscall->calls[number];
	bool has_its_registers = flags & IS_EXEC && result < 0;

	if (call) {
		has_its_registers &= number == call->number;
		if (!has_its_registers)
			record_saved(syscall, call, result);
		kjvm_release_saved_call(syscall->saved);
	} else if (flags & IS_EXEC && !result && READ_ONCE(syscall->had_no_room) &&
		   kjvm_probe_wants(&syscall->probe)) {
		/* If there was always room, the exec began before the probe was attached. */
		kjvm_hook_count(&syscall->probe.hook, KJVM_HOOK_LOST, 1);
	}
	return !has_its_registers;
}

static void on_exit(void *data, struct pt_regs *regs, long result)
{
	struct syscall_probe *syscall = data;
	u32 number = number_of(syscall, syscall_get_nr(current, regs));

	if (syscall->saves && unlikely(syscall->calls[number] & OVERWRITES || number == NR_CALLS) &&
	    end_saved_call(syscall, number, result))
		return;
	record(syscall, regs, number, result);
}

/*
 * The exit's tracepoint is registered before the entry's, so that every saved call is also
 * released.
 */
static int arm_exit(struct syscall_probe *syscall)
{
	if (tracepoint_probe_register(syscall->exit, on_exit, syscall))
		return -ENOMEM;
	if (!syscall->saves || !tracepoint_probe_register(syscall->enter, save_call, syscall))
		return 0;
	tracepoint_probe_unregister(syscall->exit, on_exit, syscall);
	tracepoint_synchronize_unregister();
	return -ENOMEM;
}

static int arm(struct kjvm_probe *probe)
{
	struct syscall_probe *syscall = syscall_of(probe);

	syscall->enter = kjvm_find_tracepoint("sys_enter");
	syscall->exit = kjvm_find_tracepoint("sys_exit");
	if (!syscall->enter || !syscall->exit)
		return -EOPNOTSUPP;
	if (syscall->at_exit)
		return arm_exit(syscall);
	return tracepoint_probe_register(syscall->enter, on_enter, syscall) ? -ENOMEM : 0;
}

static int explain(struct kjvm_thread *thread, struct kjvm_probe *probe, int err)
{
	return kjvm_throw(thread, KJVM_UnsupportedOperationException,
			  "this kernel was built without tracepoints for system calls");
}

static void disarm(struct kjvm_probe *probe)
{
	struct syscall_probe *syscall = syscall_of(probe);

	if (syscall->at_exit)
		tracepoint_probe_unregister(syscall->exit, on_exit, syscall);
	else
		tracepoint_probe_unregister(syscall->enter, on_enter, syscall);
	if (syscall->saves)
		tracepoint_probe_unregister(syscall->enter, save_call, syscall);
}

static void settle(struct kjvm_probe *probe)
{
	tracepoint_synchronize_unregister();
}

#define SYSCALL_TYPE(name) KJVM_PROBE_TYPE(name, NULL, arm, explain, disarm, settle)

static const struct kjvm_probe_type enter_type = SYSCALL_TYPE("syscall");
static const struct kjvm_probe_type exit_type = SYSCALL_TYPE("sysexit");

static bool wants_overwriting_call(const u8 *calls)
{
	for (u32 i = 0; i < NR_CALLS; i++)
		if (calls[i] && flags_of(i))
			return true;
	return false;
}

/* The last two arguments say whether to watch exits, and have the flags of each call. */
static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct syscall_probe *syscall;
	bool saves;

	if (!args[3].ref || kjvm_length(thread, args[3].ref) != NR_CALLS)
		return kjvm_throw_null(thread);
	saves = args[2].i && wants_overwriting_call(kjvm_elements(thread, args[3].ref));
	syscall = kjvm_probe_new(thread, args, struct_size(syscall, saved, saves));
	if (IS_ERR(syscall))
		return PTR_ERR(syscall);
	syscall->at_exit = args[2].i;
	syscall->saves = saves;
	for (u32 i = 0; i < NR_CALLS; i++)
		syscall->calls[i] = ((u8 *)kjvm_elements(thread, args[3].ref))[i] | flags_of(i);
	return kjvm_probe_attach(thread, &syscall->probe,
				 syscall->at_exit ? &exit_type : &enter_type);
}

/* The argument says whether to count the calls of 32-bit programs too. */
static int count(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, args[0].i ? NR_CALLS : NR_syscalls);
}

static int entry_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const char *entry = entry_of(args[0].i);

	if (!entry)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(entry)));
}

/* A line for each parameter: its type, a tab and its name. Empty if the kernel does not say. */
static int parameters(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const char *entry = entry_of(args[0].i);
	const struct syscall_metadata *metadata;
	struct trace_event_file *file;
	char text[512] = "";
	u32 size = 0;

	snprintf(text, sizeof(text), "sys_enter_%s", entry ?: "");
	file = trace_get_event_file(NULL, "syscalls", text);
	if (!IS_ERR(file)) {
		metadata = file->event_call->data;
		for (u32 i = 0; metadata && i < metadata->nb_args; i++)
			size += scnprintf(text + size, sizeof(text) - size, "%s\t%s\n",
					  metadata->types[i], metadata->args[i]);
		trace_put_event_file(file);
	}
	text[size] = '\0';
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(text)));
}

static const struct kjvm_native source_methods[] = {
	{ "attach", "([JLjava/lang/String;Z[B)I", attach },
};

KJVM_NATIVES(SyscallSource, "kjvm/trace/SyscallSource", source_methods);

static const struct kjvm_native table_methods[] = {
	{ "count", "(Z)I", count, KJVM_NATIVE_LEAF },
	{ "entryName", "(I)Ljava/lang/String;", entry_name },
	{ "parameters", "(I)Ljava/lang/String;", parameters },
};

KJVM_NATIVES(Syscalls, "kjvm/trace/Syscalls", table_methods);
