// SPDX-License-Identifier: GPL-2.0
/*
 * The overall structure of a heap dump. A segment starts with its length, which is known only at
 * its end, and so must be filled in before the chunk goes to the reader. A segment is therefore
 * either as many records as fit in one chunk of the pipe, or a single large record.
 */
#include "inspect/hprof.h"

#include "runtime/objects/access.h"

#define MAGIC "JAVA PROFILE 1.0.2"

void kjvm_hprof_record(struct hprof *dump, enum hprof_tag tag, u32 size)
{
	hprof_u8(dump, tag);
	hprof_u32(dump, 0);	/* microseconds since the header's time */
	hprof_u32(dump, size);
}

u64 kjvm_hprof_string(struct hprof *dump, struct kjvm_name text)
{
	kjvm_hprof_record(dump, HPROF_STRING, HPROF_ID_SIZE + text.length);
	hprof_id(dump, ++dump->last_id);
	if (text.length)
		memcpy(kjvm_pipe_claim(dump->pipe, text.length), text.bytes, text.length);
	return dump->last_id;
}

static void close_segment(struct hprof *dump)
{
	if (dump->segment)
		put_unaligned_be32(dump->pipe->next - dump->segment - sizeof(u32), dump->segment);
	dump->segment = NULL;
}

void kjvm_hprof_next_segment(struct hprof *dump, u32 size)
{
	close_segment(dump);
	kjvm_pipe_flush(dump->pipe);
	kjvm_hprof_record(dump, HPROF_SEGMENT, size);
	if (size <= kjvm_pipe_room(dump->pipe))
		dump->segment = dump->pipe->next - sizeof(u32);
}

static int write_all(struct hprof *dump)
{
	int err;

	memcpy(kjvm_pipe_claim(dump->pipe, sizeof(MAGIC)), MAGIC, sizeof(MAGIC));
	hprof_u32(dump, HPROF_ID_SIZE);
	hprof_id(dump, ktime_get_real_ns() / NSEC_PER_MSEC);
	err = kjvm_hprof_name_classes(dump) ?: kjvm_hprof_write_stacks(dump) ?:
	      kjvm_hprof_write_classes(dump) ?: kjvm_hprof_write_objects(dump) ?:
	      kjvm_hprof_write_roots(dump);
	close_segment(dump);
	kjvm_hprof_record(dump, HPROF_END, 0);
	return err;
}

int kjvm_report_heap_dump(struct kjvm_report *report)
{
	struct hprof dump = { .report = report, .pipe = &report->pipe };
	int err;

	WRITE_ONCE(report->total, kjvm_heap_used(&report->self.vm->heap));
	dump.classes = kjvm_report_alloc(report, kjvm_objects(&report->self)->class_mask + 1,
					 sizeof(*dump.classes));
	if (!dump.classes)
		return -ENOMEM;
	kjvm_arena_init(&dump.arena, &report->account, KJVM_USE_SCRATCH);
	err = write_all(&dump);
	kjvm_arena_free(&dump.arena);
	kjvm_free(dump.classes);
	return err;
}
