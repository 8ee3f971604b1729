/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A marking keeps all that could be reached when it began. So while it runs, the program
 * notes each reference that it overwrites, and the marker takes those as roots.
 */
#ifndef KJVM_GC_COLLECTORS_G1_SNAPSHOT_H
#define KJVM_GC_COLLECTORS_G1_SNAPSHOT_H

#include <linux/types.h>

struct kjvm_g1;
struct kjvm_marker;

/**
 * struct kjvm_snapshot - the notes; they change at any time, and in any context
 * @buffers: one for each CPU, as a rule; private to gc/collectors/g1/snapshot.c
 * @nr_buffers: how many
 * @size: the entries of one, a power of two
 * @spilled: for each region, whether a note of one of its objects found a buffer full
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

/* Beside the program: shades some of what has been noted. */
void kjvm_snapshot_feed(struct kjvm_marker *marker);

/* In a pause: shades all the rest, and stops the notes. Returns 0 or -EINTR. */
int kjvm_snapshot_finish(struct kjvm_marker *marker);

/* After a compaction, which borrows a table: forgets all notes. Returns 0 or -EINTR. */
int kjvm_snapshot_reset(struct kjvm_g1 *g1);

#endif
