/* SPDX-License-Identifier: GPL-2.0 */
/* Recognising the methods that one operation can do without a frame. */
#ifndef KJVM_EXEC_TRANSLATE_FRAMELESS_H
#define KJVM_EXEC_TRANSLATE_FRAMELESS_H

#include "exec/code/op_info.h"
#include "lib/arch.h"

/* The operation that does all that @method does without a frame, or OP_NONE. */
enum kjvm_op kjvm_frameless_op(const struct kjvm_method *method);

/* Fills in what OP_APPEND_CHAR and OP_APPEND_STRING need. False if the library differs. */
bool kjvm_find_builder_fields(const struct kjvm_class *builder, u16 *offsets);

/* A method that only reads or updates one field: the operation for it, or OP_NONE. */
struct kjvm_accessor {
	enum kjvm_op op;
	u32 offset;
};

struct kjvm_accessor kjvm_accessor_of(const struct kjvm_method *method,
				      const struct kjvm_heap *heap);

/* Is @field volatile, on a processor where a plain load does not order later accesses? */
static inline bool kjvm_needs_acquire(const struct kjvm_field *field)
{
	return field->info->access & ACC_VOLATILE && !KJVM_LOADS_ARE_ORDERED;
}

#endif
