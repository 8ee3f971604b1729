// SPDX-License-Identifier: GPL-2.0
/*
 * The format of frozen frames. A chunk's byte[] holds these parts, of which all but the first are
 * numbers of varying length:
 *
 *   - a struct header;
 *   - for each frame from the top: its class's id, its method's index, and its pc's index plus 1,
 *     or 0 in a native. A class id of 0 ends the list;
 *   - for each frame from the top: those of its slots that hold no reference;
 *   - for each lock record from the oldest: its frame and its flag.
 *
 * The Object[] holds the references of the slots and the lock records, in the same order. Each
 * frame of a class that can be unloaded adds that Class, which keeps its code alive.
 *
 * The heap must never hold a kernel address, and kjvm never trusts one from there. So frames are
 * described by numbers, and all of those are checked when they are read.
 */
#include "exec/continuation/frozen.h"

#include <linux/random.h>
#include <linux/sched.h>
#include <linux/siphash.h>

#include "exec/code/op_info.h"
#include "lib/compat.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/task.h"

/* Where a continuation's first frame is, in slots above the frame of the task that enters it. */
#define FIRST_FRAME (KJVM_TASK_SLOTS + KJVM_FRAME_SLOTS)

/* Long loops let the scheduler run after this many references or bytes. */
#define RESCHED_INTERVAL 4096

/**
 * struct header - the start of the byte[]
 * @nonce: differs for each freeze; see mask()
 * @top: where the top frame is, in slots above the entry's frame
 * @size: what a thaw needs
 */
struct header {
	u64 nonce;
	u32 top;
	struct kjvm_frozen_size size;
} __packed;

/* A number is one byte below TAG_16, or one of these tags followed by that many bits. */
enum { TAG_16 = 0xfd, TAG_32, TAG_64 };

/*
 * A place in a chunk's two arrays. It is valid until the next GC point. It can move past their
 * ends: writing there only counts, and reading there gives zeros.
 */
struct stream {
	struct kjvm_thread *thread;
	struct header header;
	jref bytes, refs;
	u32 at, nr_bytes;
	u32 ref_at, nr_refs;
};

static u32 length_if(const struct kjvm_thread *thread, jref array, enum kjvm_type type)
{
	if (!array || kjvm_class(thread, array) != thread->vm->arrays[type])
		return 0;
	return kjvm_length(thread, array);
}

static struct stream open_stream(struct kjvm_thread *thread, jref chunk)
{
	jref bytes = kjvm_get_ref(thread, chunk, StackChunk_frames);
	jref refs = kjvm_get_ref(thread, chunk, StackChunk_references);

	return (struct stream){
		.thread = thread,
		.bytes = bytes,
		.refs = refs,
		.at = sizeof(struct header),
		.nr_bytes = length_if(thread, bytes, KJVM_T_BYTE),
		.nr_refs = length_if(thread, refs, KJVM_T_REF),
	};
}

static bool is_within_arrays(const struct stream *stream)
{
	return stream->at <= stream->nr_bytes && stream->ref_at <= stream->nr_refs;
}

/* Returns the next @count bytes, or NULL if they are past the end. */
static u8 *next_bytes(struct stream *stream, u32 count)
{
	stream->at += count;
	if (stream->at % RESCHED_INTERVAL < count)
		cond_resched();
	if (stream->at > stream->nr_bytes)
		return NULL;
	return kjvm_at(stream->thread, stream->bytes, KJVM_ELEMENTS_OFFSET + stream->at - count);
}

/* Moves on by one reference, and returns false if that is past the end. */
static bool next_ref(struct stream *stream)
{
	if (++stream->ref_at % RESCHED_INTERVAL == 0)
		cond_resched();
	return stream->ref_at <= stream->nr_refs;
}

/*
 * A slot that its method has not yet written still holds what an earlier frame left there, which
 * may be a kernel address. That cannot be told from a long. So every value of more than 32 bits is
 * encrypted with this mask, and a heap dump gives no address away.
 */
static u64 mask(const struct stream *stream)
{
	return siphash_2u64(stream->header.nonce, stream->at, &stream->thread->vm->frames_key);
}

