/* SPDX-License-Identifier: GPL-2.0 */
/* Where the shared parts of gc/ turn to CMS, if the collector's @cms is set. */
#ifndef KJVM_GC_COLLECTORS_CMS_HOOKS_H
#define KJVM_GC_COLLECTORS_CMS_HOOKS_H

#include "gc/heap/collector.h"

struct kjvm_copy_area;
struct kjvm_scavenger;

/* Makes CMS the old plan, before the heap is laid out. Returns 0 or -ENOMEM. */
int kjvm_cms_init(struct kjvm_collector *gc);

/* Room in the old generation for a new object, or 0. May sleep, but is no GC point. */
u32 kjvm_cms_allocate(struct kjvm_collector *gc, u32 size);

/* A buffer has been taken from Eden at @at. Any context. */
void kjvm_cms_sample_eden(struct kjvm_collector *gc, u32 at);

/*
 * Answers @request with a concurrent cycle. A GC point. Returns 0 or -EINTR; or
 * -EAGAIN if it takes a full collection.
 */
int kjvm_cms_request(struct kjvm_mutator *self, enum kjvm_gc_request request);

/* The rest is for a pause. */

/* Whether the object at @at is a free chunk, or is dead and waits for the sweep. */
bool kjvm_cms_is_garbage(const struct kjvm_collector *gc, u32 at);

/* Before a young collection copies anything. Returns 0 or -EINTR. */
int kjvm_cms_find_young_slots(struct kjvm_collector *gc, bool shared);

/* Then this stands in for kjvm_scavenge_cards(). */
int kjvm_cms_scavenge_slots(struct kjvm_scavenger *scavenger, struct kjvm_range range);

/* And these for their namesakes in gc/copy/promotion.h, for an area in the old generation. */
u32 kjvm_cms_area_take(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size);
void kjvm_cms_area_give_back(struct kjvm_copy_area *area, u32 at);
void kjvm_cms_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc);

#endif
