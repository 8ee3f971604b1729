/* SPDX-License-Identifier: GPL-2.0 */
/* Primitive values whose type is known only at run time: in memory, in slots and in boxes. */
#ifndef KJVM_RUNTIME_OBJECTS_BOX_H
#define KJVM_RUNTIME_OBJECTS_BOX_H

#include "runtime/thread.h"

/* A field or an element of primitive @type. Types smaller than int are extended in the slot. */
union kjvm_slot kjvm_load_value(enum kjvm_type type, const void *address);
void kjvm_store_value(enum kjvm_type type, void *address, union kjvm_slot value);

/* Makes an Integer, a Long or whichever box suits @type. A GC point; null if it threw. */
jref kjvm_box(struct kjvm_thread *thread, enum kjvm_type type, union kjvm_slot value);

/* Returns the type of the value in @box, or KJVM_T_NONE if it is null or no box. No GC point. */
enum kjvm_type kjvm_unbox(struct kjvm_thread *thread, jref box, union kjvm_slot *value);

/*
 * An identity or widening primitive conversion (JLS 5.1.2), in place. False if
 * there is none, as from KJVM_T_NONE. Needs no FPU section.
 */
bool kjvm_widen(enum kjvm_type from, enum kjvm_type to, union kjvm_slot *value);

#endif
