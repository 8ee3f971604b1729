// SPDX-License-Identifier: GPL-2.0
/*
 * Probes at the entry and the exit of system calls. They attach directly to the two raw
 * tracepoints, which costs least. As in ftrace, the calls of 32-bit programs are left out: their
 * numbers mean other things.
 */
#include <linux/compat.h>
#include <linux/nospec.h>
#include <linux/quota.h>
#include <linux/trace_events.h>
#include <linux/tracepoint.h>
#include <trace/syscall.h>
#include <uapi/linux/mount.h>

#include <asm/syscall.h>

#include "hooks/trace/saved_calls.h"
#include "lib/compat.h"

/*
 * A flag in each element of @calls, as in SyscallSource. Each lower bit marks an argument that is a
 * string.
 */
#define WANTED BIT(7)

/**
 * struct syscall_probe - constant while it is plugged in
 * @probe: its name lists the calls
 * @enter: the kernel's tracepoint at the entry
 * @exit: the kernel's tracepoint at the exit
 * @saved: NULL unless the probe watches the exit of a call that overwrites its registers
 * @at_exit: true to record exits, false to record entries
 * @calls: for each system call's number, WANTED and the bits of its string arguments
 */
struct syscall_probe {
	struct kjvm_probe probe;
	struct tracepoint *enter, *exit;
	struct kjvm_saved_calls *saved;
	bool at_exit;
	u8 calls[NR_syscalls];
};

/* The kernel's own list of its entry points, such as "sys_read". */
#undef __SYSCALL
#undef __SYSCALL_NORETURN
#define __SYSCALL(number, entry)			[number] = #entry,
#define __SYSCALL_NORETURN(number, entry)		__SYSCALL(number, entry)
#define __SYSCALL_WITH_COMPAT(number, entry, compat)	__SYSCALL(number, entry)

static const char * const entries[NR_syscalls] = {
#include KJVM_SYSCALL_TABLE
};

static struct syscall_probe *syscall_of(struct kjvm_hook *hook)
{
	return container_of(hook, struct syscall_probe, probe.hook);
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

/*
 * This serves exits too: the arguments are still in @regs then, and the call has paged their
 * strings in.
 */
static __always_inline void record(struct syscall_probe *syscall, struct pt_regs *regs,
				   unsigned long number, const long *result)
{
	struct kjvm_probe *probe = &syscall->probe;
	struct kjvm_event *event;
	u8 call;

	if (unlikely(in_compat_syscall())) {
		if (!READ_ONCE(probe->met_32_bits) && kjvm_probe_wants(probe))
			WRITE_ONCE(probe->met_32_bits, true);
		return;
	}
	if (number >= NR_syscalls)
		return;
	call = syscall->calls[array_index_nospec(number, NR_syscalls)];
	if (!call || !kjvm_probe_wants(probe))
		return;
	preempt_disable_notrace();
	event = kjvm_probe_begin(probe);
	if (event) {
		event->syscall = number;
		syscall_get_arguments(current, regs, (unsigned long *)event->data);
		if (result)
			event->data[KJVM_PROBE_RESULT] = *result;
		call &= ~WANTED;
		kjvm_probe_end(probe, event, KJVM_PROBE_ARGS + !!result,
			       call ? call | strings_by_command(number, event->data) : 0);
	}
	preempt_enable_notrace();
}

static void on_enter(void *syscall, struct pt_regs *regs, long number)
{
	record(syscall, regs, number, NULL);
}

static bool is_exec(long number)
{
	return number == __NR_execve || number == __NR_execveat;
}

/*
 * This saves the call even if the probe's filters do not match yet, because an exec changes the
 * thread's name.
 */
static void save_call(void *data, struct pt_regs *regs, long number)
{
	struct syscall_probe *syscall = data;
	struct kjvm_saved_call *call;
	u32 strings;

	if (likely(!is_exec(number) && number != __NR_rt_sigreturn) || in_compat_syscall())
		return;
	call = kjvm_claim_saved_call(syscall->saved);
	if (!call)
		return;
	call->number = number;
	syscall_get_arguments(current, regs, call->args);
	call->path_index = number == __NR_execveat;
	call->path_size = -1;
	strings = syscall->calls[number] | syscall->probe.settings.user_strings;
	if (strings & BIT(call->path_index))
		call->path_size = kjvm_peek_string(call->path, call->args[call->path_index],
						   KJVM_STRING_OF_SYSCALL);
}

static void record_saved(struct kjvm_probe *probe, const struct kjvm_saved_call *call, long result)
{
	struct kjvm_event *event;

	preempt_disable_notrace();
	event = kjvm_probe_wants(probe) ? kjvm_probe_begin(probe) : NULL;
	if (event) {
		event->syscall = call->number;
		memcpy(event->data, call->args, sizeof(call->args));
		event->data[KJVM_PROBE_RESULT] = result;
		kjvm_probe_end_with_string(probe, event, KJVM_PROBE_RESULT + 1, call->path_index,
					   call->path, call->path_size);
	}
	preempt_enable_notrace();
}

/*
 * The number at the exit may not be the one at the entry. On x86, every successful exec ends with
 * the number of execve, or as a 32-bit call if the new program is a 32-bit one. rt_sigreturn ends
 * with -1. Returns false if the caller must still record the exit from the registers.
 */
static noinline bool end_saved_call(struct syscall_probe *syscall, long number, long result)
{
	const struct kjvm_saved_call *call = kjvm_find_saved_call(syscall->saved);
	bool has_its_registers = is_exec(number) && result < 0;

	if (call) {
		has_its_registers &= number == call->number;
		if (!has_its_registers && syscall->calls[call->number])
			record_saved(&syscall->probe, call, result);
		kjvm_release_saved_call(syscall->saved);
	} else if (is_exec(number) && !result && !in_compat_syscall() &&
		   kjvm_probe_wants(&syscall->probe)) {
		/*
		 * There was no room to save this exec, or the probe was attached after its entry.
		 */
		kjvm_hook_count(&syscall->probe.hook, KJVM_HOOK_LOST, 1);
	}
	return !has_its_registers;
}

static void on_exit(void *data, struct pt_regs *regs, long result)
{
	long number = syscall_get_nr(current, regs);
	struct syscall_probe *syscall = data;

	if (unlikely(is_exec(number) || number == __NR_rt_sigreturn || number < 0 ||
		     in_compat_syscall()) &&
	    syscall->saved && end_saved_call(syscall, number, result))
		return;
	record(syscall, regs, number, &result);
}

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct syscall_probe *syscall = data;

