/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of the verifier share. Private to this folder.
 *
 * scan.c checks the static constraints. Then either check.c (with stack maps) or infer.c
 * (by data flow) walks the code. Both call rules.c for the effect of each instruction. They
 * differ at a branch target: check.c compares the types with the frame that is declared
 * there, and infer.c merges them into the frame that it has so far.
 *
 * When a class cannot be loaded at once, the verifier is suspended in the middle of an
 * instruction, and its current frame is then useless. The walk is resumed from the last frame
 * that was saved. On reaching that instruction again it saves the frame there, so no code is
 * repeated more than once, however many classes a method needs.
 */
#ifndef KJVM_VERIFY_VERIFIER_H
#define KJVM_VERIFY_VERIFIER_H

#include "classfile/clauses.h"
#include "classfile/constants.h"
#include "classfile/flow.h"
#include "lib/containers/arena.h"
#include "lib/containers/table.h"
#include "verify/types.h"
#include "verify/verify.h"

/* A subroutine that has been entered and not left, and the locals written since. */
struct kjvm_activation {
	u32 entry;
	unsigned long *written;
};

/**
 * struct kjvm_vframe - the types before an instruction
 * @locals: those from @nr_locals on are not stored, and are VT_TOP
 * @stack: @depth slots
 * @activations: the subroutines that every path to here is in, the outermost first
 * @nr_locals: see @locals
 * @depth: see @stack
 * @nr_activations: see @activations
 * @this_uninitialized: some path to here has not yet called super() or this()
 *
 * On the stack, VT_HALF follows each long and double and nothing else. In the
 * locals, a long or a double counts only if VT_HALF follows it, so
 * overwriting either slot is enough to destroy it.
 */
struct kjvm_vframe {
	kjvm_vtype_t *locals;
	kjvm_vtype_t *stack;
	struct kjvm_activation *activations;
	u16 nr_locals;
	u16 depth;
	u16 nr_activations;
	bool this_uninitialized;
};

/* What is known of each bci. */
#define KJVM_MARK_INSTRUCTION	BIT(0)
#define KJVM_MARK_JOIN		BIT(1)	/* type inference keeps a frame here */
#define KJVM_MARK_CALLER	BIT(2)	/* a jsr that is listed among its subroutine's callers */
#define KJVM_MARK_TRY		BIT(3)	/* the range of an exception handler starts here */
#define KJVM_MARK_SUSPENDED	BIT(4)	/* type checking was suspended here */

struct kjvm_vhandler {
	kjvm_vtype_t caught;
	u32 epoch;		/* the method's @epoch when locals last flowed to it */
};

struct kjvm_verifier;
struct kjvm_vclass;
struct kjvm_subroutine;

/* The method being verified. All that it points to is in the verifier's @method_arena. */
struct kjvm_vmethod {
	const struct kjvm_method_info *info;
	const u8 *code;
	u32 bci;
	u32 nr_jsrs;
	u8 *marks;			/* by bci */
	struct kjvm_vframe **frames;	/* by bci: declared, or inferred so far */
	struct kjvm_vhandler *handlers;
	u32 nr_checked_handlers;	/* those whose class is known to be a Throwable */
	struct kjvm_clause_index clauses;
	struct kjvm_vframe frame;	/* the current one, with room for the maxima */
	u32 epoch;			/* changes whenever its locals do */
	u32 handlers_epoch;		/* its value when locals last flowed to the handlers */
	kjvm_vtype_t result;		/* VT_TOP for void */

	/* Called for each way to reach @target, with the types that the frame has then. */
	int (*flow)(struct kjvm_verifier *v, const struct kjvm_vframe *frame, u32 target);

	/* Where the walk is resumed. */
	struct {
		u32 bci, steps;
		struct kjvm_vframe frame;	/* this and @falls_in are for type checking only */
		bool falls_in;
	} checkpoint;

	/* Type inference only. */
	unsigned long *pending;		/* the frames that have changed since they were run */
	struct kjvm_subroutine **subroutines;	/* by the bci of the entry */

	u32 steps, next_tick;
	size_t memory;
};

#define KJVM_TYPE_TEXT_SIZE 128

struct kjvm_verifier {
	const struct kjvm_verify_request *request;
	const struct kjvm_verify_ops *ops;
	const struct kjvm_classfile *file;
	bool inferring;
	bool may_fail_over;		/* to inference, should type checking fail */
	bool suspended;			/* a class could not be loaded, and @method is unfinished */
	kjvm_vtype_t this_type;

	/* The classes met so far. */
	struct kjvm_arena class_arena;
	struct kjvm_table classes_by_name;
	struct kjvm_vclass **classes;	/* by number */
	u32 nr_classes, max_classes;

	struct kjvm_arena method_arena;
	struct kjvm_vmethod method;

	/* Buffers too large for the stack. */
	kjvm_vtype_t parameters[KJVM_MAX_ARG_SLOTS];
	char expected_text[KJVM_TYPE_TEXT_SIZE];
	char found_text[KJVM_TYPE_TEXT_SIZE];
};

