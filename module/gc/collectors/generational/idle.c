// SPDX-License-Identifier: GPL-2.0
/*
 * A resident script spends most of its time waiting, and kernel memory cannot be paged out. So when
 * a program stops allocating, one young collection promotes all live objects, and the heap shrinks
 * to fit them. It stays small until the little Eden that is left fills up, and then grows back
 * without a collection.
 */
#include "gc/collectors/generational/idle.h"

#include <linux/jiffies.h>

#include "gc/collectors/generational/generations.h"
#include "gc/driver/collect.h"
#include "gc/report/stats.h"

/*
 * If the heap stays small for fewer delays than this, that was not worth its two pauses, and the
 * delay doubles.
 */
#define WORTHWHILE_DELAYS	16
#define MAX_DOUBLINGS		8

static bool may_shrink(const struct kjvm_collector *gc)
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
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	return gc->options->idle_gc_delay_millis << READ_ONCE(gen->idle.doublings);
}

long kjvm_idle_delay(const struct kjvm_collector *gc)
{
	if (!may_shrink(gc) || READ_ONCE(kjvm_generations_of(gc)->idle.shrunk))
		return MAX_SCHEDULE_TIMEOUT;
	return msecs_to_jiffies(delay_ms(gc));
}

/*
 * Whether the program has allocated since the last call. Allocation from the buffers that the CPUs
 * already have is not noticed.
 */
static bool has_allocated(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 allocated = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		allocated += kjvm_buffers_total(gc, cpu);
	swap(allocated, gen->idle.allocated);
	return allocated != gen->idle.allocated;
}

static void wait_longer(struct kjvm_idle *idle)
{
	WRITE_ONCE(idle->doublings, min(idle->doublings + 1, MAX_DOUBLINGS));
}

static int shrink_idle_heap(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u32 threshold = gc->tenuring_threshold, promotion = kjvm_promotions_of(gc)->average;
	int done;

	/*
	 * This collection promotes everything, so it must not affect the threshold or the average.
	 */
	gc->tenuring_threshold = 0;
	done = kjvm_collect(gc, KJVM_CAUSE_IDLE, KJVM_GC_YOUNG);
	gc->tenuring_threshold = threshold;
	kjvm_promotions_of(gc)->average = promotion;
	if (done < 0)
		return done;

	if (kjvm_shrink_to_fit(gc))
		wait_longer(&gen->idle);
	else
		WRITE_ONCE(gen->idle.shrunk, true);
	kjvm_buffers_resize(gc);
	kjvm_gc_publish_stats(gc);
	return kjvm_gc_resched(gc);
}

int kjvm_shrink_if_idle(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	int err;

	if (!may_shrink(gc) || kjvm_generations_of(gc)->idle.shrunk || has_allocated(gc))
		return 0;
	err = kjvm_pause_try_begin(self);
	if (err)
		return err == -EAGAIN ? 0 : err;
	err = shrink_idle_heap(gc);
	kjvm_pause_end(self);
	return err;
}

void kjvm_leave_idle(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 now_ns;

	if (!gen->idle.shrunk)
		return;
	now_ns = ktime_get_ns();
	if (now_ns - gc->last_end_ns < WORTHWHILE_DELAYS * NSEC_PER_MSEC * delay_ms(gc))
		wait_longer(&gen->idle);
	else
		WRITE_ONCE(gen->idle.doublings, 0);
	WRITE_ONCE(gen->idle.shrunk, false);
	gc->heap->client->references_pending(gc->heap);

	/* Forget the measurements from before and during the idle time, which no longer apply. */
	gc->last_end_ns = now_ns;
	gen->adaptive.minor = (struct kjvm_gc_times){};
	kjvm_regain_first_sizes(gc);
	kjvm_buffers_resize(gc);
}
