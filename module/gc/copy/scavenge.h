/* SPDX-License-Identifier: GPL-2.0 */
/* The copying trace, which moves what it reaches in the collected spaces out of the way. */
#ifndef KJVM_GC_COPY_SCAVENGE_H
#define KJVM_GC_COPY_SCAVENGE_H

#include "gc/copy/promotion.h"

#define KJVM_SCAVENGE_LOOKAHEAD 16

/**
 * struct kjvm_scavenger - one worker's copying
 * @objects: a copy of the heap's
 * @young: no object below this moves
 * @regions: if not NULL, these tell which of the others do, and remember references
 * @threshold: the tenuring threshold
 * @survivor: where the younger objects go
 * @old: where the others go
 * @taken: copies to be scanned that came from the stack
 * @worker: whose it is
 * @cards: the heap's
 * @starts: the collector's
 * @head: count of slots ever put in @waiting
 * @tail: count of slots ever taken from it
 * @waiting: slots whose objects are on their way into the cache
 * @work: since the last break
 * @cards_scanned: so far
 * @requests: for room, while some are to be refused
 * @shared: other workers copy too
 * @failed: some object found no room. It stays where it is, and is marked.
 * @ages: of what went to @survivor
 * @trace: for roots and references; its drain is left to the caller
 */
struct kjvm_scavenger {
	struct kjvm_objects objects;
	u32 young, threshold;
	struct kjvm_regions *regions;
	struct kjvm_copy_area survivor, old;
	struct kjvm_range taken;
	struct kjvm_worker *worker;
	u8 *cards;
	u32 *starts;
	u32 head, tail;
	u32 waiting[KJVM_SCAVENGE_LOOKAHEAD];
	u32 work, cards_scanned, requests;
	bool shared, failed;
	struct kjvm_ages ages;
	struct kjvm_trace trace;
};

void kjvm_scavenger_init(struct kjvm_scavenger *scavenger, struct kjvm_worker *worker, bool shared);

/* Keeps what the dirty cards in @range refer to. Returns 0 or -EINTR. */
int kjvm_scavenge_cards(struct kjvm_scavenger *scavenger, struct kjvm_range range);

/* The same for one slot of the old generation. */
void kjvm_scavenge_slot(struct kjvm_scavenger *scavenger, u32 slot);

/* Scans copies until no worker has any left, or the VM is killed. */
void kjvm_scavenge_all(struct kjvm_scavenger *scavenger);

/* Hands the copies over to their spaces. */
void kjvm_scavenger_finish(struct kjvm_scavenger *scavenger);

/* After a failure, makes ordinary objects of those that stayed in @space. Returns 0 or -EINTR. */
int kjvm_settle_stayers(struct kjvm_collector *gc, const struct kjvm_space *space);

#endif
