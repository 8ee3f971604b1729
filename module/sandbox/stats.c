// SPDX-License-Identifier: GPL-2.0
/* The callback that brings a VM's counters up to date. */

#include "sandbox/stats.h"

void kjvm_stats_init(struct kjvm_stats *stats)
{
	mutex_init(&stats->refresh_lock);
}

void kjvm_stats_set_refresh(struct kjvm_stats *stats, void (*refresh)(void *data), void *data)
{
	mutex_lock(&stats->refresh_lock);
	stats->refresh = refresh;
	stats->refresh_data = data;
	mutex_unlock(&stats->refresh_lock);
}

void kjvm_stats_refresh(struct kjvm_stats *stats)
{
	mutex_lock(&stats->refresh_lock);
	if (stats->refresh)
		stats->refresh(stats->refresh_data);
	mutex_unlock(&stats->refresh_lock);
}
