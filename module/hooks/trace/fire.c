// SPDX-License-Identifier: GPL-2.0
/* What a probe does with a hit: it tests its conditions, and writes an event or adds to a table. */
#include <linux/cred.h>
#include <linux/glob.h>
#include <linux/irqflags.h>
#include <linux/ktime.h>

#include "hooks/trace/probe.h"
#include "hooks/trace/process.h"
#include "hooks/trace/table.h"

/* As in kjvm.trace.KernelEvent. The ID of a system call's string is the index of its argument. */
#define EXTRA_ARGV	KJVM_PROBE_ARGS

static_assert(sizeof(struct kjvm_event) + KJVM_MAX_HIT_SIZE +
	      KJVM_PROBE_ARGS * (sizeof(struct kjvm_extra) + KJVM_STRING_SIZE) +
	      sizeof(struct kjvm_extra) + KJVM_MAX_VALUE_SIZE <= KJVM_MAX_HIT_WORDS * sizeof(u64));

/*
 * Whether the probe fired in task context, and not in an interrupt. On x86, the breakpoint of a
 * kprobe is accounted like an NMI, so exactly one level of NMI also counts as task context.
 */
static bool fired_in_task(void)
{
	u32 context = preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);

	return !context || context == NMI_OFFSET + HARDIRQ_OFFSET;
}

/*
 * Handling an event must not cause another event, or the tracer would keep itself busy for ever. So
 * a probe ignores the VM's own threads. It also ignores the launcher, which prints the VM's output,
 * unless the script has asked for the launcher's pid. Events in an interrupt are recorded even if
 * the interrupt arrived while one of those tasks was running.
 */
bool kjvm_probe_wants(const struct kjvm_probe *probe)
{
	const struct kjvm_probe_settings *settings = &probe->settings;
	const struct kjvm_sandbox *sandbox = probe->hook.sandbox;

	if (settings->pid && kjvm_pid_of(current, probe->pids) != settings->pid)
		return false;
	if (settings->comm[0] && strncmp(current->comm, settings->comm, TASK_COMM_LEN))
		return false;
	if ((kjvm_is_own_thread(sandbox) ||
	     (task_tgid(current) == probe->launcher && !settings->pid)) &&
	    fired_in_task() && !settings->sees_itself)
		return false;
	return kjvm_on_duty(sandbox);
}

static u32 compare_number(const struct kjvm_condition *condition, u64 number)
{
	number &= condition->mask;
	if (number == condition->number)
		return KJVM_IS_EQUAL;
	if (condition->value.is_signed ? (s64)number < (s64)condition->number :
					 number < condition->number)
		return KJVM_IS_LESS;
	return KJVM_IS_GREATER;
}

static bool matches(const struct kjvm_condition *condition, char *text, u32 size)
{
	text[size] = '\0';
	if (condition->is_pattern)
		return glob_match(condition->text, text);
	return size == condition->number && !memcmp(text, condition->text, size);
}

static bool holds(const struct kjvm_probe *probe, const struct kjvm_condition *condition,
		  const struct kjvm_hit *hit, u64 *scratch)
{
	int size = kjvm_read_value(&condition->value, hit, probe->pids, scratch);

	if (size < 0)
		return false;
	if (kjvm_value_is_number(&condition->value))
		return condition->accepted & compare_number(condition, *scratch);
	return condition->accepted &
	       (matches(condition, (char *)scratch, size) ? KJVM_IS_EQUAL : KJVM_IS_GREATER);
}

static noinline bool passes(const struct kjvm_probe *probe, const struct kjvm_hit *hit,
			    u64 *scratch)
{
	bool all_hold = true;

	for (u32 i = 0; i < probe->settings.nr_conditions; i++) {
		const struct kjvm_condition *condition = &probe->conditions[i];

		all_hold = all_hold && holds(probe, condition, hit, scratch);
		if (!condition->is_last)
			continue;
		if (all_hold)
			return true;
		all_hold = true;
	}
	return false;
}

/*
 * Completes the extra at @at, whose bytes have been written, and returns its end. If @size is
 * negative, the extra is left out.
 */
static u64 *end_extra(u64 *at, u32 id, int size)
{
	if (size < 0)
		return at;
	*(struct kjvm_extra *)at = (struct kjvm_extra){ id, size };
	if (size % sizeof(u64))
		at[1 + size / sizeof(u64)] &= BIT_ULL(size % sizeof(u64) * BITS_PER_BYTE) - 1;
	return at + kjvm_extra_words(size);
}

static u64 *add_values(const struct kjvm_probe *probe, const struct kjvm_hit *hit, u32 first,
		       u64 *at)
{
	for (u32 i = first; i < probe->settings.nr_values; i++) {
		const struct kjvm_value *value = &probe->values[i];

		at = end_extra(at, value->id, kjvm_read_value(value, hit, probe->pids, at + 1));
	}
	return at;
}

static noinline u64 *add_strings(const struct kjvm_hit *hit, u64 *at)
{
	const u64 *args = hit->data;

	for (u32 i = 0; i < KJVM_PROBE_ARGS; i++)
		if (hit->strings & BIT(i))
			at = end_extra(at, i, kjvm_read_string(hit, (char *)(at + 1), args[i],
							       KJVM_STRING_SIZE,
							       KJVM_MEMORY_OF_SYSCALL));
	if (hit->is_exec)
		at = end_extra(at, EXTRA_ARGV,
			       kjvm_peek_argv((char *)(at + 1), KJVM_MAX_VALUE_SIZE, hit));
	return at;
}

