/* SPDX-License-Identifier: GPL-2.0 */
/* When a young object is promoted, and how much promotion to expect. */
#ifndef KJVM_GC_TENURING_H
#define KJVM_GC_TENURING_H

#include "object/mark.h"

struct kjvm_collector;

/* The bytes in a survivor space, by age. At 0 are those that went from Eden straight to old. */
struct kjvm_ages {
	u32 bytes[KJVM_MAX_AGE + 1];
};

/**
 * struct kjvm_tenuring - changes only during a pause
 * @threshold: objects of this age are promoted
 * @average_promotion: in bytes for each collection, with more weight on the later ones
 * @samples: how many it is made of, up to the number that sets the least weight
 * @collections: how many young ones there have been, under -XX:+PromotionFailureALot
 * @starving: that flag gives each worker of the running one too little room
 */
struct kjvm_tenuring {
	u32 threshold;
	u32 average_promotion;
	u32 samples;
	u32 collections;
	bool starving;
};

u32 kjvm_desired_survivor_size(const struct kjvm_collector *gc);

/* Sets the next threshold from what a young collection has left in the survivor space. */
void kjvm_adjust_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages);

/* The first line of -XX:+PrintTenuringDistribution, if that is on. */
void kjvm_print_threshold(struct kjvm_collector *gc);

void kjvm_note_promotion(struct kjvm_collector *gc, u32 bytes);

/* Before a young collection: decides whether -XX:+PromotionFailureALot is to starve it. */
void kjvm_plan_promotion_failure(struct kjvm_collector *gc);

/* The promotion guarantee: may a young collection go ahead with the room that there is? */
bool kjvm_promotion_is_safe(const struct kjvm_collector *gc);

#endif
