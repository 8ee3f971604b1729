/* SPDX-License-Identifier: GPL-2.0 */
/* What probes of all kinds share: their settings, their life, and what they do with a hit. */
#ifndef KJVM_HOOKS_TRACE_PROBE_H
#define KJVM_HOOKS_TRACE_PROBE_H

#include "hooks/trace/tracer.h"
#include "hooks/trace/value.h"
#include "natives/natives.h"

/* What a probe does with its hits; as in kjvm.trace.Settings. */
enum kjvm_probe_mode {
	KJVM_PROBE_RECORDS,
	/* The others keep a table. Their values are its key. */
	KJVM_PROBE_COUNTS,
	/* The first value of these two is the amount. A histogram adds its bucket to the key. */
	KJVM_PROBE_SUMS,
	KJVM_PROBE_HISTOGRAM,
};

/* The ways in which a value can compare with a constant; as in kjvm.trace.Condition. */
#define KJVM_IS_LESS		BIT(0)
#define KJVM_IS_EQUAL		BIT(1)
#define KJVM_IS_GREATER		BIT(2)

/**
 * struct kjvm_condition - a test of one value. It fails if the value cannot be read.
 * @value: what to test
 * @is_last: it ends a run of conditions that must all hold. A hit passes if any run holds.
 * @accepted: the KJVM_IS_* results for which it holds
 * @mask: a number is masked with this first
 * @number: what a number is compared with; for any other value, the length of @text
 * @is_pattern: @text has wildcards, and a match counts as equal
 * @text: what any other value is compared with
 */
struct kjvm_condition {
	struct kjvm_value value;
	u64 is_last, accepted, mask, number, is_pattern;
	char text[KJVM_STRING_SIZE];
};

/**
 * struct kjvm_probe_settings - what a script asked for
 * @tracer: the ID of the tracer's hook
 * @tag: copied into each event, so that Java can find the handler
 * @pid: the only process to record, in the starter's pid namespace, or 0
 * @comm: record only threads of this name; empty for all
 * @sees_itself: it does not ignore the VM's own threads and its launcher
 * @mode: an enum kjvm_probe_mode
 * @table_kib: the size of each CPU's part of the table, or 0 for that of a ring
 * @nr_parts: how many probes a pattern has made, which share that size
 * @nr_values: how many values it reads
 * @nr_conditions: how many conditions it has
 *
 * kjvm.trace.Settings passes this as a long[], followed by the values and the conditions.
 */
struct kjvm_probe_settings {
	u64 tracer, tag, pid;
	char comm[TASK_COMM_LEN];
	u64 sees_itself, mode, table_kib, nr_parts, nr_values, nr_conditions;
};

/**
 * struct kjvm_probe - the start of every kind of probe
 * @hook: its entry in the registry, with its counters
 * @tracer: where its events go; the probe has a reference to it
 * @settings: what the script asked for
 * @values: what it reads at each hit
 * @conditions: what a hit must pass; in the same allocation as @values
 * @values_size: the most words that the values take in an event
 * @only_counts: it has no value and no condition, so the hook's counter is all that it keeps
 * @brakes: the tasks that fill a ring with its events are made to wait
 * @launcher: the process that passes the VM's output on
 * @pids: that process's pid namespace, which @launcher keeps alive
 * @charged: bytes that the kernel allocates for it elsewhere
 * @grace_period: the RCU state at the time when the probe was unplugged
 * @name: what it is to be attached to
 * @table: its counts, if it keeps any; replaced with xchg(), and used with preemption off
 * @overflowed: it has found a ring or its table full
 * @blind_spot: why it may miss events that it cannot count, or NULL
 * @told_of_blind_spot: that has been reported; under the lock of struct kjvm_losses
 * @node: in that structure's list, under the same lock
 * @reported: how many lost events have been reported; under the same lock
 *
 * The fields up to @name are constant while the probe is plugged in.
 */
struct kjvm_probe {
	struct kjvm_hook hook;
	struct kjvm_tracer *tracer;
	struct kjvm_probe_settings settings;
	const struct kjvm_value *values;
	const struct kjvm_condition *conditions;
	u32 values_size;
	bool only_counts, brakes;
	const struct pid *launcher;
	struct pid_namespace *pids;
	size_t charged;
	unsigned long grace_period;
	char name[KJVM_HOOK_NAME_SIZE];
	struct kjvm_probe_table *table;
	const char *blind_spot;
	bool overflowed, told_of_blind_spot;
	struct list_head node;
	u64 reported;
};