/* verify.c: refusals and limits. */
__printf(2, 3) int kjvm_verify_fail(struct kjvm_verifier *v, const char *format, ...);
__printf(2, 3) int kjvm_verify_malformed(struct kjvm_verifier *v, const char *format, ...);
int kjvm_verify_tick(struct kjvm_verifier *v);

/* Zeroed memory that lasts for the method, or an ERR_PTR(). */
void *kjvm_verify_alloc(struct kjvm_verifier *v, size_t count, size_t size);

/* Work is counted in steps, against a limit. A step is about one slot compared or copied. */
#define KJVM_STEPS_PER_INSTRUCTION 16

static inline int kjvm_verify_spend(struct kjvm_verifier *v, u32 steps)
{
	v->method.steps += steps;
	return v->method.steps < v->method.next_tick ? 0 : kjvm_verify_tick(v);
}

/* types.c. The predicates return 1, 0 or a negative code. */
int kjvm_vtypes_init(struct kjvm_verifier *v);
void kjvm_vtypes_free(struct kjvm_verifier *v);
int kjvm_vtype_of_descriptor(struct kjvm_verifier *v, struct kjvm_name descriptor,
			     kjvm_vtype_t *type);
int kjvm_vtype_of_constant(struct kjvm_verifier *v, u32 index, kjvm_vtype_t *type);
int kjvm_vtype_load(struct kjvm_verifier *v, kjvm_vtype_t type, const void **class);
bool kjvm_vtype_is_named(struct kjvm_verifier *v, kjvm_vtype_t type, struct kjvm_name name);
int kjvm_vtype_is_assignable(struct kjvm_verifier *v, kjvm_vtype_t from, kjvm_vtype_t to);
int kjvm_vtype_merge(struct kjvm_verifier *v, kjvm_vtype_t old, kjvm_vtype_t new,
		     kjvm_vtype_t *merged);
const char *kjvm_vtype_text(struct kjvm_verifier *v, kjvm_vtype_t type, char *text);

/* frame.c: the current frame. */
int kjvm_vframe_alloc(struct kjvm_verifier *v, struct kjvm_vframe *frame);
void kjvm_vframe_copy(struct kjvm_vframe *to, const struct kjvm_vframe *from);
int kjvm_vframe_enter(struct kjvm_verifier *v);
int kjvm_vframe_load(struct kjvm_verifier *v, const struct kjvm_vframe *frame);
int kjvm_vframe_mismatch(struct kjvm_verifier *v, const char *expected, kjvm_vtype_t found);
int kjvm_vframe_expect(struct kjvm_verifier *v, kjvm_vtype_t found, kjvm_vtype_t expected);
int kjvm_vframe_push(struct kjvm_verifier *v, kjvm_vtype_t type);
int kjvm_vframe_pop_any(struct kjvm_verifier *v, kjvm_vtype_t *found);
int kjvm_vframe_pop(struct kjvm_verifier *v, kjvm_vtype_t expected);
void kjvm_vframe_set_slot(struct kjvm_verifier *v, u32 local, kjvm_vtype_t type);
void kjvm_vframe_store(struct kjvm_verifier *v, u32 local, kjvm_vtype_t type);
int kjvm_vframe_replace(struct kjvm_verifier *v, kjvm_vtype_t old, kjvm_vtype_t new);

static inline kjvm_vtype_t kjvm_vframe_local(const struct kjvm_vframe *frame, u32 local)
{
	return local < frame->nr_locals ? frame->locals[local] : VT_TOP;
}

/* scan.c */
int kjvm_verify_scan(struct kjvm_verifier *v);

static inline bool kjvm_is_instruction(const struct kjvm_vmethod *method, u32 bci)
{
	return bci < method->info->code_length && (method->marks[bci] & KJVM_MARK_INSTRUCTION);
}

static inline u32 kjvm_next_instruction(const struct kjvm_vmethod *method, u32 bci)
{
	return bci + kjvm_bytecode_length(method->code, method->info->code_length, bci);
}

/* rules.c and members.c: the instruction at the current bci. */
int kjvm_verify_handlers(struct kjvm_verifier *v);
int kjvm_verify_instruction(struct kjvm_verifier *v);
int kjvm_verify_field_access(struct kjvm_verifier *v, enum kjvm_bytecode opcode);
int kjvm_verify_invoke(struct kjvm_verifier *v, enum kjvm_bytecode opcode);

/* stackmap.c, check.c and infer.c. A walk is begun once, and continued until it is done. */
int kjvm_verify_read_stack_map(struct kjvm_verifier *v);
int kjvm_begin_checking(struct kjvm_verifier *v);
int kjvm_continue_checking(struct kjvm_verifier *v);
int kjvm_begin_inference(struct kjvm_verifier *v);
int kjvm_continue_inference(struct kjvm_verifier *v);

/* subroutines.c */
int kjvm_subroutines_init(struct kjvm_verifier *v);
int kjvm_activations_copy(struct kjvm_verifier *v, struct kjvm_vframe *to,
			  const struct kjvm_vframe *from);
int kjvm_activations_merge(struct kjvm_verifier *v, struct kjvm_vframe *to,
			   const struct kjvm_vframe *from);
int kjvm_verify_jsr(struct kjvm_verifier *v);
int kjvm_verify_ret(struct kjvm_verifier *v);

#endif
