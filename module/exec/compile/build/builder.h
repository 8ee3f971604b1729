/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the front end share.
 *
 * The builder reads a method's instructions once, in order, and keeps the node that each slot
 * holds. A jump forward leaves an edge at its target, where the edges are merged. A call that is
 * inlined pushes an activation, and its returns are edges to the instruction after the call.
 *
 * A new object starts virtual: the state has its fields, and no code makes it. It is materialised
 * on the first path where it escapes.
 */
#ifndef KJVM_EXEC_COMPILE_BUILD_BUILDER_H
#define KJVM_EXEC_COMPILE_BUILD_BUILDER_H

#include "exec/compile/build/build.h"
#include "exec/compile/build/survey.h"

/* The frames of a unit take at most this much of the VM stack. */
#define KJVM_MAX_UNIT_SLOTS	400
#define KJVM_MAX_VIRTUAL_FIELDS	12
#define KJVM_MAX_ELIDED_LOCKS	4

/* A virtual object at one point. It never changes: a store makes a new one. */
struct kjvm_virtual {
	struct kjvm_node *node;
	const struct kjvm_insn *site;
	const struct kjvm_loop *loop;	/* the innermost one around @site, or NULL */
	const jref *box_cache;		/* if it comes from a valueOf() that has one */
	u32 nr_fields;
	const struct kjvm_field **fields;
	struct kjvm_node *values[KJVM_MAX_VIRTUAL_FIELDS];
};

/* The lock of a virtual object, which the frame at @base has entered. */
struct kjvm_elided_lock {
	struct kjvm_node *object;
	u32 base;
};

/**
 * struct kjvm_slot_state - what the interpreter would have at one point
 * @snapshot: An earlier state, or NULL. Nothing that Java could notice has happened since, so an
 *	exit may let the interpreter go on from there.
 * @fpu_open: an FPU section is known to be open
 * @objects: the virtual ones, by their nodes' codes
 * @nr_locks: of @locks
 * @locks: the oldest first
 * @nr_slots: up to the end of the top frame
 * @slots: of all frames, as on the VM stack; NULL where a slot is dead
 */
struct kjvm_slot_state {
	struct kjvm_snapshot *snapshot;
	bool fpu_open;
	const struct kjvm_virtual *objects[KJVM_MAX_REBUILT];
	u32 nr_locks;
	struct kjvm_elided_lock locks[KJVM_MAX_ELIDED_LOCKS];
	u32 nr_slots;
	struct kjvm_node *slots[];
};

/* A path that waits to be continued. Only that of a backward jump has its block placed. */
struct kjvm_edge {
	struct kjvm_edge *next;
	struct kjvm_ir_block *block;
	struct kjvm_slot_state *state;
	struct kjvm_method *callee;	/* if the path goes on with an inlined call */
	u32 target;			/* otherwise, the instruction to which it leads */
};

/**
 * struct kjvm_activation - a method, or a part of one, that is being read
 * @caller: the activation into which it is inlined, or NULL
 * @survey: of the method
 * @frame: its index in the graph's frames
 * @base: its first slot in the state
 * @depth: the number of its callers
 * @start: the index of its first instruction
 * @end: the index after its last
 * @at: that of the current one
 * @original: if this reads a part of a loop once more, the activation that has jumped there
 * @edges: for each instruction, those that lead to it
 * @detours: those from the current instruction that need an activation of their own
 * @done_here: the current instruction has been read
 * @may_hold_locks: beside the elided ones
 */
struct kjvm_activation {
	struct kjvm_activation *caller;
	const struct kjvm_survey *survey;
	u32 frame, base, depth;
	u32 start, end, at;
	struct kjvm_activation *original;
	struct kjvm_edge **edges, *detours;
	bool done_here, may_hold_locks;
};

/* A loop whose end has not been reached. */
struct kjvm_open_loop {
	struct kjvm_open_loop *outer;
	struct kjvm_loop *loop;
	struct kjvm_activation *activation;
	u32 start;
	struct kjvm_ir_block *before;
	struct kjvm_slot_state *entry, *header;	/* the second has phis where they differ */
	struct kjvm_edge *back;
};