	if (!strcmp(tracepoint->name, "sys_enter"))
		syscall->enter = tracepoint;
	else if (!strcmp(tracepoint->name, "sys_exit"))
		syscall->exit = tracepoint;
}

/*
 * The exit's tracepoint is registered before the entry's, so that every saved call is also
 * released.
 */
static int plug_exit(struct syscall_probe *syscall)
{
	const u8 *calls = syscall->calls;

	if (calls[__NR_execve] || calls[__NR_execveat] || calls[__NR_rt_sigreturn]) {
		syscall->saved = kjvm_alloc(&syscall->probe.hook.sandbox->account,
					    KJVM_USE_INTERNAL, sizeof(*syscall->saved));
		if (!syscall->saved)
			return -ENOMEM;
	}
	if (tracepoint_probe_register(syscall->exit, on_exit, syscall))
		return -ENOMEM;
	if (!syscall->saved || !tracepoint_probe_register(syscall->enter, save_call, syscall))
		return 0;
	tracepoint_probe_unregister(syscall->exit, on_exit, syscall);
	tracepoint_synchronize_unregister();
	return -ENOMEM;
}

static int plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct syscall_probe *syscall = syscall_of(hook);

	for_each_kernel_tracepoint(match_tracepoint, syscall);
	if (!syscall->enter || !syscall->exit)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "this kernel was built without tracepoints for system calls");
	if (syscall->at_exit ? plug_exit(syscall) :
			       tracepoint_probe_register(syscall->enter, on_enter, syscall))
		return -ENOMEM;
	kjvm_losses_watch(&syscall->probe);
	return 0;
}

static void unplug(struct kjvm_hook *hook)
{
	struct syscall_probe *syscall = syscall_of(hook);

	if (syscall->at_exit)
		tracepoint_probe_unregister(syscall->exit, on_exit, syscall);
	else
		tracepoint_probe_unregister(syscall->enter, on_enter, syscall);
	if (syscall->saved)
		tracepoint_probe_unregister(syscall->enter, save_call, syscall);
}

static void wait(struct kjvm_hook *hook)
{
	tracepoint_synchronize_unregister();
	kjvm_losses_sum_up(&syscall_of(hook)->probe);
}

static void free_probe(struct kjvm_hook *hook)
{
	kjvm_free(syscall_of(hook)->saved);
	kjvm_probe_free(hook);
}

#define SYSCALL_TYPE(name) \
	{ .kind = name, .plug = plug, .unplug = unplug, .wait = wait, .free = free_probe }

static const struct kjvm_hook_type enter_type = SYSCALL_TYPE("syscall");
static const struct kjvm_hook_type exit_type = SYSCALL_TYPE("sysexit");

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct syscall_probe *syscall;
	jref calls = args[3].ref;

	if (!calls)
		return kjvm_throw_null(thread);
	syscall = kjvm_probe_new(thread, args, sizeof(*syscall));
	if (IS_ERR(syscall))
		return PTR_ERR(syscall);
	syscall->at_exit = args[2].i;
	memcpy(syscall->calls, kjvm_elements(thread, calls),
	       min_t(u32, kjvm_length(thread, calls), NR_syscalls));
	return kjvm_probe_attach(thread, &syscall->probe,
				 syscall->at_exit ? &exit_type : &enter_type);
}

static int count(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, NR_syscalls);
}

/* Returns the name of the call's entry point without "sys_", or NULL if there is no such call. */
static const char *entry_of(u32 number)
{
	const char *entry = number < NR_syscalls ?
			    entries[array_index_nospec(number, NR_syscalls)] : NULL;

	return entry && strcmp(entry, "sys_ni_syscall") ? entry + strlen("sys_") : NULL;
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
	{ "count", "()I", count, KJVM_NATIVE_LEAF },
	{ "entryName", "(I)Ljava/lang/String;", entry_name },
	{ "parameters", "(I)Ljava/lang/String;", parameters },
};

KJVM_NATIVES(Syscalls, "kjvm/trace/Syscalls", table_methods);
