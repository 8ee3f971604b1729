/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tracer carries events from a VM's probes to the Java thread that handles them, the reader,
 * through a ring for each CPU. A probe can fire in any context, with any lock held. So writing
 * takes no lock, and wakes the reader only through an irq_work.
 */
#ifndef KJVM_HOOKS_TRACE_TRACER_H
#define KJVM_HOOKS_TRACE_TRACER_H

#include <linux/irq_work.h>
#include <linux/wait.h>

#include "hooks/hook.h"
#include "hooks/trace/brake.h"
#include "hooks/trace/functions.h"
#include "hooks/trace/losses.h"

/* No event is longer. Lengths and positions are in words of 64 bits. */
#define KJVM_EVENT_MAX_WORDS 3072

/**
 * struct kjvm_event - what a probe records; kjvm.trace.KernelEvent reads it as a long[]
 * @tag: the number by which Java knows the probe
 * @cpu: where it fired
 * @words: the length of the whole event
 * @time: on the monotonic clock
 * @pid: the process, in the starter's pid namespace; 0 if it is not in there
 * @tid: the thread
 * @comm: the thread's name
 * @uid: its real user
 * @syscall: the system call's number, if it is one
 * @extras: the word at which the strings and other values start (fire.c)
 * @ppid: the process's parent, numbered like @pid
 * @gid: its real group
 * @data: the arguments, or a tracepoint's record
 */
struct kjvm_event {
	u32 tag;
	u16 cpu;
	u16 words;
	u64 time;
	u32 pid;
	u32 tid;
	char comm[TASK_COMM_LEN];
	u32 uid;
	u16 syscall;
	u16 extras;
	u32 ppid;
	u32 gid;
	u64 data[];
};

#define KJVM_EVENT_HEADER_WORDS (sizeof(struct kjvm_event) / sizeof(u64))

/*
 * Copies @length words, of which there are usually @usual or a few more. With a constant @usual,
 * this is several times quicker than a call of memcpy().
 */
static __always_inline void kjvm_copy_words(u64 *to, const u64 *from, u32 length, u32 usual)
{
	if (length - usual > 3) {
		memcpy(to, from, length * sizeof(u64));
		return;
	}
#pragma GCC unroll 16
	for (u32 i = 0; i < usual; i++)
		to[i] = from[i];
	for (u32 i = usual; i < length; i++)
		to[i] = from[i];
}

/**
 * struct kjvm_event_ring - one CPU's events
 * @words: The ring's memory. It has KJVM_EVENT_MAX_WORDS extra at its end, so that an event which
 *	starts near the end does not wrap.
 * @scratch: KJVM_EVENT_MAX_WORDS for a probe's own use, while it has @busy set
 * @head: where the next event goes. Only the ring's CPU writes this, while it has @busy set.
 * @busy: An event is being written. Interrupts are off meanwhile, so only an NMI, or a
 *	probe on a function that the writer calls, finds this set. Its event is lost.
 * @tail: where the oldest event is; only the reader writes this
 * @limit: the reader's copy of @head
 */
struct kjvm_event_ring {
	u64 *words, *scratch;
	u32 head;
	bool busy;
	u32 tail ____cacheline_aligned;
	u32 limit;
};

/**
 * struct kjvm_tracer - a VM's rings
 * @hook: each probe holds a reference
 * @rings: for all possible CPUs
 * @size: of each ring, in words; a power of two
 * @wake_level: The sleeping reader wants to be woken when a ring has this many words. It is
 *	KJVM_TRACER_AWAKE while the reader runs. No barrier orders this against the heads, so a
 *	wake-up can be missed, and the reader always sleeps with a timeout.
 * @reader: the pid of the reader's kernel thread
 * @hurry: somebody waits for the reader to catch up
 * @stopped: the VM is shutting down, and nothing more is recorded
 * @abandoned: a handler has called System.exit(), so the events still in the rings are not reported
 *	as lost
 * @taken: how many events the reader has taken from the rings and is still handling
 * @functions: made for the first kprobe, and constant from then on
 * @brake: makes traced tasks wait when the rings fill up
 * @losses: reports what was lost
 * @waker: wakes @wait
 * @wait: where the reader sleeps
 */
struct kjvm_tracer {
	struct kjvm_hook hook;
	struct kjvm_event_ring __percpu *rings;
	u32 size;
	u32 wake_level;
	pid_t reader;
	bool hurry, stopped, abandoned;
	u32 taken;
	struct kjvm_function_index *functions;
	struct kjvm_brake *brake;
	struct kjvm_losses losses;
	struct irq_work waker;
	wait_queue_head_t wait;
};

#define KJVM_TRACER_AWAKE U32_MAX

/* Returns the tracer with a reference, or NULL after throwing an exception. May sleep. */
struct kjvm_tracer *kjvm_tracer_find(struct kjvm_thread *thread, u32 id);

/* Builds the tracer's @functions unless it has them. A GC point. Returns a status. */
int kjvm_tracer_index_functions(struct kjvm_thread *thread, struct kjvm_tracer *tracer);

#endif
