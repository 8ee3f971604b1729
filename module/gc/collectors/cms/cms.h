/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of CMS share. A cycle marks the old generation only, and takes all
 * young objects for roots. It keeps up with the program by incremental update: whatever
 * black object has been written to lies on a dirty card, which is scanned again.
 *
 * A young collection cleans cards, so while a cycle marks it copies them to the mod-union
 * table. What it promotes is black, and is entered there too.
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

/* To a young collection these cards are dirty too. */
#define KJVM_CARD_PRECLEANED	2	/* the cycle has seen it since the last store */
#define KJVM_CARD_NOTED		3	/* in a young collection: it has young slots */

#define KJVM_NR_EDEN_SAMPLES	128

enum kjvm_cms_state {
	KJVM_CMS_IDLE,
	KJVM_CMS_MARKING,	/* from the initial mark to the remark */
	KJVM_CMS_SWEEPING,	/* from there until all is swept and reset */
};

/**
 * struct kjvm_sweep - how far the old generation has been swept
 * @at: below this all is live or free
 * @end: from here up all is new
 * @run: where the room that was last freed starts, if that ends at @at; else 0
 */
struct kjvm_sweep {
	u32 at, end, run;
};

/**
 * struct kjvm_cms_pace - what tells when a cycle must start
 * @intake: bytes that have entered the old generation since @since_ns
 * @since_ns: when @rate was last updated
 * @rate: the recent average of that, in bytes for each millisecond
 * @cycle_ms: what a cycle needs; 0 before the first
 * @began_ns: when the last one did, plus the time for which it has waited by choice
 */
struct kjvm_cms_pace {
	u64 intake, since_ns, rate;
	u64 cycle_ms, began_ns;
};

/**
 * struct kjvm_cms - the collector
 * @generations: the heap, and the young collector
 * @state: changes in a pause
 * @bound: of its marking: the start of the young generation
 * @young_collections: how many there have been; changes in a pause
 * @uncompacted: full collections since the last that compacted; changes in a pause
 * @sample_size: bytes of Eden for each of @eden_samples; changes in a pause
 * @eden_samples: where objects start, or 0, so that workers can share Eden; written at any time
 * @lock: guards the rest outside a pause. Never held across a GC point.
 * @workers_lock: guards it among the workers of a pause
 * @lists: the free chunks
 * @sweep: empty unless one is under way
 * @pace: when to start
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

/* pace.c; these two under the lock or in a pause. */
void kjvm_cms_consider_cycle(struct kjvm_collector *gc);
bool kjvm_cms_is_late(const struct kjvm_collector *gc);
/* In the pause in which a cycle ends. */
void kjvm_cms_time_cycle(struct kjvm_collector *gc, bool failed);

/* scavenge.c */
int kjvm_cms_prepare_young(struct kjvm_collector *gc, struct kjvm_young_job *job, bool shared);
void kjvm_cms_note_changes(struct kjvm_collector *gc, struct kjvm_range range);

/* rescan.c */
/* One pass over the changed cards, and all that they lead to. Returns as a yield does. */
int kjvm_cms_preclean(struct kjvm_concurrent_thread *self);

/**
 * struct kjvm_cms_remark - the remark's job
 * @marking: the workers'
 * @stripes: the old generation, as far as nobody has taken it
 * @next_part: the first of the young generation that nobody has taken
 */
struct kjvm_cms_remark {
	struct kjvm_marking marking;
	struct kjvm_range stripes;
	atomic_t next_part;
};

/* kjvm_remark_trace(), from the young generation and the changed cards too. */
int kjvm_cms_rescan(struct kjvm_collector *gc, struct kjvm_cms_remark *remark, bool shared);
/* Notes that an allocation buffer, and so an object, starts at @at in Eden. Any context. */
void kjvm_cms_sample_eden(struct kjvm_collector *gc, u32 at);
/* After a collection has emptied or moved Eden's objects. */
void kjvm_cms_forget_samples(struct kjvm_collector *gc);

/* sweep.c; under the lock or in a pause. */
void kjvm_sweep_begin(struct kjvm_collector *gc);
/* Frees a batch of what is not black in @marks. Returns whether there is more. */
bool kjvm_sweep_step(struct kjvm_collector *gc, const u64 *marks);

/* foreground.c: a full collection that moves no old object. Returns as kjvm_copy_young(). */
int kjvm_mark_sweep(struct kjvm_collector *gc);

#endif
