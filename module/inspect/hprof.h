/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing HPROF 1.0.2: a header, then records, of which the heap's segments hold records in turn.
 * All is big-endian. An object's identifier is its offset in the heap, and a class's is that of
 * its mirror; strings and frames are numbered. Identifiers have 8 bytes, from which readers
 * tell the size of an object's header.
 */
#ifndef KJVM_INSPECT_HPROF_H
#define KJVM_INSPECT_HPROF_H

#include "inspect/items.h"
#include "lib/containers/arena.h"
#include "lib/unaligned.h"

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
 * struct hprof_class - what it takes to write a class's instances
 * @next: the nearest superclass that has fields
 * @id: of the class
 * @first_name: the string that names its first field; the others follow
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
 * @report: whose
 * @pipe: the report's
 * @segment: where the length of the open segment goes, or NULL
 * @last_id: of the strings and frames
 * @mirror_names: the string for the first field of a mirror, as a static; the others follow
 * @constant_name: the string for a resolved constant, as a static
 * @classes: by class id; NULL for one that is left out
 * @arena: holds those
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

/* Stores the value at @from, whose @size is as in struct hprof_field. Returns its end. */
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

/* Makes way for a record of the heap that has @size bytes, its tag included. */
static __always_inline void hprof_make_way(struct hprof *dump, u32 size)
{
	if (unlikely(!dump->segment || size > kjvm_pipe_room(dump->pipe)))
		kjvm_hprof_next_segment(dump, size);
}

/* The parts of a dump, in their order. Each returns as kjvm_pipe_break(). */
int kjvm_hprof_name_classes(struct hprof *dump);
int kjvm_hprof_write_stacks(struct hprof *dump);
int kjvm_hprof_write_classes(struct hprof *dump);
int kjvm_hprof_write_objects(struct hprof *dump);
int kjvm_hprof_write_roots(struct hprof *dump);

#endif
