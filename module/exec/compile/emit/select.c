// SPDX-License-Identifier: GPL-2.0
/* The instructions for each kind of node. */
#include <linux/bitops.h>
#include <linux/log2.h>

#include "exec/compile/emit/emitter.h"
#include "gc/barrier.h"

#define MAX_ARGUMENTS 5

static bool is_immediate(const struct kjvm_node *node, bool wide)
{
	return kjvm_is_const(node) && (!wide || node->constant == (s32)node->constant);
}

/* Keeps the inputs that are in registers from being evicted for each other. */
static void pin_inputs(struct kjvm_backend *e, const struct kjvm_node *node)
{
	for (u32 i = 0; i < node->nr_inputs; i++)
		e->pinned |= BIT(kjvm_register_of(&e->registers, node->in[i]));
}

static bool is_free_after(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	return kjvm_register_of(&e->registers, node) != NO_REGISTER &&
	       !kjvm_is_needed_later(e, node);
}

static void emit_alu(struct kjvm_backend *e, struct kjvm_node *node)
{
	u8 code = (node->wide ? BPF_ALU64 : BPF_ALU) | node->code;
	struct kjvm_node *x = node->in[0], *y = node->in[node->nr_inputs - 1];
	u32 r, source;

	if (kjvm_is_commutative(node->code) && !kjvm_is_const(y) && !is_free_after(e, x) &&
	    (is_free_after(e, y) || kjvm_register_of(&e->registers, y) == NO_REGISTER))
		swap(x, y);
	if (node->code == BPF_MOV) {
		source = kjvm_use_register(e, x);
		r = is_free_after(e, x) ? source : kjvm_new_register(e, node);
		kjvm_asm(e, code | BPF_X, r, source, 0, 0);
	} else if (node->code == BPF_END) {
		r = kjvm_register_like(e, node, x, node->wide);
		kjvm_asm(e, BPF_ALU | BPF_END | BPF_TO_BE, r, 0, 0, node->wide ? 64 : 32);
	} else if (is_immediate(y, node->wide) && y->constant) {
		r = kjvm_register_like(e, node, x, node->wide);
		/* Numbering values may have put in a constant that no folding has seen. */
		kjvm_asm(e, code | BPF_K, r, 0, 0, !kjvm_is_shift(node->code) ? y->constant :
						   y->constant & (node->wide ? 63 : 31));
	} else {
		source = kjvm_use_register(e, y);
		r = kjvm_register_like(e, node, x, node->wide);
		kjvm_asm(e, code | BPF_X, r, source, 0, 0);
	}
	kjvm_define(e, node, r);
}

/* A conditional jump, with its operands in their registers. */
struct test {
	u8 class, code, x, y;
	s32 immediate;
};

static struct test prepare_test(struct kjvm_backend *e, const struct kjvm_node *node)
{
	struct test test = { node->wide ? BPF_JMP : BPF_JMP32, node->code };

	test.x = kjvm_use_register(e, node->in[0]);
	if (is_immediate(node->in[1], node->wide)) {
		test.immediate = node->in[1]->constant;
	} else {
		test.y = kjvm_use_register(e, node->in[1]);
		test.class |= BPF_X;
	}
	return test;
}

static void jump_if(struct kjvm_backend *e, struct test test, bool outcome, struct kjvm_asm *label)
{
	u8 code = outcome ? test.code : kjvm_negated(test.code);
	struct kjvm_asm *past = code == KJVM_JCLEAR ? kjvm_new_label(e) : NULL;

	code = test.class | (past ? BPF_JSET : code);
	kjvm_asm(e, code, test.x, test.y, 0, test.immediate)->target = past ?: label;
	if (past) {
		kjvm_goto(e, label);
		kjvm_place_label(e, past);
	}
}

static void emit_select(struct kjvm_backend *e, struct kjvm_node *node)
{
	struct test test = prepare_test(e, node);
	struct kjvm_asm *done = kjvm_new_label(e);
	bool keeps_then = is_free_after(e, node->in[2]);
	struct kjvm_node *kept = node->in[keeps_then ? 2 : 3];
	u32 r = kjvm_register_like(e, node, kept, true);

	jump_if(e, test, keeps_then, done);
	kjvm_fetch_value(e, r, node->in[keeps_then ? 3 : 2]);
	kjvm_place_label(e, done);
	kjvm_define(e, node, r);
}

