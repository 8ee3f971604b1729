// SPDX-License-Identifier: GPL-2.0
/* Writing eBPF instructions to lists, and making a program of those. */
#include <linux/kernel.h>

#include "exec/bpf/program.h"
#include "exec/compile/emit/emitter.h"

#define GOTO		(BPF_JMP | BPF_JA)
#define RETURN		(BPF_JMP | BPF_EXIT)
#define WIDE_CONSTANT	(BPF_LD | BPF_IMM | BPF_DW)

/* A jump has 16 bits for its distance. */
#define MAX_INSNS	S16_MAX
#define MAX_HOPS	16

void kjvm_asm_init(struct kjvm_asm_list *list)
{
	list->first = NULL;
	list->tail = &list->first;
}

struct kjvm_asm *kjvm_new_label(struct kjvm_backend *e)
{
	return kjvm_graph_alloc(e->g, 1, sizeof(struct kjvm_asm)) ?: &e->spare;
}

void kjvm_place_label(struct kjvm_backend *e, struct kjvm_asm *label)
{
	*e->out->tail = label;
	e->out->tail = &label->next;
}

struct kjvm_asm *kjvm_asm(struct kjvm_backend *e, u8 code, u32 dst, u32 src, s16 offset, s32 imm)
{
	struct kjvm_asm *new = kjvm_new_label(e);

	new->insn = (struct bpf_insn){ code, dst, src, offset, imm };
	kjvm_place_label(e, new);
	return new;
}

void kjvm_goto(struct kjvm_backend *e, struct kjvm_asm *label)
{
	kjvm_asm(e, GOTO, 0, 0, 0, 0)->target = label;
}

struct kjvm_asm *kjvm_emit_constant(struct kjvm_backend *e, u32 r, s64 constant)
{
	struct kjvm_asm *load;

	/* In the hosted build an address can be small, and must still be seen as one. */
	if (constant == (s16)constant)
		return kjvm_asm(e, BPF_ALU64 | BPF_MOV | BPF_K, r, 0, 0, constant);
	load = kjvm_asm(e, WIDE_CONSTANT, r, 0, 0, constant);
	load->high = upper_32_bits(constant);
	return load;
}

void kjvm_copy_register(struct kjvm_backend *e, u32 to, u32 from)
{
	if (to != from)
		kjvm_asm(e, BPF_ALU64 | BPF_MOV | BPF_X, to, from, 0, 0);
}

struct kjvm_asm *kjvm_load_word(struct kjvm_backend *e, u32 r, u32 word)
{
	return kjvm_asm(e, BPF_LDX | BPF_MEM | BPF_DW, r, BPF_REG_FP, kjvm_word_offset(word), 0);
}

struct kjvm_asm *kjvm_store_word(struct kjvm_backend *e, u32 word, u32 r)
{
	return kjvm_asm(e, BPF_STX | BPF_MEM | BPF_DW, BPF_REG_FP, r, kjvm_word_offset(word), 0);
}

void kjvm_call_function(struct kjvm_backend *e, const struct kjvm_bpf_function *function)
{
	s32 offset = 0;

	if (!kjvm_bpf_call_offset(function->address, &offset))
		kjvm_graph_fail(e->g, -EOPNOTSUPP);
	kjvm_asm(e, BPF_JMP | BPF_CALL, 0, 0, 0, offset);
}

static bool is_label(const struct kjvm_asm *a)
{
	return a->insn.code == KJVM_LABEL;
}

/* The first instruction at or after @a. The program ends with one, so there always is one. */
static struct kjvm_asm *skip_labels(struct kjvm_asm *a)
{
	while (is_label(a))
		a = a->next;
	return a;
}

/* The store of a value that was never spilled becomes a label, and so goes with those. */
static void link_program(struct kjvm_backend *e, struct kjvm_asm_list *program)
{
	kjvm_asm_init(program);
	for (u32 i = 0; i <= e->g->nr_blocks; i++) {
		const struct kjvm_asm_list *list = i < e->g->nr_blocks ? &e->blocks[i].code :
									 &e->cold;

		for (struct kjvm_asm *a = list->first; a; a = a->next) {
			if (a->spill && !kjvm_value_of(e, a->spill)->spilled)
				a->insn.code = KJVM_LABEL;
			else if (a->spill)
				a->insn.off = kjvm_word_offset(kjvm_value_of(e, a->spill)->word);
		}
		*program->tail = list->first;
		program->tail = list->tail;
	}
}

/* Makes each jump lead to an instruction that is no goto, and marks that instruction. */
static void shorten_jumps(struct kjvm_asm *first)
{
	for (struct kjvm_asm *a = first; a; a = a->next) {
		a->at = false;
		if (a->target)
			a->target = skip_labels(a->target);
	}
	for (struct kjvm_asm *a = first; a; a = a->next) {
		if (!a->target)
			continue;
		for (u32 hops = 0; hops < MAX_HOPS && a->target->insn.code == GOTO; hops++)
			a->target = a->target->target;
		a->target->at = true;
	}
}

/* Removes the labels, and what only follows a goto. */
static void drop_unreachable(struct kjvm_asm **link)
{
	for (bool reachable = true; *link;) {
		struct kjvm_asm *a = *link;

		reachable |= a->at;
		if (!reachable || is_label(a)) {
			*link = a->next;
			continue;
		}
		reachable = a->insn.code != GOTO && a->insn.code != RETURN;
		link = &a->next;
	}
}

/* A goto to the next instruction goes. A branch over a goto is turned round, and replaces it. */
static void drop_short_jumps(struct kjvm_asm *first)
{
	for (struct kjvm_asm *a = first; a->next; a = a->next) {
		struct kjvm_asm *next = a->next;
		u8 code = BPF_OP(a->insn.code);

		if (next->insn.code != GOTO || next->at)
			continue;
		if (next->target == next->next) {
			a->next = next->next;
		} else if (a->target && a->target == next->next && code != BPF_JA &&
			   code != BPF_JSET) {
			a->insn.code += kjvm_negated(code) - code;
			a->target = next->target;
			a->next = next->next;
		}
	}
}

static void encode(struct bpf_insn *insns, const struct kjvm_asm *a)
{
	insns[a->at] = a->insn;
	if (a->target)
		insns[a->at].off = a->target->at - (a->at + 1);
	if (a->insn.code == WIDE_CONSTANT)
		insns[a->at + 1].imm = a->high;
}

struct bpf_insn *kjvm_assemble(struct kjvm_backend *e, u32 *count)
{
	struct kjvm_asm_list program;
	struct bpf_insn *insns;

	if (e->g->status)
		return NULL;
	link_program(e, &program);
	for (u32 round = 0; round < 3; round++) {
		shorten_jumps(program.first);
		drop_unreachable(&program.first);
		drop_short_jumps(program.first);
		kjvm_graph_work(e->g, e->g->nr_nodes);
	}
	*count = 0;
	for (struct kjvm_asm *a = program.first; a; a = a->next) {
		a->at = *count;
		*count += a->insn.code == WIDE_CONSTANT ? 2 : 1;
	}
	if (*count > MAX_INSNS)
		kjvm_graph_fail(e->g, -E2BIG);
	insns = kjvm_graph_alloc(e->g, *count, sizeof(*insns));
	for (const struct kjvm_asm *a = program.first; a && insns; a = a->next)
		encode(insns, a);
	return insns;
}
