// SPDX-License-Identifier: GPL-2.0
/*
 * The checker of compiled methods. One pass refuses malformed instructions. A second one follows
 * the facts that are known of each value along all paths. Where paths join, only the facts remain
 * that hold on all of them, so facts only ever get fewer, and the work ends.
 */

#include <linux/bitmap.h>
#include <linux/bsearch.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/sort.h>

#include "exec/bpf/checker.h"
#include "gc/barrier.h"
#include "lib/containers/arena.h"
#include "object/object.h"

#define NR_REGISTERS	(BPF_REG_10 + 1)
#define SLOT_SIZE	8
#define MAX_VALUES	(NR_REGISTERS + MAX_BPF_STACK / SLOT_SIZE)

/* FRAME and STACK cannot be moved further than this, so that their offsets never overflow. */
#define MAX_DISTANCE	SZ_16M

/* A value without any fact was never written, or differs in kind between paths. */
enum {
	/* A bit for each byte that holds a part of a number, and not of a pointer. */
	LOW_NUMBER	= 0x0f,
	NUMBER		= 0xff,

	/* The lower half is within the mask, the number of cards, or the class mask. */
	HEAP_INDEX	= BIT(8),
	CARD_INDEX	= BIT(9),
	CLASS_INDEX	= BIT(10),
	OF_LOWER_HALF	= LOW_NUMBER | HEAP_INDEX | CARD_INDEX | CLASS_INDEX,

	NARROW		= BIT(11),	/* the upper half is zero */
	CLASS_OFFSET	= BIT(12),	/* a CLASS_INDEX times the size of a pointer */
	CONSTANT	= BIT(13),

	THREAD		= BIT(14),
	HEAP		= BIT(15),
	CARDS		= BIT(16),
	CLASSES		= BIT(17),
	IN_HEAP		= BIT(18),
	IN_CARDS	= BIT(19),
	IN_CLASSES	= BIT(20),
	CLASS		= BIT(21),

	/* These have a detail: an offset, or the index of a cell. */
	FRAME		= BIT(22),
	STACK		= BIT(23),
	CELL		= BIT(24),
};

struct value {
	u32 facts;
	s32 detail;
};

/* Leads from an address to its row in the rules. */
struct lookup {
	u64 address;
	u32 row;
};

/**
 * struct checker - the state of one check
 * @insns: the program
 * @count: its length
 * @rules: the rules
 * @arena: holds all of the following
 * @cells: the rules' cells, by address
 * @functions: the rules' functions, by address
 * @targets: a bit for the entry, and for each instruction that a jump leads to
 * @pending: a bit for each target whose values have changed since they were last followed
 * @at_target: for each target that has been reached, its values
 * @nr_values: how many registers and stack slots there are
 * @pc: the instruction that is being looked at
 * @now: the values before it: the registers, then the stack's slots from the top down
 */
struct checker {
	const struct bpf_insn *insns;
	u32 count;
	const struct kjvm_bpf_rules *rules;
	struct kjvm_arena arena;
	struct lookup *cells, *functions;
	unsigned long *targets, *pending;
	struct value **at_target;
	u32 nr_values, pc;
	struct value now[MAX_VALUES];
};

/* The functions that return text return NULL if all is well, and otherwise what is wrong. */
static const char no_memory[] = "out of memory";

static bool is(struct value value, u32 facts)
{
	return (value.facts & facts) == facts;
}

static int compare_lookups(const void *a, const void *b)
{
	u64 x = ((const struct lookup *)a)->address, y = ((const struct lookup *)b)->address;

	return (x > y) - (x < y);
}

static const struct lookup *look_up(const struct lookup *table, u32 count, u64 address)
{
	struct lookup key = { address };

	return bsearch(&key, table, count, sizeof(key), compare_lookups);
}

/* A number that is at most @most. */
static struct value number_up_to(const struct checker *c, u64 most)
{
	u32 facts = NUMBER, low = min_t(u64, most, U32_MAX);

	facts |= most <= U32_MAX ? NARROW : 0;
	facts |= low <= c->rules->mask ? HEAP_INDEX : 0;
	facts |= low <= c->rules->mask >> KJVM_CARD_SHIFT ? CARD_INDEX : 0;
	facts |= low <= c->rules->class_mask ? CLASS_INDEX : 0;
	return (struct value){ facts };
}