static void put_number(struct stream *stream, u64 value)
{
	u32 size = value < TAG_16 ? 0 : value <= U16_MAX ? 2 : value <= U32_MAX ? 4 : 8;
	u8 *at = next_bytes(stream, 1 + size);

	if (!at)
		return;
	*at++ = !size ? value : size == 2 ? TAG_16 : size == 4 ? TAG_32 : TAG_64;
	if (size == 2)
		put_unaligned_le16(value, at);
	else if (size == 4)
		put_unaligned_le32(value, at);
	else if (size == 8)
		put_unaligned_le64(value ^ mask(stream), at);
}

static u64 get_number(struct stream *stream)
{
	const u8 *at = next_bytes(stream, 1);
	u8 tag = at ? READ_ONCE(*at) : 0;

	if (tag < TAG_16)
		return tag;
	at = next_bytes(stream, 2 << (tag - TAG_16));
	if (!at)
		return 0;
	if (tag == TAG_64)
		return get_unaligned_le64(at) ^ mask(stream);
	return tag == TAG_16 ? get_unaligned_le16(at) : get_unaligned_le32(at);
}

static void put_ref(struct stream *stream, jref ref)
{
	if (next_ref(stream))
		kjvm_set_element(stream->thread, stream->refs, stream->ref_at - 1, ref);
}

static jref get_ref(struct stream *stream)
{
	if (!next_ref(stream))
		return KJVM_NULL;
	return kjvm_get_element(stream->thread, stream->refs, stream->ref_at - 1);
}

/* The slots that are in use: all that lie below the frame which this one has called. */
static u32 slots_in_use(const struct kjvm_code *code, const struct kjvm_walk *walk,
			const union kjvm_slot *callee)
{
	return callee ? callee - KJVM_FRAME_SLOTS - walk->fp : code->frame_slots;
}

static void put_places(struct stream *stream)
{
	const union kjvm_slot *entry = kjvm_continuation_entry(stream->thread);
	struct kjvm_walk walk;

	kjvm_for_each_frame_above(&walk, stream->thread, entry) {
		const struct kjvm_code *code = kjvm_code_at(walk.method, walk.pc);
		u32 end = walk.fp - entry + (code ? code->frame_slots : walk.method->arg_slots);

		put_number(stream, walk.method->class->id);
		put_number(stream, walk.method - walk.method->class->methods);
		put_number(stream, code ? walk.pc - code->insns + 1 : 0);
		stream->header.size.slots = max(stream->header.size.slots, end);
	}
	put_number(stream, 0);
}

static void put_slots(struct stream *stream)
{
	const union kjvm_slot *callee = NULL;
	struct kjvm_walk walk;

	kjvm_for_each_frame_above(&walk, stream->thread, kjvm_continuation_entry(stream->thread)) {
		const struct kjvm_code *code = kjvm_code_at(walk.method, walk.pc);

		if (walk.method->class->flags & KJVM_CLASS_UNLOADABLE)
			put_ref(stream, walk.method->class->mirror);
		for (u32 i = 0; code && i < slots_in_use(code, &walk, callee); i++) {
			if (kjvm_map_has(code, kjvm_position_in(code, walk.pc), i))
				put_ref(stream, walk.fp[i].ref);
			else
				put_number(stream, walk.fp[i].bits);
		}
		callee = walk.fp;
	}
}

static void put_locks(struct stream *stream)
{
	const struct kjvm_thread *thread = stream->thread;

	for (u32 i = thread->continuation.first_lock; i < thread->locks.count; i++) {
		const struct kjvm_lock_record *record = &thread->locks.records[i];

		put_ref(stream, record->object);
		put_number(stream, (record->frame - thread->continuation.entry) * 2 +
				   record->releases);
		stream->header.size.locks++;
	}
}

static struct stream write_frames(struct kjvm_thread *thread, jref chunk)
{
	struct stream stream = open_stream(thread, chunk);

