/* SPDX-License-Identifier: GPL-2.0 */
/* A VM's counters under HotSpot's names, in the format of its hsperfdata files. */
#ifndef KJVM_PERF_DATA_H
#define KJVM_PERF_DATA_H

#include "cli/base/command.h"

/* Starts zeroed. */
struct perf_data {
	struct buffer image;		/* the file as it starts, in whole pages */
	struct buffer places;		/* of the values that change: a uint32_t for each */
	uint32_t nr_entries;
};

/* @attachable tells jcmd that this process answers on an attach socket. */
int perf_data_build(struct perf_data *data, struct libkjvm *kjvm, uint32_t id, bool attachable);

/* Stores @stats in @shared, a copy of the image that others read meanwhile. */
void perf_data_update(const struct perf_data *data, char *shared, const uint64_t *stats);

void perf_data_free(struct perf_data *data);

#endif