static void lose(struct kjvm_probe *probe)
{
	if (!READ_ONCE(probe->overflowed))
		WRITE_ONCE(probe->overflowed, true);
	kjvm_hook_count(&probe->hook, KJVM_HOOK_LOST, 1);
}

static __always_inline u32 write_event(const struct kjvm_probe *probe, const struct kjvm_hit *hit,
				       struct kjvm_event *event)
{
	u32 length = DIV_ROUND_UP(hit->size, sizeof(u64));
	u64 *end = event->data + length;

	event->tag = probe->settings.tag;
	event->cpu = smp_processor_id();
	event->time = ktime_get_mono_fast_ns();
	event->pid = kjvm_pid_of(current, probe->pids);
	event->tid = kjvm_current_tid(probe->pids);
	memcpy(event->comm, current->comm, sizeof(event->comm));
	event->uid = __kuid_val(current_uid());
	event->syscall = hit->place;
	event->extras = KJVM_EVENT_HEADER_WORDS + length;
	event->ppid = kjvm_current_ppid(probe->pids);
	event->gid = __kgid_val(current_gid());
	kjvm_copy_words(event->data, hit->data, length, KJVM_PROBE_ARGS);
	if (hit->strings || hit->is_exec)
		end = add_strings(hit, end);
	if (probe->settings.nr_values)
		end = add_values(probe, hit, 0, end);
	event->words = end - (u64 *)event;
	return event->words;
}

static u32 most_words(const struct kjvm_probe *probe, const struct kjvm_hit *hit)
{
	u32 words = KJVM_EVENT_HEADER_WORDS + DIV_ROUND_UP(hit->size, sizeof(u64)) +
		    probe->values_size;

	if (likely(!hit->strings && !hit->is_exec))
		return words;
	return words + KJVM_PROBE_ARGS * kjvm_extra_words(KJVM_STRING_SIZE) +
	       hit->is_exec * kjvm_extra_words(KJVM_MAX_VALUE_SIZE);
}

static __always_inline void record(struct kjvm_probe *probe, const struct kjvm_hit *hit,
				   struct kjvm_event_ring *ring)
{
	struct kjvm_tracer *tracer = probe->tracer;
	/*
	 * The reader advances the tail with a release, after copying an event. This acquire keeps
	 * us from overwriting words that it is still reading.
	 */
	u32 used = ring->head - smp_load_acquire(&ring->tail);
	u32 needed = used + most_words(probe, hit), words;

	if (unlikely(needed > tracer->size / 2)) {
		/* A hard interrupt has nothing to do with the task that it interrupts. */
		if (probe->brakes && (fired_in_task() || !in_hardirq()))
			kjvm_brake_apply(tracer->brake);
		if (needed > tracer->size) {
			lose(probe);
			return;
		}
	}
	words = write_event(probe, hit, (void *)&ring->words[ring->head & (tracer->size - 1)]);
	/*
	 * drain() reads the head with an acquire. This release keeps it from seeing the new head
	 * before the event's contents.
	 */
	smp_store_release(&ring->head, ring->head + words);
	/* A probe that sees the reader go to sleep would otherwise wake it again at once. */
	if (unlikely(used + words >= READ_ONCE(tracer->wake_level)) &&
	    (!probe->settings.sees_itself || used >= tracer->size / 4)) {
		WRITE_ONCE(tracer->wake_level, KJVM_TRACER_AWAKE);
		irq_work_queue(&tracer->waker);
	}
}

/* A hit whose amount cannot be read is left out, like one that fails a condition. */
static __always_inline void tally(struct kjvm_probe *probe, const struct kjvm_hit *hit, u64 *key)
{
	struct kjvm_probe_table *table = READ_ONCE(probe->table);
	bool has_amount = probe->settings.mode != KJVM_PROBE_COUNTS;
	u64 amount = 0, *end = key;

	if (!table || (has_amount && kjvm_read_value(probe->values, hit, probe->pids, &amount) < 0))
		return;
	if (probe->settings.mode == KJVM_PROBE_HISTOGRAM)
		*end++ = fls64(amount);
	end = add_values(probe, hit, has_amount, end);
	if (likely(kjvm_probe_table_add(table, key, end - key, amount)))
		kjvm_hook_count(&probe->hook, KJVM_HOOK_CALLS, 1);
	else
		lose(probe);
}

void kjvm_probe_fire(struct kjvm_probe *probe, const struct kjvm_hit *hit)
{
	struct kjvm_event_ring *ring = this_cpu_ptr(probe->tracer->rings);
	unsigned long flags;

	if (kjvm_probe_just_count(probe) || unlikely(READ_ONCE(probe->tracer->stopped)))
		return;
	/*
	 * The test and the store below need not be atomic. An interrupt or NMI between them handles
	 * its whole hit, and clears @busy again, before we continue.
	 */
	if (unlikely(READ_ONCE(ring->busy))) {
		kjvm_hook_count(&probe->hook, KJVM_HOOK_LOST, 1);
		return;
	}
	local_irq_save(flags);
	WRITE_ONCE(ring->busy, true);
	barrier();
	if (!probe->settings.nr_conditions || passes(probe, hit, ring->scratch)) {
		if (probe->settings.mode == KJVM_PROBE_RECORDS)
			record(probe, hit, ring);
		else
			tally(probe, hit, ring->scratch);
	}
	barrier();
	WRITE_ONCE(ring->busy, false);
	local_irq_restore(flags);
}