static struct value number_of_size(const struct checker *c, u32 bytes)
{
	return number_up_to(c, U64_MAX >> (64 - 8 * bytes));
}

static struct value lower_half(const struct checker *c, struct value value)
{
	return (struct value){ (value.facts & OF_LOWER_HALF) | number_of_size(c, 4).facts };
}

static struct value constant(const struct checker *c, u64 bits)
{
	const struct lookup *cell = look_up(c->cells, c->rules->nr_cells, bits);
	struct value value = number_up_to(c, bits);

	/* It stays a number too. For example, a class has the address of its first member. */
	if (cell)
		value = (struct value){ CELL | value.facts, cell->row };
	value.facts |= CONSTANT;
	return value;
}

static u32 size_of_access(const struct bpf_insn *insn)
{
	u8 size = BPF_SIZE(insn->code);

	return size == BPF_DW ? 8 : size == BPF_W ? 4 : size == BPF_H ? 2 : 1;
}

/* The value of the source register, or of the immediate. */
static struct value source(const struct checker *c, const struct bpf_insn *insn, bool from_register)
{
	if (from_register)
		return c->now[insn->src_reg];
	return constant(c, BPF_CLASS(insn->code) == BPF_ALU ? (u32)insn->imm : (u64)(s64)insn->imm);
}

/* The address @base + @index, or a value without facts if that could be anywhere. */
static struct value indexed(struct value base, struct value index)
{
	if (is(base, HEAP) && is(index, NARROW | HEAP_INDEX))
		return (struct value){ IN_HEAP };
	if (is(base, CARDS) && is(index, NARROW | CARD_INDEX))
		return (struct value){ IN_CARDS };
	if (is(base, CLASSES) && is(index, CLASS_OFFSET))
		return (struct value){ IN_CLASSES };
	return (struct value){};
}

static const char *compute_address(const struct bpf_insn *insn, struct value *dst, struct value src)
{
	bool is_add = insn->code == (BPF_ALU64 | BPF_ADD | BPF_K);

	if (insn->code == (BPF_ALU64 | BPF_ADD | BPF_X)) {
		*dst = is(src, NUMBER) ? indexed(*dst, src) : indexed(src, *dst);
		return dst->facts ? NULL : "it adds to a pointer what is not confined by the mask";
	}
	if ((dst->facts & (FRAME | STACK)) &&
	    (is_add || insn->code == (BPF_ALU64 | BPF_SUB | BPF_K))) {
		s64 offset = dst->detail + (is_add ? (s64)insn->imm : -(s64)insn->imm);

		dst->detail = offset;
		return offset < -MAX_DISTANCE || offset > MAX_DISTANCE ? "it moves a pointer too far" :
		       NULL;
	}
	return "it computes with something that is not a number";
}

static const char *compute(struct checker *c, const struct bpf_insn *insn)
{
	bool wide = BPF_CLASS(insn->code) == BPF_ALU64, is_swap = BPF_OP(insn->code) == BPF_END;
	bool by_register = BPF_SRC(insn->code) == BPF_X && !is_swap;
	u32 size = is_swap ? insn->imm / 8 : wide ? 8 : 4, needed = size == 8 ? NUMBER : LOW_NUMBER;
	struct value *dst = &c->now[insn->dst_reg], src = source(c, insn, by_register);
	struct value result = number_of_size(c, size);

	if (BPF_OP(insn->code) == BPF_MOV && (wide || !by_register)) {
		*dst = src;
		return NULL;
	}
	if (BPF_OP(insn->code) == BPF_MOV)
		*dst = src;
	if (!is(*dst, needed) || (by_register && !is(src, needed)))
		return compute_address(insn, dst, src);

	if (BPF_OP(insn->code) == BPF_MOV || BPF_OP(insn->code) == BPF_AND)
		result.facts |= (dst->facts | src.facts) & (OF_LOWER_HALF | NARROW);
	if (insn->code == (BPF_ALU64 | BPF_RSH | BPF_K) && insn->imm == KJVM_CARD_SHIFT &&
	    is(*dst, NARROW | HEAP_INDEX))
		result = number_up_to(c, c->rules->mask >> KJVM_CARD_SHIFT);
	if (insn->code == (BPF_ALU64 | BPF_LSH | BPF_K) && insn->imm == ilog2(sizeof(void *)) &&
	    is(*dst, NARROW | CLASS_INDEX))
		result.facts |= CLASS_OFFSET;
	*dst = result;
	return NULL;
}

