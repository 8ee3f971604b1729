/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of CMS share. A cycle marks only the old generation, and treats every young object
 * as a root.
 *
 * The program may store a reference to an unmarked object into one that has already been scanned.
 * CMS finds such stores by incremental update: the write barrier dirties the card, and the cycle
 * scans dirty cards again. But a young collection cleans cards for its own purposes. So while a
 * cycle marks, a young collection first copies the dirty cards into a second table, the mod-union
 * table. The objects that it promotes are marked black, and their cards are entered there too.
 */
#ifndef KJVM_GC_COLLECTORS_CMS_CMS_H
#define KJVM_GC_COLLECTORS_CMS_CMS_H

#include "gc/collectors/cms/free_lists.h"
#include "gc/collectors/generational/young.h"
#include "gc/concurrent/concurrent_mark.h"
#include "gc/heap/cards.h"

/* A byte for each card. See the top of this file. */
#define KJVM_TABLE_MOD_UNION	KJVM_TABLE_PRIVATE_0
/* A bit for each slot, which makes a byte for each 32 bytes of heap. See scavenge.c. */
#define KJVM_TABLE_YOUNG_SLOTS	KJVM_TABLE_PRIVATE_1
#define KJVM_YOUNG_SLOTS_SHIFT	5

/* Two more values of a card. A young collection treats both as dirty. */
#define KJVM_CARD_PRECLEANED	2	/* the cycle has scanned it since the last store */
#define KJVM_CARD_NOTED		3	/* the running young collection found young slots on it */

#define KJVM_NR_EDEN_SAMPLES	128

enum kjvm_cms_state {
	KJVM_CMS_IDLE,
	KJVM_CMS_MARKING,	/* from the initial mark to the remark */
	KJVM_CMS_SWEEPING,	/* from there until all is swept and reset */
};

/**
 * struct kjvm_sweep - how far the old generation has been swept
 * @at: everything below this has been swept
 * @end: the objects from here up were added after the marking, and are not swept
 * @run: the start of the chunk that was freed last, if that ends at @at; otherwise 0
 */
struct kjvm_sweep {
	u32 at, end, run;
};

/**
 * struct kjvm_cms_pace - the measurements that decide when a cycle starts
 * @intake: bytes that have entered the old generation since @since_ns
 * @since_ns: when @rate was last updated
 * @rate: the recent average of that, in bytes for each millisecond
 * @cycle_ms: how long a cycle takes, or 0 before the first has been timed
 * @began_ns: when the last cycle began, moved forward by the time that it chose to wait for the
 *	remark
 */
struct kjvm_cms_pace {
	u64 intake, since_ns, rate;
	u64 cycle_ms, began_ns;
};

/**
 * struct kjvm_cms - the collector
 * @generations: the heap, and the young collector
 * @state: the phase of the cycle; changes in a pause
 * @bound: the limit of the marking, which is the start of the young generation
 * @young_collections: how many there have been; changes in a pause
 * @uncompacted: full collections since the last that compacted; changes in a pause
 * @sample_size: bytes of Eden for each of @eden_samples; changes in a pause
 * @eden_samples: offsets at which an object starts in Eden, or 0. The remark divides Eden among the
 *	workers at these. They are written at any time.
 * @lock: guards the rest outside a pause. Never held across a GC point.
 * @workers_lock: guards the same members among the workers of a pause
 * @lists: the free chunks
 * @sweep: all zero unless a sweep is running
 * @pace: decides when a cycle starts
 */
struct kjvm_cms {
	struct kjvm_generations generations;
	enum kjvm_cms_state state;
	u32 bound;
	u64 young_collections, uncompacted;
	u32 sample_size, eden_samples[KJVM_NR_EDEN_SAMPLES];
	struct mutex lock;
	spinlock_t workers_lock;
	struct kjvm_free_lists lists;
	struct kjvm_sweep sweep;
	struct kjvm_cms_pace pace;
};

extern const struct kjvm_collector_ops kjvm_cms_ops;

static inline struct kjvm_cms *kjvm_cms_of(const struct kjvm_collector *gc)
{
	return container_of(gc, struct kjvm_cms, generations.gc);
}

static inline u8 *kjvm_mod_union(const struct kjvm_collector *gc)
{
	return kjvm_memory_table(&gc->memory, KJVM_TABLE_MOD_UNION);
}

/* allocate.c */
/* Takes room in the old generation for a new object, or returns 0. May sleep; not a GC point. */
u32 kjvm_cms_allocate(struct kjvm_collector *gc, u32 size);
/* In a pause: whether the object at @at is a free chunk, or is dead and waits for the sweep. */
bool kjvm_cms_is_garbage(const struct kjvm_collector *gc, u32 at);
/* For the old area, these replace kjvm_area_refill(), _give_back() and _close(). */
u32 kjvm_cms_area_take(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size);
void kjvm_cms_area_give_back(struct kjvm_copy_area *area, u32 at);
void kjvm_cms_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc);

/* cycle.c */
int kjvm_cms_cycle(struct kjvm_concurrent_thread *self);
/* In a pause: gives up the cycle, if there is one. Returns 0 or -EINTR. */
int kjvm_cms_abort(struct kjvm_collector *gc);

/* pace.c. The caller of the first two holds the lock, or owns a pause. */
void kjvm_cms_consider_cycle(struct kjvm_collector *gc);
bool kjvm_cms_is_late(const struct kjvm_collector *gc);
/* Records how long a cycle took. Call it in the pause in which the cycle ends or fails. */
void kjvm_cms_time_cycle(struct kjvm_collector *gc, bool failed);

/* scavenge.c */
int kjvm_cms_prepare_young(struct kjvm_collector *gc, struct kjvm_young_job *job, bool shared);
void kjvm_cms_note_changes(struct kjvm_collector *gc, struct kjvm_range range);

/* rescan.c */
/*
 * Scans the changed cards once, and marks all that they lead to. Returns as
 * kjvm_concurrent_yield().
 */
int kjvm_cms_preclean(struct kjvm_concurrent_thread *self);

/**
 * struct kjvm_cms_remark - the remark's job
 * @marking: the marking that the workers share
 * @stripes: the part of the old generation that no worker has taken yet
 * @next_part: the first part of the young generation that no worker has taken yet
 */
struct kjvm_cms_remark {
	struct kjvm_marking marking;
	struct kjvm_range stripes;
	atomic_t next_part;
};

/* Calls kjvm_remark_trace(), with the young objects and the changed cards as further roots. */
int kjvm_cms_rescan(struct kjvm_collector *gc, struct kjvm_cms_remark *remark, bool shared);
/* Notes that an allocation buffer, and so an object, starts at @at in Eden. Any context. */
void kjvm_cms_sample_eden(struct kjvm_collector *gc, u32 at);
/* Discards the samples, after a collection has moved Eden's objects. */
void kjvm_cms_forget_samples(struct kjvm_collector *gc);

/* sweep.c. The caller holds the lock, or owns a pause. */
void kjvm_sweep_begin(struct kjvm_collector *gc);
/* Frees a batch of the objects that are not marked in @marks. Returns whether there are more. */
bool kjvm_sweep_step(struct kjvm_collector *gc, const u64 *marks);

/* foreground.c: a full collection that moves no old object. Returns as kjvm_copy_young(). */
int kjvm_mark_sweep(struct kjvm_collector *gc);

#endif