	stream.header.nonce = get_random_u64();
	stream.header.top = thread->fp - kjvm_continuation_entry(thread);
	put_places(&stream);
	put_slots(&stream);
	put_locks(&stream);
	if (is_within_arrays(&stream))
		memcpy(kjvm_elements(thread, stream.bytes), &stream.header, sizeof(stream.header));
	thread->budget -= stream.at + stream.ref_at;
	return stream;
}

/* An array that a deeper stack has left is reused, unless it would waste much memory. */
static bool suits(u32 length, u32 needed)
{
	return needed <= length && length / 4 <= needed;
}

static int replace_array(struct kjvm_thread *thread, const jref *chunk, u32 field,
			 enum kjvm_type type, u32 length)
{
	return kjvm_store_new(thread, chunk, field,
			      kjvm_new_array(thread, thread->vm->arrays[type], length));
}

int kjvm_freeze(struct kjvm_thread *thread, const jref *chunk)
{
	const struct kjvm_known_offsets *offsets = &thread->vm->offsets;
	struct stream first = write_frames(thread, *chunk);
	bool bytes_suit = suits(first.nr_bytes, first.at);
	bool refs_suit = suits(first.nr_refs, first.ref_at);

	/* The next freeze's numbers may be a little longer, so leave some room for that. */
	if ((!bytes_suit && replace_array(thread, chunk, offsets->StackChunk_frames, KJVM_T_BYTE,
					  ALIGN(first.at, 16))) ||
	    (!refs_suit && replace_array(thread, chunk, offsets->StackChunk_references, KJVM_T_REF,
					 ALIGN(first.ref_at, 2)))) {
		kjvm_forget_frozen(thread, *chunk);
		return -KJVM_THROWN;
	}
	if (!bytes_suit || !refs_suit)
		write_frames(thread, *chunk);
	/* The library takes a chunk to be empty if this field is 0. */
	kjvm_set(thread, s32, *chunk, StackChunk_bottom, 1);
	return 0;
}

void kjvm_forget_frozen(struct kjvm_thread *thread, jref chunk)
{
	struct stream stream = open_stream(thread, chunk);

	kjvm_set(thread, s32, chunk, StackChunk_bottom, 0);
	while (stream.ref_at < stream.nr_refs)
		put_ref(&stream, KJVM_NULL);
}

static bool open_frozen(struct stream *stream, struct kjvm_thread *thread, jref chunk)
{
	if (!chunk || !kjvm_get(thread, s32, chunk, StackChunk_bottom))
		return false;
	*stream = open_stream(thread, chunk);
	if (!is_within_arrays(stream))
		return false;
	memcpy(&stream->header, kjvm_elements(thread, stream->bytes), sizeof(stream->header));
	return true;
}

static int throw_invalid(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_InternalError, "the continuation has no valid frames");
}

int kjvm_frozen_size(struct kjvm_thread *thread, jref chunk, struct kjvm_frozen_size *size)
{
	struct stream stream;

	if (!open_frozen(&stream, thread, chunk))
		return throw_invalid(thread);
	*size = stream.header.size;
	return 0;
}

/* Sets the method and the pc of @walk. Returns false at the list's end, or if they are invalid. */
static bool get_place(struct stream *stream, struct kjvm_walk *walk)
{
	u32 id = get_number(stream);
	struct kjvm_class *class = kjvm_class_with_id(kjvm_objects(stream->thread), id);
	struct kjvm_code *code;
	u64 index, pc;

	if (!class)
		return false;
	index = get_number(stream);
	pc = get_number(stream);
	if (index >= class->nr_methods)
		return false;
	walk->method = &class->methods[index];
	if (!pc) {
		walk->pc = READ_ONCE(walk->method->entry);
		return walk->method->native;
	}
	code = READ_ONCE(walk->method->code);
	if (!code || pc > code->nr_insns || !code->positions[pc - 1].starts_insn)
		return false;
	walk->pc = &code->insns[pc - 1];
	return true;
}

bool kjvm_next_frozen_frame(struct kjvm_thread *thread, jref chunk, u32 *cursor,
			    struct kjvm_walk *walk)
{
	struct stream stream;

