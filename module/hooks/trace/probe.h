/* SPDX-License-Identifier: GPL-2.0 */
/* What probes of all kinds share: their filter, and the recording of an event. */
#ifndef KJVM_HOOKS_TRACE_PROBE_H
#define KJVM_HOOKS_TRACE_PROBE_H

#include "hooks/trace/tracer.h"
#include "natives/natives.h"

#define KJVM_PROBE_ARGS		6

/*
 * Indexes into the @data of a call's event, after the arguments. Only the event of a return has
 * these words.
 */
enum { KJVM_PROBE_RESULT = KJVM_PROBE_ARGS, KJVM_PROBE_DURATION };

/**
 * struct kjvm_probe_settings - what a script asked for; kjvm.trace.Probe passes it as a long[]
 * @tracer: the ID of the tracer's hook
 * @tag: copied into each event, so that Java can find the handler
 * @pid: the only process to record, in the starter's pid namespace, or 0
 * @user_strings: a bit for each argument that points to a string of the process
 * @kernel_strings: a bit for each argument that points to a string in kernel memory
 * @stack: whether to record the kernel's stack
 * @comm: record only threads of this name; empty for all
 */
struct kjvm_probe_settings {
	u64 tracer;
	u64 tag;
	u64 pid;
	u64 user_strings;
	u64 kernel_strings;
	u64 stack;
	char comm[TASK_COMM_LEN];
};

/**
 * struct kjvm_probe - the start of every kind of probe
 * @hook: its entry in the registry, with its counters
 * @tracer: where its events go; the probe has a reference to it
 * @settings: what the script asked for
 * @launcher: the process that passes the VM's output on
 * @pids: that process's pid namespace, which @launcher keeps alive
 * @charged: bytes that the kernel allocates for it elsewhere
 * @grace_period: the RCU state at the time when the probe was unplugged
 * @name: what it is to be attached to
 * @overflowed: one of its events has found a ring full
 * @met_32_bits: it has skipped a system call of a 32-bit program
 * @told_of_32_bits: that has been reported; under the lock of struct kjvm_losses
 * @node: in that structure's list, under the same lock
 * @reported: how many lost events have been reported; under the same lock
 *
 * The fields up to @name are constant while the probe is plugged in.
 */
struct kjvm_probe {
	struct kjvm_hook hook;
	struct kjvm_tracer *tracer;
	struct kjvm_probe_settings settings;
	const struct pid *launcher;
	struct pid_namespace *pids;
	size_t charged;
	unsigned long grace_period;
	char name[KJVM_HOOK_NAME_SIZE];
	bool overflowed, met_32_bits, told_of_32_bits;
	struct list_head node;
	u64 reported;
};

/*
 * Checks the grant, and that the kernel has not been locked down since the VM started. Returns a
 * status.
 */
int kjvm_check_tracing(struct kjvm_thread *thread);

/* Copies a string, and throws if it does not fit. */
int kjvm_probe_name(struct kjvm_thread *thread, jref string, char name[KJVM_HOOK_NAME_SIZE]);

/*
 * Allocates @size zeroed bytes that start with a probe, and fills that in from the first two @args:
 * the settings and the name. Returns an ERR_PTR() on failure.
 */
void *kjvm_probe_new(struct kjvm_thread *thread, const union kjvm_slot *args, size_t size);

/* Takes ownership of @probe, attaches it, and returns its ID to Java. */
int kjvm_probe_attach(struct kjvm_thread *thread, struct kjvm_probe *probe,
		      const struct kjvm_hook_type *type);

/* Frees a probe that was never given to kjvm_probe_attach(). */
void kjvm_probe_discard(struct kjvm_probe *probe);

/*
 * Charges the VM for memory that the kernel allocates for @probe, until the probe is freed. For use
 * in a type's @plug. Returns 0 or -ENOMEM.
 */
int kjvm_probe_charge(struct kjvm_probe *probe, size_t size);

/* Says that @probe could not be extended to @what, and so misses events from now on. */
void kjvm_probe_report_gap(struct kjvm_probe *probe, const char *what, int err);

/* The @free of every kind. */
void kjvm_probe_free(struct kjvm_hook *hook);

/* The remaining functions may be called in any context, with preemption off. */

/* Whether an event of the current task passes the probe's filters. */
bool kjvm_probe_wants(const struct kjvm_probe *probe);

/*
 * Starts an event. The caller fills in its data and calls kjvm_probe_end(). Returns NULL if the
 * event cannot be recorded.
 */
struct kjvm_event *kjvm_probe_begin(struct kjvm_probe *probe);

/*
 * Finishes an event that has @nr_words of data. @syscall_strings has a bit for each argument to
 * copy as a string, in addition to those that the settings ask for.
 */
void kjvm_probe_end(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
		    u32 syscall_strings);

/*
 * Like kjvm_probe_end(), but the only string is @string, for the argument @index. If @size is
 * negative, the event has no string.
 */
void kjvm_probe_end_with_string(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
				u32 index, const char *string, int size);

#endif
