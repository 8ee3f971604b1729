// SPDX-License-Identifier: GPL-2.0
/* Writing a small class file. */
#include "lib/java.h"
#include "runtime/invoke/writer.h"

/* The magic number, the two versions and the count of constants. */
#define HEADER_SIZE 10

/* Of a Code attribute, from its length up to the bytecode. */
#define CODE_HEADER_SIZE 12

static void put_u16(u8 *at, u16 value)
{
	at[0] = value >> 8;
	at[1] = value;
}

static void add_to_pool(struct kjvm_writer *writer, const void *bytes, u32 size)
{
	if (size > sizeof(writer->pool) - HEADER_SIZE - writer->pool_size) {
		writer->full = true;
		return;
	}
	memcpy(writer->pool + HEADER_SIZE + writer->pool_size, bytes, size);
	writer->pool_size += size;
}

/* Turns the bytes added since the last constant into a new constant, or reuses an equal one. */
static u16 end_constant(struct kjvm_writer *writer)
{
	u32 start = writer->ends[writer->nr_constants], size = writer->pool_size - start;
	const u8 *pool = writer->pool + HEADER_SIZE;

	for (u32 i = 0; i < writer->nr_constants; i++) {
		if (writer->ends[i + 1] - writer->ends[i] == size &&
		    !memcmp(pool + writer->ends[i], pool + start, size)) {
			writer->pool_size = start;
			return i + 1;
		}
	}
	if (writer->nr_constants == KJVM_WRITER_CONSTANTS - 1)
		writer->full = true;
	else
		writer->ends[++writer->nr_constants] = writer->pool_size;
	return writer->nr_constants;
}

static void add_tagged(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 value)
{
	u8 bytes[] = { tag, value >> 8, value };

	add_to_pool(writer, bytes, sizeof(bytes));
}

static u16 pool_pair(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 first, u16 second)
{
	u8 bytes[] = { tag, first >> 8, first, second >> 8, second };

	add_to_pool(writer, bytes, sizeof(bytes));
	return end_constant(writer);
}

u16 kjvm_pool_joined(struct kjvm_writer *writer, const struct kjvm_name *pieces, u32 count)
{
	u32 length = 0;

	for (u32 i = 0; i < count; i++)
		length += pieces[i].length;
	add_tagged(writer, CONSTANT_Utf8, length);
	for (u32 i = 0; i < count; i++)
		add_to_pool(writer, pieces[i].bytes, pieces[i].length);
	return end_constant(writer);
}

u16 kjvm_pool_utf8(struct kjvm_writer *writer, struct kjvm_name text)
{
	return kjvm_pool_joined(writer, &text, 1);
}

u16 kjvm_pool_named(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 text)
{
	add_tagged(writer, tag, text);
	return end_constant(writer);
}

u16 kjvm_pool_member(struct kjvm_writer *writer, enum kjvm_constant_tag tag, u16 class, u16 name,
		     u16 descriptor)
{
	return pool_pair(writer, tag, class,
			 pool_pair(writer, CONSTANT_NameAndType, name, descriptor));
}

void kjvm_write_u8(struct kjvm_writer *writer, u8 value)
{
	if (writer->body_size == sizeof(writer->body))
		writer->full = true;
	else
		writer->body[writer->body_size++] = value;
}

void kjvm_write_u16(struct kjvm_writer *writer, u16 value)
{
	kjvm_write_u8(writer, value >> 8);
	kjvm_write_u8(writer, value);
}

void kjvm_write_instruction(struct kjvm_writer *writer, u8 opcode, u16 operand)
{
	kjvm_write_u8(writer, opcode);
	kjvm_write_u16(writer, operand);
}

void kjvm_begin_method(struct kjvm_writer *writer, u16 access, u16 name, u16 descriptor)
{
	kjvm_write_u16(writer, access);
	kjvm_write_u16(writer, name);
	kjvm_write_u16(writer, descriptor);
	kjvm_write_u16(writer, 1);
	kjvm_write_u16(writer, kjvm_pool_utf8(writer, KJVM_NAME("Code")));
	for (u32 i = 0; i < CODE_HEADER_SIZE; i++)
		kjvm_write_u8(writer, 0);
	writer->code_start = writer->body_size;
}

void kjvm_end_method(struct kjvm_writer *writer, u16 max_stack, u16 max_locals)
{
	u8 *header = writer->body + writer->code_start - CODE_HEADER_SIZE;
	u32 code_length = writer->body_size - writer->code_start;

	kjvm_write_u16(writer, 0);	/* exception handlers */
	kjvm_write_u16(writer, 0);	/* attributes */

	/* Both lengths have four bytes, of which the upper two stay zero. */
	put_u16(header + 2, writer->body + writer->body_size - (header + 4));
	put_u16(header + 4, max_stack);
	put_u16(header + 6, max_locals);
	put_u16(header + 10, code_length);
}

struct kjvm_bytes kjvm_writer_finish(struct kjvm_writer *writer)
{
	put_u16(writer->pool, 0xcafe);
	put_u16(writer->pool + 2, 0xbabe);
	put_u16(writer->pool + 6, KJVM_CLASS_VERSION_OF(KJVM_OLDEST_JAVA));
	put_u16(writer->pool + 8, writer->nr_constants + 1);
	add_to_pool(writer, writer->body, writer->body_size);
	return (struct kjvm_bytes){ writer->full ? NULL : writer->pool,
				    HEADER_SIZE + writer->pool_size };
}
