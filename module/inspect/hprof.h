/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a heap dump in the format HPROF 1.0.2. The file is a header followed by records, and the
 * records for heap segments contain smaller records. Numbers are big-endian. An object's identifier
 * is its offset in the heap, and a class's is that of its mirror; strings and frames are numbered
 * in sequence. Identifiers have 8 bytes, because the tools that read a dump infer the size of an
 * object's header from that.
 */
#ifndef KJVM_INSPECT_HPROF_H
#define KJVM_INSPECT_HPROF_H

#include "inspect/items.h"
#include "lib/compat.h"
#include "lib/containers/arena.h"

#define HPROF_ID_SIZE		8
#define HPROF_OBJECT_TYPE	2	/* the primitive types are as in enum kjvm_type */
#define HPROF_NO_TRACE		1	/* the serial number of an empty stack */

enum hprof_tag {
	HPROF_STRING		= 0x01,
	HPROF_LOAD_CLASS	= 0x02,
	HPROF_FRAME		= 0x04,
	HPROF_TRACE		= 0x05,
	HPROF_SEGMENT		= 0x1c,
	HPROF_END		= 0x2c,
};

enum hprof_heap_tag {
	HPROF_ROOT_GLOBAL	= 0x01,
	HPROF_ROOT_LOCAL	= 0x02,
	HPROF_ROOT_FRAME	= 0x03,
	HPROF_ROOT_CLASS	= 0x05,
	HPROF_ROOT_MONITOR	= 0x07,
	HPROF_ROOT_THREAD	= 0x08,
	HPROF_CLASS		= 0x20,
	HPROF_INSTANCE		= 0x21,
	HPROF_OBJECT_ARRAY	= 0x22,
	HPROF_VALUE_ARRAY	= 0x23,
};

/* An instance field: where it is, and its size in the heap; 0 for a reference. */
struct hprof_field {
	u32 offset;
	u32 size;
};

/**
 * struct hprof_class - the plan for writing a class's instances
 * @next: the nearest superclass that has fields
 * @id: of the class
 * @first_name: the string identifier of its first field's name; the other fields' follow
 * @own_size: of its own fields in the dump
 * @size: of all fields in the dump
 * @nr_fields: of @fields
 * @fields: its own instance fields
 */
struct hprof_class {
	const struct hprof_class *next;
	u64 id, first_name;
	u32 own_size, size;
	u32 nr_fields;
	struct hprof_field fields[];
};

/**
 * struct hprof - a dump in progress
 * @report: the report that this dump is
 * @pipe: the report's pipe
 * @segment: where the length of the open segment goes, or NULL
 * @last_id: the identifier that was last given to a string or a frame
 * @mirror_names: the string identifier for the first field of java.lang.Class; the other
 *	fields' follow. These fields are dumped as if they were statics.
 * @constant_name: the string identifier under which resolved constants are dumped as statics
 * @classes: by class id; NULL for one that is left out
 * @arena: the memory of the plans in @classes
 */
struct hprof {
	struct kjvm_report *report;
	struct kjvm_pipe *pipe;
	u8 *segment;
	u64 last_id;
	u64 mirror_names, constant_name;
	struct hprof_class **classes;
	struct kjvm_arena arena;
};

static __always_inline void hprof_u8(struct hprof *dump, u8 value)
{
	*kjvm_pipe_claim(dump->pipe, sizeof(value)) = value;
}

static __always_inline void hprof_u16(struct hprof *dump, u16 value)
{
	put_unaligned_be16(value, kjvm_pipe_claim(dump->pipe, sizeof(value)));
}

static __always_inline void hprof_u32(struct hprof *dump, u32 value)
{
	put_unaligned_be32(value, kjvm_pipe_claim(dump->pipe, sizeof(value)));
}

static __always_inline void hprof_id(struct hprof *dump, u64 id)
{
	put_unaligned_be64(id, kjvm_pipe_claim(dump->pipe, HPROF_ID_SIZE));
}

static __always_inline void hprof_ref(struct hprof *dump, jref ref)
{
	hprof_id(dump, kjvm_offset_of(ref));
}

/*
 * Copies the value at @from to @to in HPROF's form, and returns the end of what it wrote. @size is
 * as in struct hprof_field.
 */
static __always_inline u8 *hprof_store(u8 *to, const void *from, u32 size)
{
	if (!size) {
		put_unaligned_be64(*(const u32 *)from, to);
		return to + HPROF_ID_SIZE;
	}
	if (size == 4)
		put_unaligned_be32(*(const u32 *)from, to);
	else if (size == 8)
		put_unaligned_be64(*(const u64 *)from, to);
	else if (size == 1)
		*to = *(const u8 *)from;
	else
		put_unaligned_be16(*(const u16 *)from, to);
	return to + size;
}

/* hprof.c */

/* Starts a record outside the heap, of which @size bytes are to follow. */
void kjvm_hprof_record(struct hprof *dump, enum hprof_tag tag, u32 size);

/* Writes a string, and returns its identifier. */
u64 kjvm_hprof_string(struct hprof *dump, struct kjvm_name text);

void kjvm_hprof_next_segment(struct hprof *dump, u32 size);

/* Starts a new segment unless the open one has room for @size bytes, which include the tag. */
static __always_inline void hprof_make_way(struct hprof *dump, u32 size)
{
	if (unlikely(!dump->segment || size > kjvm_pipe_room(dump->pipe)))
		kjvm_hprof_next_segment(dump, size);
}

/* The parts of a dump, in their order. Each returns what kjvm_pipe_poll() does. */
int kjvm_hprof_name_classes(struct hprof *dump);
int kjvm_hprof_write_stacks(struct hprof *dump);
int kjvm_hprof_write_classes(struct hprof *dump);
int kjvm_hprof_write_objects(struct hprof *dump);
int kjvm_hprof_write_roots(struct hprof *dump);

#endif
