/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The memory pools of java.lang.management: their use now, at its peak and after the last
 * collection, and the thresholds on those figures. The caller must keep the VM from being
 * destroyed.
 */
#ifndef KJVM_GC_REPORT_POOLS_H
#define KJVM_GC_REPORT_POOLS_H

#include <linux/bits.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

#include "gc/heap.h"

enum kjvm_pool_id {
	KJVM_POOL_EDEN,
	KJVM_POOL_SURVIVOR,
	KJVM_POOL_OLD,
	KJVM_POOL_METASPACE,
	KJVM_NR_POOLS
};

#define KJVM_YOUNG_POOLS (BIT(KJVM_POOL_EDEN) | BIT(KJVM_POOL_SURVIVOR))

/* A java.lang.management.MemoryUsage. A @max of 0 means that there is none. */
struct kjvm_pool_usage {
	u64 init, used, committed, max;
};

enum kjvm_pool_moment { KJVM_POOL_NOW, KJVM_POOL_PEAK, KJVM_POOL_COLLECTED };

/* Each pool has a sensor of its use, and one of its use after a collection. */
#define KJVM_SENSOR(pool, after_collection)	(2 * (pool) + (after_collection))
#define KJVM_NR_SENSORS				(2 * KJVM_NR_POOLS)

/**
 * struct kjvm_sensor - a threshold, and the notifications that are pending for it
 * @threshold: 0 for none
 * @on: the use was at or above it when last looked at
 * @told_on: the value of @on that Java was last told
 * @crossings: how often the threshold has been crossed since Java was last told
 * @usage: the pool's usage at the last crossing
 */
struct kjvm_sensor {
	u64 threshold;
	bool on, told_on;
	u32 crossings;
	struct kjvm_pool_usage usage;
};

/* How many of each collector's latest collections are on record. */
#define KJVM_NR_RECORDS 8

/* One collection. Each collector counts its IDs from 1, and the times are since the VM's start. */
struct kjvm_collection {
	u64 id, start_ns, end_ns;
	const char *cause;
	struct kjvm_pool_usage before[KJVM_NR_POOLS], after[KJVM_NR_POOLS];
};

/* The collection with ID n is at n % KJVM_NR_RECORDS in @ring. */
struct kjvm_collections {
	u64 count;
	struct kjvm_collection ring[KJVM_NR_RECORDS];
};

/**
 * struct kjvm_pools - the pools of a heap
 * @sweeps: the old generation's concurrent collections
 * @init: each pool's first size; constant
 * @notifier: where the threads that send notifications wait
 * @before: each pool's usage when the running collection began; for the pause's owner
 * @lock: guards the members below. No other lock is taken under it.
 * @pending: a sensor has changed since kjvm_pools_await()
 * @peak: each pool's highest usage
 * @collected: each pool's usage after its last collection
 * @sensors: by KJVM_SENSOR()
 * @collections: those of the old collector, and then of the young one
 */
struct kjvm_pools {
	atomic64_t sweeps;
	u64 init[KJVM_NR_POOLS];
	wait_queue_head_t notifier;
	struct kjvm_pool_usage before[KJVM_NR_POOLS];
	spinlock_t lock;
	bool pending;
	struct kjvm_pool_usage peak[KJVM_NR_POOLS], collected[KJVM_NR_POOLS];
	struct kjvm_sensor sensors[KJVM_NR_SENSORS];
	struct kjvm_collections collections[2];
};

void kjvm_pools_init(struct kjvm_collector *gc);

/* Brings the peaks and the sensors of use up to date. */
void kjvm_pools_check(const struct kjvm_heap *heap);

/* The same, after a collection. @set has a bit for each pool that was collected. */
void kjvm_pools_collected(struct kjvm_collector *gc, u32 set);

struct kjvm_pool_usage kjvm_pool_usage(const struct kjvm_heap *heap, enum kjvm_pool_id pool,
				       enum kjvm_pool_moment moment);
void kjvm_pool_reset_peak(const struct kjvm_heap *heap, enum kjvm_pool_id pool);

/* Whether young collections may also free parts of the old generation. */
bool kjvm_young_collector_is_mixed(const struct kjvm_heap *heap);

/* The collections and their nanoseconds, for the young collector's bean or the old one's. */
u64 kjvm_collector_count(const struct kjvm_heap *heap, bool young);
u64 kjvm_collector_time(const struct kjvm_heap *heap, bool young);

/* A young or a full collection begins and ends, in a pause. */
void kjvm_collection_begin(struct kjvm_collector *gc);
void kjvm_collection_end(struct kjvm_collector *gc, bool young, u64 start_ns);

/* Copies the record whose ID is nearest to @id. Returns false if there has been no collection. */
bool kjvm_collection_read(const struct kjvm_heap *heap, bool young, u64 id,
			  struct kjvm_collection *record);

/* Sleeps until the collection @id has ended. A GC point. Returns 0 or -EINTR. */
int kjvm_collection_await(struct kjvm_mutator *self, bool young, u64 id);

void kjvm_sensor_set(const struct kjvm_heap *heap, u32 sensor, u64 threshold);

/*
 * Takes one pending notification, and returns the number of its sensor, or -EAGAIN if there is
 * none. The threshold was crossed *@crossings times. If that is 0, the use has fallen below it
 * again.
 */
int kjvm_sensors_next(const struct kjvm_heap *heap, u32 *crossings, struct kjvm_pool_usage *usage);

/* Sleeps until a notification may be pending. A GC point. Returns 0 or -EINTR. */
int kjvm_pools_await(struct kjvm_mutator *self);

#endif
