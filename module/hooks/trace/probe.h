/* SPDX-License-Identifier: GPL-2.0 */
/* What probes of all kinds share: their filter, and the recording of an event. */
#ifndef KJVM_HOOKS_TRACE_PROBE_H
#define KJVM_HOOKS_TRACE_PROBE_H

#include "hooks/trace/tracer.h"
#include "natives/natives.h"

#define KJVM_PROBE_ARGS		6

/* The words of @data that a call's event has. Only a return has the last two. */
enum { KJVM_PROBE_RESULT = KJVM_PROBE_ARGS, KJVM_PROBE_DURATION };

/**
 * struct kjvm_probe_settings - what a script asked for; kjvm.trace.Probe passes it as a long[]
 * @tracer: its ID
 * @tag: for the events
 * @pid: the only process to record, in the starter's pid namespace, or 0
 * @user_strings: a bit for each argument that points to a string of the process
 * @kernel_strings: the same for the kernel's
 * @stack: whether to record the kernel's stack
 * @comm: the only name of a thread to record, or empty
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
 * @hook: its counters
 * @tracer: where its events go; it holds a reference
 * @settings: the script's
 * @launcher: the process that passes the VM's output on
 * @pids: that process's pid namespace, which @launcher keeps alive
 * @charged: bytes that the kernel allocates for it elsewhere
 * @grace_period: from when it was unplugged
 * @name: what it is to be attached to
 * @overflowed: one of its events has found a ring full
 * @met_32_bits: it has passed over a system call of a 32-bit program
 * @told_of_32_bits: that has been reported; under the lock of struct kjvm_losses
 * @node: in that structure's list, under the same lock
 * @reported: how many lost events have been reported; under the same lock
 *
 * All up to @name is constant while it is plugged in.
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

/* The grant, and the kernel's lockdown, which may have come since. Returns a status. */
int kjvm_check_tracing(struct kjvm_thread *thread);

/* Copies a string, and throws if it does not fit. */
int kjvm_probe_name(struct kjvm_thread *thread, jref string, char name[KJVM_HOOK_NAME_SIZE]);

/* @args starts with the settings and the name. Gives @size zeroed bytes, or an ERR_PTR(). */
void *kjvm_probe_new(struct kjvm_thread *thread, const union kjvm_slot *args, size_t size);

/* Takes @probe over, and returns its ID to Java. */
int kjvm_probe_attach(struct kjvm_thread *thread, struct kjvm_probe *probe,
		      const struct kjvm_hook_type *type);

/* Frees a probe that was never given to kjvm_probe_attach(). */
void kjvm_probe_discard(struct kjvm_probe *probe);

/* For @plug. Returns 0 or -ENOMEM. */
int kjvm_probe_charge(struct kjvm_probe *probe, size_t size);

/* Says that @probe could not be extended to @what, and so misses events from now on. */
void kjvm_probe_report_gap(struct kjvm_probe *probe, const char *what, int err);

/* The @free of every kind. */
void kjvm_probe_free(struct kjvm_hook *hook);

/* Context of the rest: Any, with preemption off. */

/* Is what the current task does to be recorded? */
bool kjvm_probe_wants(const struct kjvm_probe *probe);

/* An event that lacks only its data and is to be given to kjvm_probe_end(); NULL if it is lost. */
struct kjvm_event *kjvm_probe_begin(struct kjvm_probe *probe);

/* @nr_words of data are filled in. @syscall_strings are beyond the strings of the settings. */
void kjvm_probe_end(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
		    u32 syscall_strings);

/* The same, with no string but the one given, which is the argument @index. None if @size < 0. */
void kjvm_probe_end_with_string(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
				u32 index, const char *string, int size);

#endif
