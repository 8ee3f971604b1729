// SPDX-License-Identifier: GPL-2.0
/*
 * Peaks and thresholds. A pool's use falls only during a collection. So it is enough to sample it
 * before each collection and whenever Java asks: no peak is missed, and allocation checks nothing.
 */
#include "gc/report/pools.h"

#include "gc/heap/collector.h"
#include "gc/report/history.h"
#include "gc/report/log.h"

/* How late a threshold may be noticed when no collection comes. */
#define CHECK_INTERVAL_MS 100

static struct kjvm_pools *pools_of(const struct kjvm_heap *heap)
{
	return &heap->collector->history->pools;
}

static struct kjvm_pool_usage from_space(struct kjvm_pool space)
{
	return (struct kjvm_pool_usage){ 0, space.used, space.capacity, space.max };
}

static void measure(const struct kjvm_collector *gc, struct kjvm_pool_usage now[KJVM_NR_POOLS])
{
	u64 metaspace = atomic64_read(&gc->sandbox->account.used[KJVM_USE_CLASS]);
	struct kjvm_usage usage = kjvm_measure(gc);

	now[KJVM_POOL_EDEN] = from_space(usage.pools[KJVM_EDEN]);
	now[KJVM_POOL_SURVIVOR] = from_space(usage.pools[KJVM_SURVIVOR_1]);
	now[KJVM_POOL_SURVIVOR].used += usage.pools[KJVM_SURVIVOR_0].used;
	now[KJVM_POOL_OLD] = from_space(usage.pools[KJVM_OLD]);
	now[KJVM_POOL_METASPACE] = (struct kjvm_pool_usage){
		0, metaspace, metaspace, gc->options->max_metaspace_size
	};
	for (int pool = 0; pool < KJVM_NR_POOLS; pool++)
		now[pool].init = gc->history->pools.init[pool];
}

void kjvm_pools_init(struct kjvm_collector *gc)
{
	struct kjvm_pools *pools = &gc->history->pools;

	spin_lock_init(&pools->lock);
	init_waitqueue_head(&pools->notifier);
	measure(gc, pools->collected);
	for (int pool = 0; pool < KJVM_NR_POOLS; pool++) {
		pools->init[pool] = pools->collected[pool].committed;
		pools->collected[pool].init = pools->init[pool];
		pools->collected[pool].committed = 0;
	}
}

/*
 * A usage threshold fires each time that the use rises past it. A collection usage threshold fires
 * after every collection that leaves the use at or above it.
 */
static void sense(struct kjvm_pools *pools, int pool, bool after_collection,
		  const struct kjvm_pool_usage *usage)
{
	struct kjvm_sensor *sensor = &pools->sensors[KJVM_SENSOR(pool, after_collection)];
	bool on = sensor->threshold && usage->used >= sensor->threshold;

	lockdep_assert_held(&pools->lock);
	if (on == sensor->on && !(on && after_collection))
		return;
	sensor->on = on;
	if (on) {
		sensor->crossings += sensor->crossings < S32_MAX;
		sensor->usage = *usage;
	}
	WRITE_ONCE(pools->pending, true);
	wake_up(&pools->notifier);
}

void kjvm_pools_collected(struct kjvm_collector *gc, u32 set)
{
	struct kjvm_pools *pools = &gc->history->pools;
	struct kjvm_pool_usage now[KJVM_NR_POOLS];

	spin_lock(&pools->lock);
	measure(gc, now);
	for (int pool = 0; pool < KJVM_NR_POOLS; pool++) {
		struct kjvm_pool_usage *peak = &pools->peak[pool];

		peak->init = now[pool].init;
		peak->used = max(peak->used, now[pool].used);
		peak->committed = max(peak->committed, now[pool].committed);
		peak->max = max(peak->max, now[pool].max);
		sense(pools, pool, false, &now[pool]);
		if (set & BIT(pool)) {
			pools->collected[pool] = now[pool];
			sense(pools, pool, true, &now[pool]);
		}
	}
	spin_unlock(&pools->lock);
}

void kjvm_pools_check(const struct kjvm_heap *heap)
{
	kjvm_pools_collected(heap->collector, 0);
}

struct kjvm_pool_usage kjvm_pool_usage(const struct kjvm_heap *heap, enum kjvm_pool_id pool,
				       enum kjvm_pool_moment moment)
{
	struct kjvm_pools *pools = pools_of(heap);
	struct kjvm_pool_usage usage[KJVM_NR_POOLS];

	if (moment == KJVM_POOL_NOW) {
		measure(heap->collector, usage);
		return usage[pool];
	}
	kjvm_pools_check(heap);
	spin_lock(&pools->lock);
	usage[pool] = moment == KJVM_POOL_PEAK ? pools->peak[pool] : pools->collected[pool];
	spin_unlock(&pools->lock);
	return usage[pool];
}

void kjvm_pool_reset_peak(const struct kjvm_heap *heap, enum kjvm_pool_id pool)
{
	struct kjvm_pools *pools = pools_of(heap);

	spin_lock(&pools->lock);
	pools->peak[pool] = kjvm_pool_usage(heap, pool, KJVM_POOL_NOW);
	spin_unlock(&pools->lock);
}

bool kjvm_young_collector_is_mixed(const struct kjvm_heap *heap)
{
	return heap->collector->beans.young_is_mixed;
}