/**
 * struct kjvm_probe_type - one kind of probe; define it with KJVM_PROBE_TYPE()
 * @hook: for the registry
 * @arm: makes the probe fire. Returns 0 or an errno, and leaves no hit running after a failure.
 * @explain: throws the exception for an errno of @arm other than -ENOMEM
 * @disarm: makes the probe stop firing
 * @settle: waits for the hits that began before @disarm; may be NULL
 * @inspect: called about once a second until after @settle, to look for a blind spot; may be NULL
 *
 * @arm, @disarm and @settle run in a safe region, and may sleep.
 */
struct kjvm_probe_type {
	struct kjvm_hook_type hook;
	int (*arm)(struct kjvm_probe *probe);
	int (*explain)(struct kjvm_thread *thread, struct kjvm_probe *probe, int err);
	void (*disarm)(struct kjvm_probe *probe);
	void (*settle)(struct kjvm_probe *probe);
	void (*inspect)(struct kjvm_probe *probe);
};

static inline const struct kjvm_probe_type *kjvm_probe_type_of(const struct kjvm_probe *probe)
{
	return container_of(probe->hook.type, struct kjvm_probe_type, hook);
}

#define KJVM_PROBE_TYPE(name, count_missed, ...) {						\
	.hook = { .kind = name, .plug = kjvm_probe_plug, .unplug = kjvm_probe_unplug,		\
		  .wait = kjvm_probe_wait, .missed = count_missed, .free = kjvm_probe_free },	\
	__VA_ARGS__										\
}

int kjvm_probe_plug(struct kjvm_thread *thread, struct kjvm_hook *hook);
void kjvm_probe_unplug(struct kjvm_hook *hook);
void kjvm_probe_wait(struct kjvm_hook *hook);
void kjvm_probe_free(struct kjvm_hook *hook);

/* The @explain for an error that has no better explanation. */
int kjvm_probe_refused(struct kjvm_thread *thread, struct kjvm_probe *probe, int err);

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

/* Takes ownership of @probe, attaches it, and returns its ID to Java. A GC point. */
int kjvm_probe_attach(struct kjvm_thread *thread, struct kjvm_probe *probe,
		      const struct kjvm_probe_type *type);

/* Frees a probe that was never given to kjvm_probe_attach(). */
void kjvm_probe_discard(struct kjvm_probe *probe);

/*
 * Charges the VM for memory that the kernel allocates for @probe, until the probe is freed. For use
 * in a type's @arm. Returns 0 or -ENOMEM.
 */
int kjvm_probe_charge(struct kjvm_probe *probe, size_t size);

/* Says that @probe could not be extended to @what, and so misses events from now on. */
void kjvm_probe_report_gap(struct kjvm_probe *probe, const char *what, int err);

/* A value in an event or in a key. Its bytes are padded with zeros to a whole word. */
struct kjvm_extra {
	u32 id;
	u32 size;
	char bytes[];
};

static inline u32 kjvm_extra_words(u32 size)
{
	return 1 + DIV_ROUND_UP(size, sizeof(u64));
}

/* A hit has at most this much data, and its own strings and arguments take at most this much. */
#define KJVM_MAX_HIT_SIZE	1024
#define KJVM_MAX_HIT_WORDS	1024

/* The remaining functions may be called in any context. */

/* Whether a hit in the current task passes the probe's filters by process and name. */
bool kjvm_probe_wants(const struct kjvm_probe *probe);

/* Tests the probe's conditions, and then records or counts @hit. Preemption must be off. */
void kjvm_probe_fire(struct kjvm_probe *probe, const struct kjvm_hit *hit);

static __always_inline void kjvm_probe_fire_preemptible(struct kjvm_probe *probe,
							const struct kjvm_hit *hit)
{
	preempt_disable_notrace();
	kjvm_probe_fire(probe, hit);
	preempt_enable_notrace();
}

/* Counts a hit if that is all that the probe does, so that the caller need not describe it. */
static __always_inline bool kjvm_probe_just_count(struct kjvm_probe *probe)
{
	if (!probe->only_counts)
		return false;
	if (likely(!READ_ONCE(probe->tracer->stopped)))
		kjvm_hook_count(&probe->hook, KJVM_HOOK_CALLS, 1);
	return true;
}

#endif