static bool within(s64 offset, u32 size, s64 start, s64 end)
{
	return offset >= start && offset + size <= end;
}

/* Whether @size bytes may be accessed at @base + @offset. */
static const char *check_place(const struct checker *c, struct value base, s64 offset, u32 size,
			       bool reads, bool writes)
{
	const struct kjvm_bpf_rules *rules = c->rules;
	const struct kjvm_bpf_cell *cell;

	if (is(base, IN_HEAP))
		return offset >= 0 && offset < KJVM_CAGE_GUARD - 8 ? NULL : "it leaves the cage";
	if (is(base, IN_CARDS))
		return !offset && size == 1 && !reads ? NULL : "it does more than mark one card";
	if (is(base, IN_CLASSES))
		return !offset && size == 8 && !writes ? NULL : "it does more than read one class";
	if (is(base, CLASS))
		return within(offset, size, 0, sizeof(struct kjvm_class)) && !writes ? NULL :
		       "it writes a class, or reads past it";
	if (is(base, THREAD))
		return within(offset, size, rules->thread_start, rules->thread_end) ? NULL :
		       "it leaves the thread's open part";
	if (is(base, FRAME))
		return within(base.detail + offset, size, 0, rules->frame_bytes) ? NULL :
		       "it leaves the frame";
	if (is(base, STACK))
		return within(base.detail + offset, size, -(s64)rules->stack_bytes, 0) &&
		       IS_ALIGNED(base.detail + offset, size) && !(reads && writes) ? NULL :
		       "it leaves the stack, or is unaligned or atomic there";
	if (!is(base, CELL))
		return "it accesses memory through an unknown address";
	cell = &rules->cells[base.detail];
	if (offset || size > cell->size || (cell->holds != KJVM_HOLDS_NUMBER && size != 8))
		return "it does not fit its cell";
	return writes && (!cell->writable || cell->holds != KJVM_HOLDS_NUMBER) ?
	       "it writes a cell that may only be read" : NULL;
}

/* Finds the slot at @offset from STACK. Sets @bytes to the bits of the @size bytes in it. */
static struct value *stack_slot(struct checker *c, s32 offset, u32 size, u32 *bytes)
{
	*bytes = (BIT(size) - 1) << (offset & (SLOT_SIZE - 1));
	return &c->now[NR_REGISTERS + (-offset - 1) / SLOT_SIZE];
}

static struct value reload(struct checker *c, s32 offset, u32 size)
{
	u32 bytes;
	struct value slot = *stack_slot(c, offset, size, &bytes);

	if (bytes == NUMBER)
		return slot;
	if (!is(slot, bytes))
		return (struct value){};
	return bytes == LOW_NUMBER ? lower_half(c, slot) : number_of_size(c, size);
}

static void spill(struct checker *c, s32 offset, u32 size, struct value value)
{
	u32 bytes;
	struct value *slot = stack_slot(c, offset, size, &bytes);

	if (bytes == NUMBER) {
		*slot = value;
		return;
	}
	*slot = (struct value){ slot->facts & NUMBER & ~bytes };
	if (is(value, LOW_NUMBER))
		slot->facts |= bytes == LOW_NUMBER ? value.facts & OF_LOWER_HALF : bytes;
}

static const char *load(struct checker *c, const struct bpf_insn *insn)
{
	static const u32 held[] = {
		[KJVM_HOLDS_HEAP] = HEAP | IN_HEAP,
		[KJVM_HOLDS_CARDS] = CARDS,
		[KJVM_HOLDS_CLASSES] = CLASSES,
	};
	struct value base = c->now[insn->src_reg], *dst = &c->now[insn->dst_reg];
	u32 size = size_of_access(insn);
	const char *wrong = check_place(c, base, insn->off, size, true, false);

	if (wrong)
		return wrong;
	if (is(base, STACK))
		*dst = reload(c, base.detail + insn->off, size);
	else if (is(base, IN_CLASSES))
		*dst = (struct value){ CLASS };
	else if (is(base, CELL) && c->rules->cells[base.detail].holds != KJVM_HOLDS_NUMBER)
		*dst = (struct value){ held[c->rules->cells[base.detail].holds] };
	else
		*dst = number_of_size(c, size);
	return NULL;
}

