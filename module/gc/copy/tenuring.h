/* SPDX-License-Identifier: GPL-2.0 */
/* When a young object is promoted. */
#ifndef KJVM_GC_TENURING_H
#define KJVM_GC_TENURING_H

#include "object/mark.h"

struct kjvm_collector;

/* The bytes in a survivor space, by age. Index 0 counts those promoted straight from Eden. */
struct kjvm_ages {
	u32 bytes[KJVM_MAX_AGE + 1];
};

/* Sets the next threshold from the @ages that a collection has left in @room bytes of survivors. */
void kjvm_adjust_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 room);

/* Prints the first line of -XX:+PrintTenuringDistribution, if that flag is on. */
void kjvm_print_threshold(struct kjvm_collector *gc, u32 room);

#endif
