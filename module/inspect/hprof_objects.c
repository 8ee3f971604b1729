// SPDX-License-Identifier: GPL-2.0
/* The objects of a heap dump. Dead objects are included, so references are never followed. */
#include "gc/objects.h"
#include "gc/walk.h"
#include "inspect/hprof.h"
#include "runtime/objects/access.h"

/* An object's record starts with a tag, its identifier and the serial number of a stack trace. */
#define HEAD_SIZE		(1 + HPROF_ID_SIZE + sizeof(u32))
#define INSTANCE_HEAD_SIZE	(HEAD_SIZE + HPROF_ID_SIZE + sizeof(u32))
#define OBJECT_ARRAY_HEAD_SIZE	(HEAD_SIZE + sizeof(u32) + HPROF_ID_SIZE)
#define VALUE_ARRAY_HEAD_SIZE	(HEAD_SIZE + sizeof(u32) + 1)

/* An array's elements are written this many at a time. */
#define PIECE			SZ_8K

/* The fields that one class declares always fit in one chunk. */
static_assert(U16_MAX * HPROF_ID_SIZE < KJVM_PIPE_CHUNK_SIZE);

/* Starts a record of @head_size and @body_size bytes. Returns where the rest of its head goes. */
static __always_inline u8 *begin(struct hprof *dump, enum hprof_heap_tag tag, u32 at,
				 u32 head_size, u32 body_size)
{
	u8 *head;

	hprof_make_way(dump, head_size + body_size);
	head = kjvm_pipe_claim(dump->pipe, head_size);
	head[0] = tag;
	put_unaligned_be64(at, head + 1);
	put_unaligned_be32(HPROF_NO_TRACE, head + 1 + HPROF_ID_SIZE);
	return head + HEAD_SIZE;
}

static __always_inline void write_instance(struct hprof *dump, u32 at, const u8 *object,
					   const struct hprof_class *plan)
{
	u8 *to = begin(dump, HPROF_INSTANCE, at, INSTANCE_HEAD_SIZE, plan->size);

	put_unaligned_be64(plan->id, to);
	put_unaligned_be32(plan->size, to + HPROF_ID_SIZE);
	do {
		const struct hprof_field *field = plan->fields, *end = field + plan->nr_fields;

		to = kjvm_pipe_claim(dump->pipe, plan->own_size);
		for (; field < end; field++)
			to = hprof_store(to, object + field->offset, field->size);
	} while ((plan = plan->next));
}

/* @size is as in struct hprof_field. Callers pass a constant, to get a loop for each size. */
static __always_inline void write_piece(struct hprof *dump, const u8 *from, u32 count, u32 size)
{
	u8 *to = kjvm_pipe_claim(dump->pipe, count * (size ?: HPROF_ID_SIZE));

	if (size == 1) {
		memcpy(to, from, count);
		return;
	}
	for (; count; count--, from += size ?: sizeof(jref))
		to = hprof_store(to, from, size);
}

static int write_elements(struct hprof *dump, const struct kjvm_class *class, const u8 *from,
			  u32 length)
{
	for (;; from += PIECE << class->element_shift, length -= PIECE) {
		u32 count = min_t(u32, length, PIECE);
		int err;

		if (class->kind == KJVM_KIND_REF_ARRAY)
			write_piece(dump, from, count, 0);
		else if (class->element_shift == 0)
			write_piece(dump, from, count, 1);
		else if (class->element_shift == 1)
			write_piece(dump, from, count, 2);
		else if (class->element_shift == 2)
			write_piece(dump, from, count, 4);
		else
			write_piece(dump, from, count, 8);
		if (length <= PIECE)
			return 0;
		err = kjvm_pipe_poll(dump->pipe);
		if (err)
			return err;
	}
}

static int write_array(struct hprof *dump, u32 at, const struct kjvm_object *array,
		       const struct kjvm_class *class)
{
	u32 length = array->length;
	u8 *to;

	if (class->kind == KJVM_KIND_REF_ARRAY) {
		/* A segment holds less than 4 GiB, so the very longest arrays are cut. */
		length = min_t(u32, length, (U32_MAX - OBJECT_ARRAY_HEAD_SIZE) / HPROF_ID_SIZE);
		to = begin(dump, HPROF_OBJECT_ARRAY, at, OBJECT_ARRAY_HEAD_SIZE,
			   length * HPROF_ID_SIZE);
		put_unaligned_be64(kjvm_offset_of(class->mirror), to + sizeof(u32));
	} else {
		to = begin(dump, HPROF_VALUE_ARRAY, at, VALUE_ARRAY_HEAD_SIZE,
			   length << class->element_shift);
		to[sizeof(u32)] = class->type;
	}
	put_unaligned_be32(length, to);
	return write_elements(dump, class, array->elements, length);
}

/* Is the object at @at a mirror that has already been written as a class record? */
static bool is_class(const struct hprof *dump, u32 at)
{
	const struct kjvm_class *class = kjvm_class_behind(&dump->report->self, kjvm_ref_at(at));

	return class && dump->classes[class->id];
}

/* kjvm_pipe_flush() reschedules after each chunk, so this only needs to check for an error. */
static int write_run(void *data, u32 start, u32 end)
{
	struct hprof *dump = data;
	struct kjvm_report *report = dump->report;
	const struct kjvm_objects objects = *kjvm_objects(&report->self);
	const struct kjvm_class *mirrors = report->self.vm->known[KJVM_Class];
	u32 before = report->done - start;
	int err = 0;

	for (u32 at = start; at < end && !err; err = err ?: dump->pipe->error) {
		const struct kjvm_object *object = kjvm_object_at(&objects, at);
		const struct kjvm_class *class = objects.classes[object->class_id];
		const struct hprof_class *plan = dump->classes[object->class_id];

		if (unlikely(!plan || (class == mirrors && is_class(dump, at))))
			err = kjvm_report_work(report, 1);
		else if (kjvm_is_array(class))
			err = write_array(dump, at, object, class);
		else
			write_instance(dump, at, (const u8 *)object, plan);
		at += kjvm_object_size(class, object);
		WRITE_ONCE(report->done, before + at);
	}
	return err;
}

int kjvm_hprof_write_objects(struct hprof *dump)
{
	return kjvm_heap_walk(&dump->report->self.vm->heap, write_run, dump);
}