static const char *store(struct checker *c, const struct bpf_insn *insn)
{
	struct value value = source(c, insn, BPF_CLASS(insn->code) == BPF_STX);
	struct value base = c->now[insn->dst_reg];
	bool is_atomic = BPF_MODE(insn->code) == BPF_ATOMIC;
	u32 size = size_of_access(insn);
	const char *wrong = check_place(c, base, insn->off, size, is_atomic, true);

	if (wrong)
		return wrong;
	if (is(base, STACK)) {
		spill(c, base.detail + insn->off, size, value);
		return NULL;
	}
	if (!is(value, size == 8 ? NUMBER : LOW_NUMBER))
		return "it stores something that is not a number";
	if (is_atomic && insn->imm == BPF_CMPXCHG) {
		/* When an exchange of 32 bits succeeds, x86 leaves r0's upper half as it was. */
		if (!is(c->now[BPF_REG_0], NUMBER))
			return "it expects something that is not a number";
		c->now[BPF_REG_0] = number_of_size(c, 8);
	} else if (is_atomic && (insn->imm & BPF_FETCH)) {
		c->now[insn->src_reg] = number_of_size(c, size);
	}
	return NULL;
}

static bool suits(const struct checker *c, struct value argument, char letter)
{
	switch (letter) {
	case 't':
		return is(argument, THREAD);
	case 'f':
		return is(argument, FRAME) && within(argument.detail, 0, 0, c->rules->frame_bytes);
	case 's':
		return is(argument, STACK) &&
		       within(argument.detail, 0, -(s64)c->rules->stack_bytes, 0);
	case 'c':
		return is(argument, CONSTANT);
	case 'n':
		return is(argument, NUMBER);
	}
	return false;
}

static const char *call(struct checker *c, const struct bpf_insn *insn)
{
	const struct lookup *found = look_up(c->functions, c->rules->nr_functions,
					     (unsigned long)__bpf_call_base + insn->imm);
	const char *letters;

	if (!found)
		return "it calls a function that is not on the list";
	letters = c->rules->functions[found->row].arguments;
	for (u32 reg = BPF_REG_1; *letters; reg++)
		if (reg > BPF_REG_5 || !suits(c, c->now[reg], *letters++))
			return "it passes a wrong argument";
	for (u32 reg = BPF_REG_1; reg <= BPF_REG_5; reg++)
		c->now[reg] = (struct value){};
	c->now[BPF_REG_0] = number_of_size(c, 8);
	return NULL;
}

/* Carries the present values to the target @pc. */
static const char *join(struct checker *c, u32 pc)
{
	struct value *there = c->at_target[pc];

	if (!there) {
		there = kjvm_arena_array(&c->arena, c->nr_values, sizeof(*there));
		if (!there)
			return no_memory;
		c->at_target[pc] = memcpy(there, c->now, c->nr_values * sizeof(*there));
		__set_bit(pc, c->pending);
	}
	for (u32 i = 0; i < c->nr_values; i++) {
		u32 facts = there[i].facts & c->now[i].facts;

		if (there[i].detail != c->now[i].detail)
			facts &= ~(FRAME | STACK | CELL);
		if (facts != there[i].facts)
			__set_bit(pc, c->pending);
		there[i].facts = facts;
	}
	return NULL;
}

static const char *jump(struct checker *c, const struct bpf_insn *insn)
{
	switch (BPF_OP(insn->code)) {
	case BPF_CALL:
		return call(c, insn);
	case BPF_EXIT:
		return is(c->now[BPF_REG_0], LOW_NUMBER) ? NULL : "it does not return a number";
	case BPF_JA:
		break;
	default:
		if (!c->now[insn->dst_reg].facts ||
		    !source(c, insn, BPF_SRC(insn->code) == BPF_X).facts)
			return "it compares an unknown value";
	}
	return join(c, c->pc + 1 + insn->off);
}