/* These sequences are the only ones by which exec/bpf/checker.h lets a number become an address. */
static void emit_index(struct kjvm_backend *e, struct kjvm_node *node)
{
	u32 mask = node->code == KJVM_INDEX_CLASSES ? e->g->class_mask : e->g->mask;
	u32 table = kjvm_use_register(e, node->in[1]);
	u32 r = kjvm_register_like(e, node, node->in[0], false);

	if (mask == U32_MAX)
		kjvm_asm(e, BPF_ALU | BPF_MOV | BPF_X, r, r, 0, 0);
	else
		kjvm_asm(e, BPF_ALU | BPF_AND | BPF_K, r, 0, 0, mask);
	if (node->code == KJVM_INDEX_CARDS)
		kjvm_asm(e, BPF_ALU64 | BPF_RSH | BPF_K, r, 0, 0, KJVM_CARD_SHIFT);
	if (node->code == KJVM_INDEX_CLASSES) {
		kjvm_asm(e, BPF_ALU64 | BPF_LSH | BPF_K, r, 0, 0, ilog2(sizeof(void *)));
		e->uses_classes = true;
	}
	kjvm_asm(e, BPF_ALU64 | BPF_ADD | BPF_X, r, table, 0, 0);
	kjvm_define(e, node, r);
}

static void allow_cell(struct kjvm_backend *e, const struct kjvm_node *access)
{
	const struct kjvm_heap *heap = &e->g->vm->heap;
	const void *address = (void *)access->in[0]->constant;
	struct kjvm_cell_list *known = e->cells;

	while (known && known->cell.address != address && kjvm_graph_work(e->g, 1))
		known = known->next;
	if (!known) {
		known = kjvm_graph_alloc(e->g, 1, sizeof(*known));
		if (!known)
			return;
		*known = (struct kjvm_cell_list){ e->cells, { address, access->code } };
		e->cells = known;
		e->nr_cells++;
	}
	known->cell.writable |= access->op == IR_STORE;
	if (address == &heap->objects.base)
		known->cell.holds = KJVM_HOLDS_HEAP;
	else if (address == &heap->cards)
		known->cell.holds = KJVM_HOLDS_CARDS;
	else if (address == &heap->objects.classes)
		known->cell.holds = KJVM_HOLDS_CLASSES;
}

static void emit_access(struct kjvm_backend *e, struct kjvm_node *node)
{
	static const u8 sizes[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };
	u32 address = kjvm_use_register(e, node->in[0]), r;
	u8 mode = BPF_MEM | sizes[node->code];

	if (kjvm_is_const(node->in[0]))
		allow_cell(e, node);
	if (node->op == IR_LOAD) {
		kjvm_release_registers(e);
		r = kjvm_new_register(e, node);
		kjvm_asm(e, BPF_LDX | mode, r, address, node->constant, 0);
		kjvm_define(e, node, r);
	} else if (node->op == IR_FETCH_ADD) {
		r = kjvm_register_like(e, node, node->in[1], node->code == sizeof(u64));
		kjvm_asm(e, BPF_STX | BPF_ATOMIC | sizes[node->code], address, r, node->constant,
			 BPF_ADD | BPF_FETCH);
		kjvm_define(e, node, r);
	} else if (is_immediate(node->in[1], node->code == sizeof(u64))) {
		kjvm_asm(e, BPF_ST | mode, address, 0, node->constant, node->in[1]->constant);
	} else {
		r = kjvm_use_register(e, node->in[1]);
		kjvm_asm(e, BPF_STX | mode, address, r, node->constant, 0);
	}
}

/* @moves has room for the arguments after the @count moves that it has already. */
static void call(struct kjvm_backend *e, const struct kjvm_node *node, u32 first_argument,
		 struct kjvm_move *moves, u32 count)
{
	for (u32 i = first_argument; i < node->nr_inputs; i++)
		moves[count++] =
			(struct kjvm_move){ node->in[i], NULL, BPF_REG_1 + i - first_argument };
	kjvm_move_at_once(e, moves, count);
	if (node->constant)
		kjvm_asm(e, BPF_ALU64 | BPF_ADD | BPF_K, BPF_REG_2, 0, 0, node->constant);
	kjvm_call_function(e, node->function);
}

/*
 * Of the values that the call would overwrite, returns the register of that which is needed first.
 */
static u32 most_urgent(const struct kjvm_backend *e, const struct kjvm_registers *registers)
{
	u32 best = NO_REGISTER, soonest = U32_MAX;

	for (u32 r = 0; r < BPF_REG_6; r++) {
		const struct kjvm_node *node = registers->holds[r];

		if (node && kjvm_is_needed_later(e, node) && kjvm_next_use(e, node) < soonest) {
			soonest = kjvm_next_use(e, node);
			best = r;
		}
	}
	return best;
}