struct kjvm_builder {
	struct kjvm_graph *g;
	struct kjvm_vm *vm;
	struct kjvm_plan *plan;
	struct kjvm_survey *surveys;
	struct kjvm_activation *top;
	struct kjvm_open_loop *open;
	struct kjvm_loop **loops_tail;
	struct kjvm_slot_state *state;
	bool reachable;			/* the graph's current block has not ended */
	bool must_restart;
	struct kjvm_node *heap_base;
};

static inline struct kjvm_insn *kjvm_insn_of(const struct kjvm_builder *b)
{
	return &b->top->survey->code->insns[b->top->at];
}

static inline u32 kjvm_current_bci(const struct kjvm_builder *b)
{
	return b->top->survey->code->positions[b->top->at].bci;
}

static inline u8 kjvm_current_bytecode(const struct kjvm_builder *b)
{
	return b->top->survey->method->info->code[kjvm_current_bci(b)];
}

static inline u32 kjvm_next_insn(const struct kjvm_builder *b)
{
	return b->top->at + kjvm_insn_units(kjvm_insn_of(b));
}

static inline struct kjvm_loop *kjvm_current_loop(const struct kjvm_builder *b)
{
	return b->open ? b->open->loop : NULL;
}

static inline bool kjvm_is_virtual(const struct kjvm_node *node)
{
	return node && node->op == IR_VIRTUAL;
}

/* state.c */

/* The value of a slot of the top frame. A virtual one is stale after any materialisation. */
struct kjvm_node *kjvm_peek_slot(struct kjvm_builder *b, u32 slot);

/* The same, but never virtual. */
struct kjvm_node *kjvm_use_slot(struct kjvm_builder *b, u32 slot);

/* Writes the result of the current instruction. */
void kjvm_set_result(struct kjvm_builder *b, struct kjvm_node *value);

/* Forgets the slots of the top frame that are not in @live. */
void kjvm_keep_only(struct kjvm_builder *b, const unsigned long *live);

/* Returns NULL if the graph has failed. */
struct kjvm_slot_state *kjvm_copy_state(struct kjvm_builder *b);

/* A snapshot for a check by the current instruction, which must not have changed the state yet. */
struct kjvm_snapshot *kjvm_snapshot(struct kjvm_builder *b);

/* The same, but at the current instruction itself. */
struct kjvm_snapshot *kjvm_exact_snapshot(struct kjvm_builder *b);

/* Something has happened that must not happen twice. */
static inline void kjvm_had_effect(struct kjvm_builder *b)
{
	b->state->snapshot = NULL;
}

/* Leaves the current instruction to the interpreter unless @condition holds. */
void kjvm_guard(struct kjvm_builder *b, struct kjvm_condition condition,
		enum kjvm_exit_reason reason);

/* Leaves it to the interpreter in any case. */
void kjvm_leave_unit(struct kjvm_builder *b, enum kjvm_exit_reason reason);

/* From here on, @value is known to be of @class and to have these KJVM_NODE_* flags. */
struct kjvm_node *kjvm_refine(struct kjvm_builder *b, struct kjvm_node *value,
			      const struct kjvm_class *class, u32 flags);
void kjvm_replace_in_state(struct kjvm_builder *b, struct kjvm_node *old, struct kjvm_node *new);

/* The unit must be dropped if @class is unloaded. */
void kjvm_depend_on(struct kjvm_builder *b, const struct kjvm_class *class);

/* flow.c */

/* Ends the current block, and returns the edge from which kjvm_resume() goes on, or NULL. */
struct kjvm_edge *kjvm_suspend(struct kjvm_builder *b);
void kjvm_resume(struct kjvm_builder *b, struct kjvm_edge *edge);

/* Goes on where @condition holds, and returns the edge for where it does not, or NULL. */
struct kjvm_edge *kjvm_fork(struct kjvm_builder *b, struct kjvm_condition condition);

/* These take the index of an instruction of the top activation. */
void kjvm_jump(struct kjvm_builder *b, u32 target);
void kjvm_jump_if(struct kjvm_builder *b, struct kjvm_condition condition, u32 target);

void kjvm_build_switch(struct kjvm_builder *b);

/* merge.c */

/* Merges the edges to the current instruction, and opens or closes the loops there. */
void kjvm_arrive(struct kjvm_builder *b);

