/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a small class file. Constants are added on demand, and the rest is written in order. The
 * functions report no errors: if something does not fit, kjvm_writer_finish() says so.
 */
#ifndef KJVM_RUNTIME_INVOKE_WRITER_H
#define KJVM_RUNTIME_INVOKE_WRITER_H

#include <linux/sizes.h>

#include "classfile/constants.h"

#define KJVM_WRITER_CONSTANTS 512

/**
 * struct kjvm_writer - a class file in the making; starts zeroed
 * @full: something did not fit
 * @nr_constants: how many have been made
 * @ends: where in @pool each constant ends, by its index
 * @pool_size: bytes used of @pool
 * @body_size: bytes used of @body
 * @code_start: where in @body the open method's bytecode starts
 * @pool: the constants; in the end, the whole file
 * @body: all that follows them
 */
struct kjvm_writer {
	bool full;
	u16 nr_constants;
	u16 ends[KJVM_WRITER_CONSTANTS];
	u32 pool_size, body_size, code_start;
	u8 pool[SZ_8K + SZ_2K];
	u8 body[SZ_4K];
};

/* Each returns the index of a constant. */
u16 kjvm_pool_utf8(struct kjvm_writer *writer, struct kjvm_name text);
u16 kjvm_pool_named(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 text);
u16 kjvm_pool_member(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 class, u16 name,
		     u16 descriptor);

/* A CONSTANT_Utf8 of @count pieces. */
u16 kjvm_pool_joined(struct kjvm_writer *writer, const struct kjvm_name *pieces, u32 count);

static inline u16 kjvm_pool_class(struct kjvm_writer *writer, struct kjvm_name name)
{
	return kjvm_pool_named(writer, CONSTANT_Class, kjvm_pool_utf8(writer, name));
}

void kjvm_write_u8(struct kjvm_writer *writer, u8 value);
void kjvm_write_u16(struct kjvm_writer *writer, u16 value);

/* An instruction with an operand of two bytes. */
void kjvm_write_instruction(struct kjvm_writer *writer, u8 opcode, u16 operand);

/* Between these two goes the bytecode, which must not branch. */
void kjvm_begin_method(struct kjvm_writer *writer, u16 access, u16 name, u16 descriptor);
void kjvm_end_method(struct kjvm_writer *writer, u16 max_stack, u16 max_locals);

/* The class file, inside @writer. Its data is NULL if it did not fit. */
struct kjvm_bytes kjvm_writer_finish(struct kjvm_writer *writer);

#endif
