// SPDX-License-Identifier: GPL-2.0
/*
 * A resident script mostly waits, and kernel memory cannot be paged out. So when a
 * program stops allocating, one young collection promotes all that lives, and the heap
 * shrinks to fit that. It rests until the little Eden that is left is full, and then
 * grows back without a collection.
 */
#include "gc/collectors/generational/idle.h"

#include <linux/jiffies.h>

#include "base/journal.h"
#include "gc/collectors/generational/generations.h"
#include "gc/driver/collect.h"
#include "gc/report/stats.h"

/* A rest of fewer delays than this was not worth its two pauses, and the delay doubles. */
#define WORTHWHILE_DELAYS	16
#define MAX_DOUBLINGS		8

static bool may_rest(const struct kjvm_collector *gc)
{
	const struct kjvm_options *options = gc->options;

	/* A heap never shrinks below a size that the user has asked for. */
	if (options->initial_heap_size || options->new_size)
		return false;
	return options->idle_gc_delay_millis &&
	       (kjvm_is_unattended(gc->sandbox) || kjvm_option_given(options, IdleGCDelayMillis));
}

static u32 delay_ms(const struct kjvm_collector *gc)
{
	return gc->options->idle_gc_delay_millis << READ_ONCE(kjvm_generations_of(gc)->idle.doublings);
}

long kjvm_idle_delay(const struct kjvm_collector *gc)
{
	if (!may_rest(gc) || READ_ONCE(kjvm_generations_of(gc)->idle.resting))
		return MAX_SCHEDULE_TIMEOUT;
	return msecs_to_jiffies(delay_ms(gc));
}

/* Since the last call. What fits the buffers that the CPUs have already does not count. */
static bool has_allocated(struct kjvm_collector *gc)
{
	u64 allocated = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		allocated += kjvm_buffers_total(gc, cpu);
	swap(allocated, kjvm_generations_of(gc)->idle.allocated);
	return allocated != kjvm_generations_of(gc)->idle.allocated;
}

static void wait_longer(struct kjvm_idle *idle)
{
	WRITE_ONCE(idle->doublings, min(idle->doublings + 1, MAX_DOUBLINGS));
}

static int begin_rest(struct kjvm_collector *gc)
{
	u32 threshold = gc->tenuring_threshold, promotion = kjvm_promotions_of(gc)->average;
	int done;

	/* This collection is unlike the others, and must teach the policies nothing. */
	gc->tenuring_threshold = 0;
	done = kjvm_collect(gc, KJVM_CAUSE_IDLE, KJVM_GC_YOUNG);
	gc->tenuring_threshold = threshold;
	kjvm_promotions_of(gc)->average = promotion;
	if (done < 0)
		return done;

	if (kjvm_shrink_to_fit(gc))
		wait_longer(&kjvm_generations_of(gc)->idle);
	else
		WRITE_ONCE(kjvm_generations_of(gc)->idle.resting, true);
	kjvm_buffers_resize(gc);
	kjvm_gc_publish_stats(gc);
	return kjvm_gc_break(gc);
}

int kjvm_shrink_if_idle(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	int err;

	if (!may_rest(gc) || kjvm_generations_of(gc)->idle.resting || has_allocated(gc))
		return 0;
	err = kjvm_pause_try_begin(self);
	if (err)
		return err == -EAGAIN ? 0 : err;
	err = begin_rest(gc);
	kjvm_pause_end(self);
	return err;
}

void kjvm_end_rest(struct kjvm_collector *gc)
{
	u64 now_ns;

	if (!kjvm_generations_of(gc)->idle.resting)
		return;
	now_ns = ktime_get_ns();
	if (now_ns - gc->last_end_ns < WORTHWHILE_DELAYS * NSEC_PER_MSEC * delay_ms(gc))
		wait_longer(&kjvm_generations_of(gc)->idle);
	else
		WRITE_ONCE(kjvm_generations_of(gc)->idle.doublings, 0);
	WRITE_ONCE(kjvm_generations_of(gc)->idle.resting, false);
	gc->heap->client->references_pending(gc->heap);

	/* Neither the rest nor the sizes before it say what the program needs now. */
	gc->last_end_ns = now_ns;
	kjvm_generations_of(gc)->adaptive.minor = (struct kjvm_gc_times){};
	kjvm_regain_first_sizes(gc);
	kjvm_buffers_resize(gc);
}
