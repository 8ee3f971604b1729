/* SPDX-License-Identifier: GPL-2.0 */
/* The translator: from verified bytecode to the instructions of exec/code/ops.h. */
#ifndef KJVM_EXEC_TRANSLATE_TRANSLATE_H
#define KJVM_EXEC_TRANSLATE_TRANSLATE_H

#include "runtime/thread.h"

/* From this class file version on, only an initialiser may write a final field. */
#define KJVM_STRICT_FINALS_VERSION 53

/* Gives @method its code, if it has none. May sleep; no GC point, never pending. */
int kjvm_translate(struct kjvm_thread *thread, struct kjvm_method *method);

/*
 * The field that the constant @index names, if the constant names @class itself and @class
 * declares the field. Otherwise NULL. This needs no resolution, so it can never run Java.
 */
struct kjvm_field *kjvm_locally_declared_field(const struct kjvm_class *class, u32 index);

#endif