	if (!open_frozen(&stream, thread, chunk))
		return false;
	stream.at = *cursor ?: stream.at;
	if (!get_place(&stream, walk))
		return false;
	*cursor = stream.at;
	return true;
}

static bool fits(const struct stream *stream, const struct kjvm_walk *walk, s64 offset)
{
	const struct kjvm_code *code = kjvm_code_at(walk->method, walk->pc);
	u32 slots = code ? code->frame_slots : walk->method->arg_slots;

	return offset >= (s64)FIRST_FRAME && offset + slots <= stream->header.size.slots;
}

/* Links the frames above the stack's top, and describes the top one in @top. */
static bool get_places(struct stream *stream, struct kjvm_walk *top)
{
	union kjvm_slot *entry = stream->thread->fp;
	struct kjvm_walk callee, caller;

	if (!get_place(stream, top) || !fits(stream, top, stream->header.top) ||
	    (kjvm_code_at(top->method, top->pc) && kjvm_own_op(top->pc) != OP_LOCK))
		return false;
	top->fp = entry + stream->header.top;
	for (callee = *top; get_place(stream, &caller); callee = caller) {
		if (!kjvm_code_at(caller.method, caller.pc) ||
		    !kjvm_op_has_call_layout(kjvm_own_op(caller.pc)) ||
		    !fits(stream, &caller, callee.fp - entry - caller.pc->c))
			return false;
		caller.fp = callee.fp - caller.pc->c;
		*kjvm_frame_of(callee.fp) =
			(struct kjvm_frame){ caller.fp, caller.pc, callee.method };
	}
	*kjvm_frame_of(callee.fp) = (struct kjvm_frame){
		entry, stream->thread->vm->client.interpreter.task_call, callee.method
	};
	return callee.fp == entry + FIRST_FRAME;
}

static void get_slots(struct stream *stream, struct kjvm_walk walk)
{
	const union kjvm_slot *callee = NULL;

	do {
		const struct kjvm_code *code = kjvm_code_at(walk.method, walk.pc);

		if (walk.method->class->flags & KJVM_CLASS_UNLOADABLE)
			next_ref(stream);
		if (!code)
			memset(walk.fp, 0, walk.method->arg_slots * sizeof(*walk.fp));
		for (u32 i = 0; code && i < slots_in_use(code, &walk, callee); i++) {
			if (kjvm_map_has(code, kjvm_position_in(code, walk.pc), i))
				walk.fp[i] = kjvm_ref_slot(get_ref(stream));
			else
				walk.fp[i].bits = get_number(stream);
		}
		callee = walk.fp;
	} while (kjvm_walk_next(&walk) && walk.fp > stream->thread->fp);
}

/* Writes the records past the end of the lock stack. */
static bool get_locks(struct stream *stream)
{
	const struct kjvm_lock_stack *locks = &stream->thread->locks;

	for (u32 i = 0; i < stream->header.size.locks; i++) {
		jref object = get_ref(stream);
		u64 place = get_number(stream);

		if (!object || place / 2 > stream->header.top)
			return false;
		locks->records[locks->count + i] = (struct kjvm_lock_record){
			object, stream->thread->continuation.entry + place / 2, place % 2
		};
	}
	return true;
}

int kjvm_thaw(struct kjvm_thread *thread, jref chunk)
{
	struct stream stream;
	struct kjvm_walk top;

	if (!open_frozen(&stream, thread, chunk) ||
	    !kjvm_stack_has_room(thread, stream.header.size.slots) ||
	    stream.header.size.locks > thread->locks.capacity - thread->locks.count ||
	    !get_places(&stream, &top))
		return throw_invalid(thread);
	get_slots(&stream, top);
	if (!get_locks(&stream) || !is_within_arrays(&stream))
		return throw_invalid(thread);
	kjvm_forget_frozen(thread, chunk);
	thread->fp = top.fp;
	thread->pc = top.pc;
	thread->locks.count += stream.header.size.locks;
	thread->budget -= stream.at + stream.ref_at;
	return 0;
}