u64 kjvm_collector_count(const struct kjvm_heap *heap, bool young)
{
	const struct kjvm_stats *stats = &heap->collector->sandbox->stats;

	if (young)
		return kjvm_stat_get(stats, KJVM_STAT_YOUNG_GC_COUNT);
	return kjvm_stat_get(stats, KJVM_STAT_FULL_GC_COUNT) +
	       atomic64_read(&pools_of(heap)->sweeps);
}

u64 kjvm_collector_time(const struct kjvm_heap *heap, bool young)
{
	const struct kjvm_stats *stats = &heap->collector->sandbox->stats;
	u64 time = kjvm_stat_get(stats, young ? KJVM_STAT_YOUNG_GC_TIME : KJVM_STAT_FULL_GC_TIME);

	if (!young && heap->collector->beans.full_includes_cycles)
		time += kjvm_stat_get(stats, KJVM_STAT_CONCURRENT_GC_TIME);
	return time;
}

void kjvm_collection_begin(struct kjvm_collector *gc)
{
	measure(gc, gc->history->pools.before);
}

void kjvm_collection_end(struct kjvm_collector *gc, bool young, u64 start_ns)
{
	struct kjvm_pools *pools = &gc->history->pools;
	struct kjvm_collections *all = &pools->collections[young];
	struct kjvm_collection *record;

	spin_lock(&pools->lock);
	WRITE_ONCE(all->count, all->count + 1);
	record = &all->ring[all->count % KJVM_NR_RECORDS];
	record->id = all->count;
	record->start_ns = start_ns - gc->sandbox->start_ns;
	record->end_ns = kjvm_uptime_ns(gc->sandbox);
	record->cause = kjvm_gc_cause_name(gc);
	memcpy(record->before, pools->before, sizeof(record->before));
	measure(gc, record->after);
	/* A full collection may follow a young one without a new beginning. */
	memcpy(pools->before, record->after, sizeof(record->after));
	spin_unlock(&pools->lock);
	wake_up(&pools->notifier);
}

bool kjvm_collection_read(const struct kjvm_heap *heap, bool young, u64 id,
			  struct kjvm_collection *record)
{
	struct kjvm_pools *pools = pools_of(heap);
	const struct kjvm_collections *all = &pools->collections[young];
	u64 oldest;

	spin_lock(&pools->lock);
	oldest = all->count < KJVM_NR_RECORDS ? 1 : all->count - KJVM_NR_RECORDS + 1;
	id = max(id, oldest);
	*record = all->ring[min(id, all->count) % KJVM_NR_RECORDS];
	spin_unlock(&pools->lock);
	return record->id;
}

int kjvm_collection_await(struct kjvm_mutator *self, bool young, u64 id)
{
	const struct kjvm_sandbox *sandbox = self->heap->collector->sandbox;
	struct kjvm_pools *pools = pools_of(self->heap);

	kjvm_enter_safe_region(self);
	wait_event_idle(pools->notifier,
			READ_ONCE(pools->collections[young].count) >= id || kjvm_killed(sandbox));
	return kjvm_leave_safe_region(self);
}

void kjvm_sensor_set(const struct kjvm_heap *heap, u32 sensor, u64 threshold)
{
	struct kjvm_pools *pools = pools_of(heap);

	spin_lock(&pools->lock);
	WRITE_ONCE(pools->sensors[sensor].threshold, threshold);
	/* Wake the notifying thread, since it may now have to check the pools on a timer. */
	WRITE_ONCE(pools->pending, true);
	spin_unlock(&pools->lock);
	wake_up(&pools->notifier);
}

int kjvm_sensors_next(const struct kjvm_heap *heap, u32 *crossings, struct kjvm_pool_usage *usage)
{
	struct kjvm_pools *pools = pools_of(heap);
	int found = -EAGAIN;

	spin_lock(&pools->lock);
	for (int i = 0; i < KJVM_NR_SENSORS && found < 0; i++) {
		struct kjvm_sensor *sensor = &pools->sensors[i];

		if (!sensor->crossings && sensor->on == sensor->told_on)
			continue;
		*crossings = sensor->crossings;
		*usage = sensor->usage;
		sensor->told_on = sensor->crossings;
		sensor->crossings = 0;
		found = i;
	}
	if (found < 0)
		WRITE_ONCE(pools->pending, false);
	spin_unlock(&pools->lock);
	return found;
}

int kjvm_pools_await(struct kjvm_mutator *self)
{
	const struct kjvm_sandbox *sandbox = self->heap->collector->sandbox;
	struct kjvm_pools *pools = pools_of(self->heap);
	long timeout = MAX_SCHEDULE_TIMEOUT;
	int err;

	for (int pool = 0; pool < KJVM_NR_POOLS; pool++)
		if (READ_ONCE(pools->sensors[KJVM_SENSOR(pool, false)].threshold))
			timeout = msecs_to_jiffies(CHECK_INTERVAL_MS);
	kjvm_enter_safe_region(self);
	wait_event_idle_timeout(pools->notifier, READ_ONCE(pools->pending) || kjvm_killed(sandbox),
				timeout);
	err = kjvm_leave_safe_region(self);
	if (!err)
		kjvm_pools_check(self->heap);
	return err;
}
