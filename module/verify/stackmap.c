// SPDX-License-Identifier: GPL-2.0
/* Expands a StackMapTable (JVMS 4.7.4) into a frame for each bci that it describes. */
#include <linux/err.h>

#include "verify/verifier.h"

/* The first frame type of each form. */
enum {
	FRAME_SAME = 0,
	FRAME_ONE_ITEM = 64,
	FRAME_RESERVED = 128,
	FRAME_ONE_ITEM_EXTENDED = 247,
	FRAME_CHOP = 248,
	FRAME_SAME_EXTENDED = 251,
	FRAME_APPEND = 252,
	FRAME_FULL = 255,
};

enum {
	ITEM_TOP,
	ITEM_INTEGER,
	ITEM_FLOAT,
	ITEM_DOUBLE,
	ITEM_LONG,
	ITEM_NULL,
	ITEM_UNINITIALIZED_THIS,
	ITEM_OBJECT,
	ITEM_UNINITIALIZED,
};

struct reader {
	struct kjvm_verifier *v;
	const u8 *at, *end;
	struct kjvm_vframe frame;	/* the last one read, with room for the maxima */
	kjvm_vtype_t *saved_locals;	/* a copy of its locals that frames can share, or NULL */
};

static int malformed(struct reader *reader, const char *problem)
{
	return kjvm_verify_malformed(reader->v, "the StackMapTable %s", problem);
}

/*
 * In a version 50 class, a wrong table makes the verifier fall back to type inference. As
 * on HotSpot, a table that cannot even be decoded does not.
 */
static int unreadable(struct reader *reader, const char *problem)
{
	reader->v->may_fail_over = false;
	return malformed(reader, problem);
}

/* A number of one or two bytes, or a negative code. */
static int read_number(struct reader *reader, int size)
{
	if (reader->end - reader->at < size)
		return unreadable(reader, "is truncated");
	reader->at += size;
	return size == 1 ? reader->at[-1] : kjvm_u16_at(reader->at - 2);
}

static int read_type(struct reader *reader, kjvm_vtype_t *type)
{
	static const u8 plain[ITEM_OBJECT] = {
		VT_TOP, VT_INT, VT_FLOAT, VT_DOUBLE, VT_LONG, VT_NULL, VT_UNINITIALIZED_THIS,
	};
	struct kjvm_verifier *v = reader->v;
	int item = read_number(reader, 1), operand;

	if (item < 0)
		return item;
	if (item > ITEM_UNINITIALIZED)
		return unreadable(reader, "has an unknown type");
	if (item < ITEM_OBJECT) {
		*type = plain[item];
		return 0;
	}
	operand = read_number(reader, 2);
	if (operand < 0)
		return operand;
	if (item == ITEM_OBJECT) {
		if (kjvm_constant_tag(v->file, operand) != CONSTANT_Class)
			return unreadable(reader, "has a class that is not a Class constant");
		return kjvm_vtype_of_constant(v, operand, type);
	}
	if (!kjvm_is_instruction(&v->method, operand) || v->method.code[operand] != BC_new)
		return malformed(reader, "has an uninitialized object that no \"new\" made");
	*type = VT_MAKE(VT_UNINITIALIZED, operand);
	return 0;
}

/* Appends @count types to @slots. If @count is negative, the table gives the count first. */
static int read_types(struct reader *reader, int count, kjvm_vtype_t *slots, u16 *used, u32 limit)
{
	if (count < 0)
		count = read_number(reader, 2);
	for (; count > 0; count--) {
		kjvm_vtype_t type = VT_TOP;
		int err = read_type(reader, &type);

		if (err)
			return err;
		if (*used + vt_slots(type) > limit)
			return malformed(reader, "has a frame beyond max_locals or max_stack");
		slots[(*used)++] = type;
		if (vt_slots(type) == 2)
			slots[(*used)++] = VT_HALF;
	}
	return count;
}

static int read_locals(struct reader *reader, int count)
{
	reader->saved_locals = NULL;
	return read_types(reader, count, reader->frame.locals, &reader->frame.nr_locals,
			  reader->v->method.info->max_locals);
}

static int read_stack(struct reader *reader, int count)
{
	return read_types(reader, count, reader->frame.stack, &reader->frame.depth,
			  reader->v->method.info->max_stack);
}