static void emit_call(struct kjvm_backend *e, struct kjvm_node *node)
{
	struct kjvm_move moves[NR_REGISTERS + MAX_ARGUMENTS];
	struct kjvm_registers after = e->registers;
	u32 count = 0;

	for (u32 r = BPF_REG_6; r < NR_REGISTERS; r++) {
		u32 from = after.holds[r] && kjvm_is_needed_later(e, after.holds[r]) ?
			   r : most_urgent(e, &after);

		if (from != r)
			after.holds[r] = NULL;
		if (from == NO_REGISTER)
			continue;
		moves[count++] = (struct kjvm_move){ after.holds[from], NULL, r };
		swap(after.holds[r], after.holds[from]);
	}
	call(e, node, 0, moves, count);
	for (u32 r = 0; r < NR_REGISTERS; r++)
		e->registers.holds[r] = KEPT_BY_CALLS & BIT(r) ? after.holds[r] : NULL;
	kjvm_define(e, node, BPF_REG_0);
}

/* The call is on a rare path, which puts back the registers that it overwrites. */
static void emit_call_if(struct kjvm_backend *e, const struct kjvm_node *node)
{
	struct kjvm_asm *rare = kjvm_new_label(e), *back = kjvm_new_label(e);
	struct kjvm_asm *exit;
	struct kjvm_asm_list *usual = e->out;
	struct kjvm_move moves[MAX_ARGUMENTS];
	u32 saved = 0;

	jump_if(e, prepare_test(e, node), true, rare);
	kjvm_place_label(e, back);
	exit = node->snapshot ? kjvm_exit_label(e, node, true) : NULL;

	e->out = &e->cold;
	kjvm_place_label(e, rare);
	for (u32 r = 0; r < BPF_REG_6; r++) {
		if (e->registers.holds[r] && !kjvm_is_const(e->registers.holds[r])) {
			kjvm_store_word(e, KJVM_WORD_REGISTERS + r, r);
			saved |= BIT(r);
		}
	}
	call(e, node, 2, moves, 0);
	if (exit)
		kjvm_asm(e, BPF_JMP32 | BPF_JNE | BPF_K, BPF_REG_0, 0, 0, 0)->target = exit;
	for (; saved; saved &= saved - 1)
		kjvm_load_word(e, __ffs(saved), KJVM_WORD_REGISTERS + __ffs(saved));
	kjvm_goto(e, back);
	e->out = usual;
}

static void emit_parameter(struct kjvm_backend *e, struct kjvm_node *node, u32 r, u32 word)
{
	kjvm_value_of(e, node)->spilled = true;
	kjvm_value_of(e, node)->word = word;
	kjvm_define(e, node, r);
}

void kjvm_emit_node(struct kjvm_backend *e, struct kjvm_node *node)
{
	struct test test;

	pin_inputs(e, node);
	switch (node->op) {
	case IR_THREAD:
		return emit_parameter(e, node, BPF_REG_1, KJVM_WORD_THREAD);
	case IR_FRAME:
		return emit_parameter(e, node, BPF_REG_2, KJVM_WORD_FRAME);
	case IR_ALU:
		return emit_alu(e, node);
	case IR_SELECT:
		return emit_select(e, node);
	case IR_INDEX:
		return emit_index(e, node);
	case IR_LOAD:
	case IR_STORE:
	case IR_FETCH_ADD:
		return emit_access(e, node);
	case IR_CALL:
		return emit_call(e, node);
	case IR_CALL_IF:
		return emit_call_if(e, node);
	case IR_GUARD:
		test = prepare_test(e, node);
		return jump_if(e, test, false, kjvm_exit_label(e, node, false));
	case IR_BRANCH:
		jump_if(e, prepare_test(e, node), true,
			kjvm_code_of(e, e->block->successors[0])->label);
		return kjvm_goto(e, kjvm_code_of(e, e->block->successors[1])->label);
	case IR_EXIT:
		return kjvm_goto(e, kjvm_exit_label(e, node, false));
	case IR_RETURN:
		kjvm_emit_constant(e, BPF_REG_0, KJVM_ENDED_BY_RETURN);
		kjvm_asm(e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
		return;
	default:
		kjvm_graph_fail(e->g, -EINVAL);
	}
}