/* Ends the current block by a jump to the start of the open loop at @start. */
void kjvm_jump_back(struct kjvm_builder *b, u32 start);

/* escape.c */

/* Returns a virtual object, or NULL if the object has to be made at once. */
struct kjvm_node *kjvm_new_virtual(struct kjvm_builder *b, const struct kjvm_class *class);

/*
 * Gives a virtual box as the result of a call of @method, if that is a valueOf() which allows it.
 */
bool kjvm_try_virtual_box(struct kjvm_builder *b, const struct kjvm_method *method);

/* It matters which object @value is, and that is not known of a virtual box. */
void kjvm_needs_identity(struct kjvm_builder *b, const struct kjvm_node *value);

/* Learning something spoils the graph. Building goes on, but only to learn more. */
void kjvm_learn(struct kjvm_builder *b, const struct kjvm_insn *site, enum kjvm_lesson lesson);
enum kjvm_lesson kjvm_lesson_on(const struct kjvm_builder *b, const struct kjvm_insn *site);

/* A bit for each virtual object that the slots or the locks lead to. */
u32 kjvm_reachable_objects(const struct kjvm_slot_state *state);

/* Returns @value itself unless it is virtual. */
struct kjvm_node *kjvm_materialize(struct kjvm_builder *b, struct kjvm_node *value);

/*
 * Materialises all objects, for a real call whose arguments are real already. Returns the state to
 * go on with if the call returns, or NULL if that is the current one.
 */
struct kjvm_slot_state *kjvm_materialize_for_call(struct kjvm_builder *b,
						  const unsigned long *live);

/* The index of the field at @offset in @object, or -1. */
int kjvm_virtual_field(const struct kjvm_virtual *object, u32 offset);
void kjvm_set_virtual_field(struct kjvm_builder *b, u32 object, u32 field, struct kjvm_node *value);

/* locks.c */

void kjvm_build_lock_op(struct kjvm_builder *b, enum kjvm_op op);
bool kjvm_have_same_locks(const struct kjvm_slot_state *a, const struct kjvm_slot_state *b);

/* Learns that the objects which @state has locked escape. */
void kjvm_give_up_elided_locks(struct kjvm_builder *b, struct kjvm_slot_state *state);

/* handles.c */

void kjvm_take_sample(struct kjvm_builder *b, struct kjvm_node *load, const u32 *address);
void kjvm_sample_field(struct kjvm_builder *b, struct kjvm_node *load, struct kjvm_node *object,
		       const struct kjvm_field *field);
void kjvm_sample_element(struct kjvm_builder *b, struct kjvm_node *load, struct kjvm_node *array,
			 struct kjvm_node *index);

/* @value is a reference. Returns NULL if it has no sample. */
const struct kjvm_class *kjvm_sampled_class(struct kjvm_builder *b, struct kjvm_node *value);

/* Makes the current CALL_LINKER a direct call. Returns false if its target cannot be guessed. */
bool kjvm_call_handle(struct kjvm_builder *b);

/* heap.c */

/* The address of the heap's byte at @offset, as the cage confines it. */
struct kjvm_node *kjvm_heap_address(struct kjvm_builder *b, struct kjvm_node *offset);
struct kjvm_node *kjvm_class_address(struct kjvm_builder *b, struct kjvm_node *id);
struct kjvm_node *kjvm_load_heap(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
				 u32 size, enum kjvm_memory_kind memory);
struct kjvm_node *kjvm_store_heap(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
				  u32 size, enum kjvm_memory_kind memory, struct kjvm_node *value);

/* A store of a reference, with the barriers of the VM's collector. */
void kjvm_store_reference(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
			  enum kjvm_memory_kind memory, struct kjvm_node *value);
void kjvm_store_static_reference(struct kjvm_builder *b, jref *cell, enum kjvm_memory_kind memory,
				 struct kjvm_node *value);

enum kjvm_memory_kind kjvm_memory_of(const struct kjvm_builder *b, const struct kjvm_field *field);

/* @length is NULL for an instance. The caller calls kjvm_order_stores() when it is filled in. */
struct kjvm_node *kjvm_allocate(struct kjvm_builder *b, const struct kjvm_class *class,
				struct kjvm_node *length);