static int chop_locals(struct reader *reader, u32 count)
{
	struct kjvm_vframe *frame = &reader->frame;

	while (count--) {
		if (!frame->nr_locals)
			return malformed(reader, "chops more locals than there are");
		frame->nr_locals -= frame->locals[frame->nr_locals - 1] == VT_HALF ? 2 : 1;
	}
	return 0;
}

static int read_frame(struct reader *reader, u32 type)
{
	reader->frame.depth = 0;
	if (type < FRAME_ONE_ITEM)
		return 0;
	if (type < FRAME_CHOP)
		return read_stack(reader, 1);
	if (type < FRAME_APPEND)
		return chop_locals(reader, FRAME_SAME_EXTENDED - type);
	if (type < FRAME_FULL)
		return read_locals(reader, type - FRAME_SAME_EXTENDED);
	reader->frame.nr_locals = 0;
	return read_locals(reader, -1) ?: read_stack(reader, -1);
}

static bool has_uninitialized_this(const kjvm_vtype_t *slots, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		if (slots[i] == VT_UNINITIALIZED_THIS)
			return true;
	}
	return false;
}

static int save_frame(struct reader *reader, struct kjvm_vframe **result)
{
	const struct kjvm_vframe *frame = &reader->frame;
	u32 nr_unsaved = reader->saved_locals ? 0 : frame->nr_locals;
	struct kjvm_vframe *saved;

	saved = kjvm_verify_alloc(reader->v, 1, sizeof(*saved) +
				  (frame->depth + nr_unsaved) * sizeof(kjvm_vtype_t));
	if (IS_ERR(saved))
		return PTR_ERR(saved);
	*saved = *frame;
	saved->stack = memcpy(saved + 1, frame->stack, frame->depth * sizeof(kjvm_vtype_t));
	if (!reader->saved_locals)
		reader->saved_locals = memcpy(saved->stack + frame->depth, frame->locals,
					      nr_unsaved * sizeof(kjvm_vtype_t));
	saved->locals = reader->saved_locals;
	saved->this_uninitialized = has_uninitialized_this(saved->locals, saved->nr_locals) ||
				    has_uninitialized_this(saved->stack, saved->depth);
	*result = saved;
	return kjvm_verify_spend(reader->v, KJVM_STEPS_PER_INSTRUCTION + frame->nr_locals +
					    frame->depth);
}

/* Reads the next entry, and advances @bci to the place that it describes. @bci starts at -1. */
static int read_entry(struct reader *reader, int *bci)
{
	struct kjvm_vmethod *method = &reader->v->method;
	int type = read_number(reader, 1), delta, err;

	if (type < 0)
		return type;
	if (type >= FRAME_RESERVED && type < FRAME_ONE_ITEM_EXTENDED)
		return unreadable(reader, "has a reserved frame type");
	delta = type < FRAME_RESERVED ? type % FRAME_ONE_ITEM : read_number(reader, 2);
	if (delta < 0)
		return delta;
	*bci += delta + 1;
	method->bci = *bci;

	err = read_frame(reader, type);
	if (err)
		return err;
	if (!kjvm_is_instruction(method, *bci))
		return kjvm_verify_fail(reader->v, "a stack map frame where no instruction starts");
	return save_frame(reader, &method->frames[*bci]);
}

/* The current frame must be the one on entry to the method. */
int kjvm_verify_read_stack_map(struct kjvm_verifier *v)
{
	const struct kjvm_method_info *info = v->method.info;
	struct kjvm_bytes table = kjvm_attribute_find(v->file, info->code_attributes,
						      KJVM_ATTR_STACK_MAP_TABLE);
	struct reader reader = { .v = v, .at = table.data };
	int count, bci = -1, err;

	if (!table.length)
		return 0;
	reader.end = table.data + table.length;
	err = kjvm_vframe_alloc(v, &reader.frame);
	if (err)
		return err;
	kjvm_vframe_copy(&reader.frame, &v->method.frame);

	count = read_number(&reader, 2);
	if (count < 0)
		return count;
	while (count-- && !err)
		err = read_entry(&reader, &bci);
	if (!err && reader.at != reader.end)
		return unreadable(&reader, "has bytes left over");
	return err;
}
