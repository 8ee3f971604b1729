/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The snapshot-at-the-beginning (SATB) barrier. A marking must find every object that was reachable
 * when it began, even if the program removes the path to it meanwhile. So while a marking runs, the
 * program records each reference that it overwrites, and the marker treats those as roots.
 */
#ifndef KJVM_GC_COLLECTORS_G1_SNAPSHOT_H
#define KJVM_GC_COLLECTORS_G1_SNAPSHOT_H

#include <linux/types.h>

struct kjvm_g1;
struct kjvm_marker;

/**
 * struct kjvm_snapshot - the recorded references; they change at any time, in any context
 * @buffers: one for each CPU, as a rule; private to gc/collectors/g1/snapshot.c
 * @nr_buffers: how many
 * @size: the entries of one, a power of two
 * @spilled: for each region, whether a reference to one of its objects found a buffer full
 * @any_spilled: whether that may be so for any
 * @spills: how many regions' spills the marker has taken
 */
struct kjvm_snapshot {
	u32 *buffers;
	u32 nr_buffers, size;
	u32 *spilled;
	u32 any_spilled;
	u64 spills;
};

/* Returns 0 or -ENOMEM. */
int kjvm_snapshot_init(struct kjvm_g1 *g1);
void kjvm_snapshot_destroy(struct kjvm_g1 *g1);

/* While the program runs: shades some of the recorded references. */
void kjvm_snapshot_feed(struct kjvm_marker *marker);

/* In a pause: shades all that are left, and stops the recording. Returns 0 or -EINTR. */
int kjvm_snapshot_finish(struct kjvm_marker *marker);

/* Clears the buffers, and the forwarding table that a compaction has used. Returns 0 or -EINTR. */
int kjvm_snapshot_reset(struct kjvm_g1 *g1);

#endif