/* Keeps earlier loads and stores before later stores, where the processor does not. */
void kjvm_order_stores(struct kjvm_builder *b);

/* types.c */

void kjvm_check_not_null(struct kjvm_builder *b, u32 slot);
struct kjvm_node *kjvm_class_id(struct kjvm_builder *b, struct kjvm_node *object);

/* The class that @value has unless it is null, or NULL if that is not known. */
const struct kjvm_class *kjvm_exact_class(const struct kjvm_node *value);

/* Whether the object in @slot, which is not null, is of exactly @class. */
struct kjvm_condition kjvm_has_class(struct kjvm_builder *b, u32 slot,
				     const struct kjvm_class *class);

/* Checks that the object in @slot is not null and of exactly @class, as a guess. */
void kjvm_guess_class(struct kjvm_builder *b, u32 slot, const struct kjvm_class *class);

/* Checks that the value in @slot is null or an instance of @class. */
void kjvm_check_cast(struct kjvm_builder *b, u32 slot, const struct kjvm_class *class);
void kjvm_check_element(struct kjvm_builder *b, struct kjvm_node *array, struct kjvm_node *value);
void kjvm_build_type_op(struct kjvm_builder *b, enum kjvm_op op);
void kjvm_build_site(struct kjvm_builder *b);

/* arithmetic.c */

/* Returns false if @op is neither a computation nor a branch. */
bool kjvm_build_arithmetic(struct kjvm_builder *b, enum kjvm_op op);
void kjvm_need_fpu(struct kjvm_builder *b);
struct kjvm_node *kjvm_absolute(struct kjvm_graph *g, bool wide, struct kjvm_node *x);

/* Gives -1, 0 or 1, as @x is less than, equal to or greater than @y. */
struct kjvm_node *kjvm_three_way(struct kjvm_graph *g, bool wide, struct kjvm_node *x,
				 struct kjvm_node *y);

/* access.c */

/* Returns false if @op is no access to a field, a static or an array. */
bool kjvm_build_access(struct kjvm_builder *b, enum kjvm_op op);

/* The object is in slot @holder, and has been checked. */
struct kjvm_node *kjvm_get_field(struct kjvm_builder *b, u32 holder,
				 const struct kjvm_field *field);
void kjvm_put_field(struct kjvm_builder *b, u32 holder, const struct kjvm_field *field, u32 slot);

/* The second checks the array in @slot for null. */
struct kjvm_node *kjvm_length_of(struct kjvm_builder *b, struct kjvm_node *array);
struct kjvm_node *kjvm_checked_length(struct kjvm_builder *b, u32 slot);

/* An element is at the sum of these two, as an offset in the heap. */
struct kjvm_element {
	struct kjvm_node *base;
	u32 offset;
};

/* Checks the array in @slot, and the index. */
struct kjvm_element kjvm_element(struct kjvm_builder *b, u32 slot, struct kjvm_node *index,
				 u32 shift);

/* Keeps later accesses after @load, and returns that. */
struct kjvm_node *kjvm_acquire(struct kjvm_builder *b, struct kjvm_node *load);

/* frameless.c */

void kjvm_build_frameless(struct kjvm_builder *b, enum kjvm_op op);

/* The method that the bytecode of the current call names, or NULL. */
struct kjvm_method *kjvm_named_method(const struct kjvm_builder *b);

/* calls.c */

void kjvm_build_call(struct kjvm_builder *b, enum kjvm_op op);

/* The current instruction calls @method. Its receiver has been checked. */
void kjvm_call_known(struct kjvm_builder *b, struct kjvm_method *method);

/* build.c */

/* Puts the current instruction's inlined call of @method aside. */
void kjvm_inline_later(struct kjvm_builder *b, struct kjvm_method *method);

/* Calls a routine that works on the top frame, and that has had no effect if it fails. */
void kjvm_call_on_frame(struct kjvm_builder *b, enum kjvm_routine routine, u32 flags,
			struct kjvm_node *argument);

/* The unit uses the VM stack up to this slot of the top frame. */
void kjvm_use_stack(struct kjvm_builder *b, u32 slots);

#endif