static const char *step(struct checker *c, const struct bpf_insn *insn)
{
	switch (BPF_CLASS(insn->code)) {
	case BPF_ALU:
	case BPF_ALU64:
		return compute(c, insn);
	case BPF_LD:
		c->now[insn->dst_reg] = constant(c, (u64)insn[1].imm << 32 | (u32)insn->imm);
		c->pc++;
		return NULL;
	case BPF_LDX:
		return load(c, insn);
	case BPF_ST:
	case BPF_STX:
		return insn->code == (BPF_ST | BPF_NOSPEC) ? NULL : store(c, insn);
	default:
		return jump(c, insn);
	}
}

/* Follows the values from the target @c->pc until control leaves, or meets the next target. */
static const char *follow(struct checker *c)
{
	memcpy(c->now, c->at_target[c->pc], c->nr_values * sizeof(*c->now));
	do {
		const struct bpf_insn *insn = &c->insns[c->pc];
		const char *wrong = step(c, insn);

		if (wrong || insn->code == (BPF_JMP | BPF_JA) || insn->code == (BPF_JMP | BPF_EXIT))
			return wrong;
		if (c->pc + 1 == c->count)
			return "control falls off the end";
	} while (!test_bit(++c->pc, c->targets));
	return join(c, c->pc);
}

/* Goes through the program again and again, since that takes few rounds for ordinary loops. */
static const char *follow_all(struct checker *c)
{
	const char *wrong;

	c->pc = 0;
	c->now[BPF_REG_1].facts = THREAD;
	c->now[BPF_REG_2].facts = FRAME;
	c->now[BPF_REG_10].facts = STACK;
	wrong = join(c, 0);
	for (u32 pc = 0; !wrong && pc < c->count;) {
		__clear_bit(pc, c->pending);
		c->pc = pc;
		wrong = follow(c);
		pc = find_next_bit(c->pending, c->count, pc + 1);
		if (pc == c->count)
			pc = find_first_bit(c->pending, c->count);
		cond_resched();
	}
	return wrong;
}

/* An offset would ask for signed division or sign extension, which Linux 6.1 silently ignores. */
static bool computation_is_valid(const struct bpf_insn *insn)
{
	bool wide = BPF_CLASS(insn->code) == BPF_ALU64, by_register = BPF_SRC(insn->code) == BPF_X;

	if (insn->off || insn->dst_reg == BPF_REG_10)
		return false;
	switch (BPF_OP(insn->code)) {
	case BPF_END:
		return !wide && (insn->imm == 16 || insn->imm == 32 || insn->imm == 64);
	case BPF_NEG:
		return !by_register;
	case BPF_DIV:
	case BPF_MOD:
		return by_register || insn->imm;
	case BPF_LSH:
	case BPF_RSH:
	case BPF_ARSH:
		return by_register || (u32)insn->imm < (wide ? 64 : 32);
	default:
		return BPF_OP(insn->code) < BPF_END;
	}
}

static bool atomic_is_valid(const struct bpf_insn *insn)
{
	s32 op = insn->imm & ~BPF_FETCH;

	return size_of_access(insn) >= 4 && insn->src_reg != BPF_REG_10 &&
	       (insn->imm == BPF_XCHG || insn->imm == BPF_CMPXCHG ||
		op == BPF_ADD || op == BPF_AND || op == BPF_OR || op == BPF_XOR);
}

static bool is_branch(const struct bpf_insn *insn)
{
	return (BPF_CLASS(insn->code) == BPF_JMP || BPF_CLASS(insn->code) == BPF_JMP32) &&
	       BPF_OP(insn->code) != BPF_CALL && BPF_OP(insn->code) != BPF_EXIT;
}

