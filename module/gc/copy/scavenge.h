/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The copying trace, or scavenge. It moves every object that it reaches out of the spaces that are
 * being collected, so that those can then be reused whole.
 */
#ifndef KJVM_GC_COPY_SCAVENGE_H
#define KJVM_GC_COPY_SCAVENGE_H

#include "gc/copy/promotion.h"
#include "gc/copy/tenuring.h"
#include "gc/trace/trace.h"
#include "gc/workers/gang.h"

#define KJVM_SCAVENGE_LOOKAHEAD 16

/**
 * struct kjvm_scavenger - one worker's copying
 * @objects: a copy of the heap's base and class table, which saves a load
 * @young: no object below this moves
 * @threshold: the tenuring threshold
 * @survivor: where the younger objects go
 * @old: where the others go
 * @taken: a run of copies that was popped from the stack, and has yet to be scanned
 * @worker: the worker that it belongs to
 * @cards: the heap's card table
 * @starts: a copy of the collector's pointer to that table
 * @head: count of slots ever put in @waiting
 * @tail: count of slots ever taken from it
 * @waiting: a ring of slots whose objects are being prefetched
 * @work: how much has been done since it last rescheduled
 * @cards_scanned: how many cards it has scanned so far
 * @requests: counts the objects, while a stress flag denies room to some of them
 * @shared: other workers copy too
 * @failed: some object found no room. It stays where it is, and is marked.
 * @ages: the bytes copied to @survivor, by age
 * @trace: for roots and references; its drain is left to the caller
 */
struct kjvm_scavenger {
	struct kjvm_objects objects;
	u32 young, threshold;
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

/**
 * struct kjvm_scavenger_ops - a collector's instance of gc/copy/scavenge_loop.h
 * @open: sets @young, and opens the two areas
 * @close: hands the copies over to their spaces
 * @scavenge_cards: copies what the dirty cards in @range refer to. Returns 0 or -EINTR.
 * @scavenge_all: scans copies until no worker has any left, or the VM is killed
 * @keep: for the scavenger's struct kjvm_trace
 * @survives: the liveness test of that trace
 */
struct kjvm_scavenger_ops {
	void (*open)(struct kjvm_scavenger *s);
	void (*close)(struct kjvm_scavenger *s);
	int (*scavenge_cards)(struct kjvm_scavenger *s, struct kjvm_range range);
	void (*scavenge_all)(struct kjvm_scavenger *s);
	void (*keep)(struct kjvm_visitor *visitor, jref *slot);
	bool (*survives)(struct kjvm_liveness *liveness, jref *slot);
};

/* The @close operation for spaces that are filled from their bottom up. */
void kjvm_close_areas(struct kjvm_scavenger *s);

/**
 * struct kjvm_copying - the workers' job; the caller sets the first three, and zeroes the rest
 * @ops: the collector's copying loop
 * @scavenge: one worker's part: takes roots and cards, and ends with @ops->scavenge_all
 * @ages: receives the ages of the objects that stay young
 * @job: what each worker runs
 * @roots: the roots that no worker has taken yet
 * @lock: guards @failed and @ages
 * @failed: as in struct kjvm_scavenger, for those that have finished
 * @drained_ns: when only references were left to do
 * @leader: the leader's scavenger. It outlives a job, because it also processes the references.
 */
struct kjvm_copying {
	const struct kjvm_scavenger_ops *ops;
	void (*scavenge)(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger);
	struct kjvm_ages *ages;
	struct kjvm_job job;
	struct kjvm_root_claims roots;
	spinlock_t lock;
	bool failed;
	u64 drained_ns;
	struct kjvm_scavenger leader;
};

/*
 * Copies everything that can be reached, and then processes references and weak roots. Promoted
 * objects will be placed from @old_top on. This function scans the card that contains @old_top, so
 * @copying->scavenge must skip that one. Returns 0 or -EINTR.
 */
int kjvm_copy_reachable(struct kjvm_collector *gc, struct kjvm_copying *copying, u32 old_top,
			bool shared);

#endif
