/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A VM's counters, as enum kjvm_stat lists them. Each part of the VM stores its own values, and
 * readers take no lock that the VM needs. The sandbox itself supplies the two times, MEMORY_* and
 * METASPACE_*.
 */
#ifndef KJVM_SANDBOX_STATS_H
#define KJVM_SANDBOX_STATS_H

#include <linux/atomic.h>
#include <linux/mutex.h>

#include "uapi/kjvm.h"

/**
 * struct kjvm_stats - the counters of one VM
 * @values: indexed by enum kjvm_stat
 * @refresh_lock: held while @refresh runs or changes
 * @refresh: stores the values that are computed on demand, such as Eden's use
 * @refresh_data: its argument
 */
struct kjvm_stats {
	atomic64_t values[KJVM_NR_STATS];
	struct mutex refresh_lock;
	void (*refresh)(void *data);
	void *refresh_data;
};

static inline u64 kjvm_stat_get(const struct kjvm_stats *stats, enum kjvm_stat stat)
{
	return atomic64_read(&stats->values[stat]);
}

static inline void kjvm_stat_set(struct kjvm_stats *stats, enum kjvm_stat stat, u64 value)
{
	atomic64_set(&stats->values[stat], value);
}

static inline void kjvm_stat_add(struct kjvm_stats *stats, enum kjvm_stat stat, s64 amount)
{
	atomic64_add(amount, &stats->values[stat]);
}

void kjvm_stats_init(struct kjvm_stats *stats);

/**
 * kjvm_stats_set_refresh() - have a function called before each reading
 * @stats: the counters
 * @refresh: the function, or NULL. It runs in the reader's task, beside the VM and perhaps during a
 *	collection pause, and must never wait for the VM.
 * @data: its argument
 *
 * The device calls it a last time and removes it before it destroys the VM.
 *
 * Context: May sleep. The previous function has returned when this does.
 */
void kjvm_stats_set_refresh(struct kjvm_stats *stats, void (*refresh)(void *data), void *data);

/* Brings the values up to date. May sleep. */
void kjvm_stats_refresh(struct kjvm_stats *stats);

#endif