/* Whether every kernel from 6.1 on compiles the instruction, and to what it says. */
static bool is_valid(const struct bpf_insn *insn, bool is_last)
{
	if (insn->dst_reg >= NR_REGISTERS || insn->src_reg >= NR_REGISTERS)
		return false;
	switch (BPF_CLASS(insn->code)) {
	case BPF_ALU:
	case BPF_ALU64:
		return computation_is_valid(insn);
	case BPF_LD:
		return insn->code == (BPF_LD | BPF_IMM | BPF_DW) && !insn->src_reg &&
		       insn->dst_reg != BPF_REG_10 && !is_last && !insn[1].code;
	case BPF_LDX:
		return BPF_MODE(insn->code) == BPF_MEM && insn->dst_reg != BPF_REG_10;
	case BPF_ST:
		return BPF_MODE(insn->code) == BPF_MEM || insn->code == (BPF_ST | BPF_NOSPEC);
	case BPF_STX:
		return BPF_MODE(insn->code) == BPF_MEM ||
		       (BPF_MODE(insn->code) == BPF_ATOMIC && atomic_is_valid(insn));
	default:
		if (is_branch(insn) && BPF_OP(insn->code) != BPF_JA)
			return BPF_OP(insn->code) <= BPF_JSLE;
		return insn->code == (BPF_JMP | BPF_OP(insn->code)) && !insn->src_reg;
	}
}

/* Looks at each instruction by itself, also at those that are never reached, and finds @targets. */
static const char *scan(struct checker *c)
{
	__set_bit(0, c->targets);
	for (c->pc = 0; c->pc < c->count; c->pc++) {
		const struct bpf_insn *insn = &c->insns[c->pc];
		s64 target = (s64)c->pc + 1 + insn->off;

		if (!is_valid(insn, c->pc + 1 == c->count))
			return "it is not an instruction that all kernels compile";
		if (is_branch(insn)) {
			/* Only the second half of a 64-bit constant has the opcode 0. */
			if (target < 0 || target >= c->count || !c->insns[target].code)
				return "it does not jump to an instruction";
			__set_bit(target, c->targets);
		}
		c->pc += BPF_CLASS(insn->code) == BPF_LD;
	}
	return NULL;
}

static const char *prepare(struct checker *c)
{
	const struct kjvm_bpf_rules *rules = c->rules;

	if (!c->count || rules->stack_bytes > MAX_BPF_STACK)
		return "the program is empty, or its stack is too large";
	c->nr_values = NR_REGISTERS + DIV_ROUND_UP(rules->stack_bytes, SLOT_SIZE);
	c->cells = kjvm_arena_array(&c->arena, rules->nr_cells, sizeof(*c->cells));
	c->functions = kjvm_arena_array(&c->arena, rules->nr_functions, sizeof(*c->functions));
	c->targets = kjvm_arena_array(&c->arena, BITS_TO_LONGS(c->count), sizeof(long));
	c->pending = kjvm_arena_array(&c->arena, BITS_TO_LONGS(c->count), sizeof(long));
	c->at_target = kjvm_arena_array(&c->arena, c->count, sizeof(*c->at_target));
	if (!c->cells || !c->functions || !c->targets || !c->pending || !c->at_target)
		return no_memory;

	for (u32 i = 0; i < rules->nr_cells; i++)
		c->cells[i] = (struct lookup){ (unsigned long)rules->cells[i].address, i };
	for (u32 i = 0; i < rules->nr_functions; i++)
		c->functions[i] = (struct lookup){ (unsigned long)rules->functions[i].address, i };
	sort(c->cells, rules->nr_cells, sizeof(*c->cells), compare_lookups, NULL);
	sort(c->functions, rules->nr_functions, sizeof(*c->functions), compare_lookups, NULL);
	return NULL;
}

int kjvm_bpf_check(struct kjvm_account *account, const struct bpf_insn *insns, u32 count,
		   const struct kjvm_bpf_rules *rules, struct kjvm_error *error)
{
	struct checker *c = kjvm_alloc(account, KJVM_USE_COMPILER, sizeof(*c));
	const char *wrong;
	int err = 0;

	if (!c)
		return kjvm_fail(error, -ENOMEM, no_memory);
	c->insns = insns;
	c->count = count;
	c->rules = rules;
	kjvm_arena_init(&c->arena, account, KJVM_USE_COMPILER);
	wrong = prepare(c) ?: scan(c) ?: follow_all(c);
	if (wrong)
		err = kjvm_fail(error, wrong == no_memory ? -ENOMEM : -EINVAL,
				"instruction %u: %s", c->pc, wrong);
	kjvm_arena_free(&c->arena);
	kjvm_free(c);
	return err;
}
