/* SPDX-License-Identifier: GPL-2.0 */
/* The copying trace, which moves what it reaches in the young generation out of the way. */
#ifndef KJVM_GC_SCAVENGE_H
#define KJVM_GC_SCAVENGE_H

#include "gc/collector.h"

#define KJVM_SCAVENGE_LOOKAHEAD 16

/* Copies are made at @top. Those from @scan up are yet to be scanned. */
struct kjvm_copy_area {
	u32 scan, top, end;
};

/**
 * struct kjvm_scavenger - one thread's copying
 * @objects: a copy of the heap's
 * @young: where the young generation starts
 * @threshold: the tenuring threshold
 * @survivor: where the younger objects go
 * @old: where the others go
 * @cards: the heap's
 * @starts: the collector's
 * @head: count of slots ever put in @waiting
 * @tail: count of slots ever taken from it
 * @waiting: slots whose objects are on their way into the cache
 * @work: since the last break
 * @failed: some object found no room. It stays where it is, and is marked.
 * @ages: of what went to @survivor
 * @trace: for roots and references
 */
struct kjvm_scavenger {
	struct kjvm_objects objects;
	u32 young, threshold;
	struct kjvm_copy_area survivor, old;
	u8 *cards;
	u32 *starts;
	u32 head, tail;
	u32 waiting[KJVM_SCAVENGE_LOOKAHEAD];
	u32 work;
	bool failed;
	struct kjvm_ages ages;
	struct kjvm_trace trace;
};

/* Gives it all the room in the empty survivor space and in the old generation. */
void kjvm_scavenger_init(struct kjvm_scavenger *scavenger, struct kjvm_collector *gc);

/* Keeps what the dirty cards in @range refer to. Returns 0 or -EINTR. */
int kjvm_scavenge_cards(struct kjvm_scavenger *scavenger, struct kjvm_range range);

/* Hands the copies over to their spaces. */
void kjvm_scavenger_finish(struct kjvm_scavenger *scavenger);

#endif
