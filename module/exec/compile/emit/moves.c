// SPDX-License-Identifier: GPL-2.0
/*
 * Making several moves as if at once. A move waits while another still has to read its
 * destination. If all wait, they form a cycle, and one value is set aside in a word of the stack.
 */
#include <linux/bitops.h>

#include "exec/compile/emit/emitter.h"

/*
 * Beside a register, a move can be from the value's word or its constant, or from where it was set
 * aside.
 */
#define FROM_HOME	NO_REGISTER
#define FROM_ASIDE	(NO_REGISTER + 1)

/* Neither of these is in use between two exits, nor while a rare path has registers saved. */
#define ASIDE_WORD	KJVM_WORD_EXIT
#define BORROWED_WORD	(KJVM_WORD_REGISTERS + BPF_REG_9)

struct mover {
	struct kjvm_backend *e;
	struct kjvm_move *moves;
	u32 count;
	u32 final;	/* a bit for each register that has its new value */
};

static bool reads(const struct kjvm_move *reader, const struct kjvm_move *writer)
{
	if (writer->to != NO_REGISTER)
		return reader->from == writer->to;
	return reader->from == FROM_HOME && reader->value == writer->phi;
}

static bool must_wait(const struct mover *m, const struct kjvm_move *move)
{
	for (u32 i = 0; i < m->count; i++)
		if (&m->moves[i] != move && reads(&m->moves[i], move))
			return true;
	return false;
}

static void load(struct kjvm_backend *e, u32 r, const struct kjvm_move *move)
{
	if (move->from == FROM_ASIDE)
		kjvm_load_word(e, r, ASIDE_WORD);
	else
		kjvm_fetch_value(e, r, move->value);
}

/* Stores the value of @move in the word of @phi, or else aside. */
static void store(struct mover *m, const struct kjvm_move *move, struct kjvm_node *phi)
{
	u32 busy = m->final, r = move->from;
	struct kjvm_backend *e = m->e;
	bool borrows = false;

	if (r >= NO_REGISTER) {
		for (u32 i = 0; i < m->count; i++)
			busy |= BIT(m->moves[i].from);
		borrows = !(ALL_REGISTERS & ~busy);
		r = borrows ? BPF_REG_0 : __ffs(~busy);
		if (borrows)
			kjvm_store_word(e, BORROWED_WORD, r);
		load(e, r, move);
	}
	kjvm_store_word(e, ASIDE_WORD, r)->spill = phi;
	if (borrows)
		kjvm_load_word(e, r, BORROWED_WORD);
}

static void make(struct mover *m, struct kjvm_move *move)
{
	if (move->to == NO_REGISTER) {
		store(m, move, move->phi);
	} else {
		load(m->e, move->to, move);
		m->final |= BIT(move->to);
	}
	*move = m->moves[--m->count];
}

static void break_cycle(struct mover *m)
{
	const struct kjvm_move *writer = &m->moves[0];
	bool is_aside = false;

	for (u32 i = 1; i < m->count; i++) {
		if (!reads(&m->moves[i], writer))
			continue;
		if (!is_aside)
			store(m, &m->moves[i], NULL);
		is_aside = true;
		m->moves[i].from = FROM_ASIDE;
	}
}

void kjvm_move_at_once(struct kjvm_backend *e, struct kjvm_move *moves, u32 count)
{
	struct mover m = { e, moves };

	for (u32 i = 0; i < count; i++) {
		struct kjvm_move move = moves[i];

		move.from = kjvm_register_of(&e->registers, move.value);
		if (move.to != NO_REGISTER && move.to == move.from)
			m.final |= BIT(move.to);
		else if (move.to != NO_REGISTER || move.value != move.phi)
			moves[m.count++] = move;
	}
	while (m.count && kjvm_graph_work(e->g, m.count * m.count / 8)) {
		u32 before = m.count;

		for (u32 i = m.count; i--;)
			if (!must_wait(&m, &moves[i]))
				make(&m, &moves[i]);
		if (m.count == before)
			break_cycle(&m);
	}
}
