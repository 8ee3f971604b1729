/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A gate is where the interpreter counts, and where it enters compiled code. The translator makes
 * one for the method's entry and one for each loop, and puts them after the method's last
 * instruction. A call and a backward jump lead to the gate, and the gate leads on to their target.
 */
#ifndef KJVM_EXEC_CODE_GATE_H
#define KJVM_EXEC_CODE_GATE_H

#include "exec/code/op_info.h"
#include "lib/arch/speculation.h"

struct kjvm_unit;

/* A method past one of these limits gets no gates, and is always interpreted. */
#define KJVM_MAX_COMPILED_INSNS	8000
#define KJVM_MAX_COMPILED_SLOTS	256

/**
 * struct kjvm_gate - the two units of an OP_GATE
 * @insn: Its immediate counts down to the next request for compilation. Threads change that
 *	without a lock, since a lost count does no harm. Its a is 1 for a loop.
 * @nodes: the size of the graph when it was last compiled
 * @attempts: how often its compiled code has proved to be based on a wrong guess
 * @cautious: checks must not be moved out of their loops
 * @queued: the compiler has been asked, and has not finished
 * @refused: it cannot be compiled, or that would gain nothing
 * @last_id: that of its last unit, for -XX:+PrintCompilation
 * @unit: its compiled code, or NULL; set by a release store
 *
 * The members after @insn change under the lock of struct kjvm_code_cache. The exceptions are
 * @nodes and @last_id, which only the thread that compiles the gate writes.
 */
struct kjvm_gate {
	struct kjvm_insn insn;
	u16 nodes;
	u8 attempts;
	bool cautious : 1, queued : 1, refused : 1;
	u32 last_id;
	struct kjvm_unit *unit;
};

static __always_inline struct kjvm_gate *kjvm_gate_at(struct kjvm_insn *insn)
{
	return container_of(insn, struct kjvm_gate, insn);
}

static __always_inline struct kjvm_insn *kjvm_behind_gate(struct kjvm_gate *gate)
{
	return (void *)gate + gate->insn.jump;
}

static inline bool kjvm_is_loop_gate(const struct kjvm_gate *gate)
{
	return gate->insn.a;
}

static __always_inline struct kjvm_unit *kjvm_unit_at(const struct kjvm_gate *gate)
{
	/* This pairs with kjvm_install_unit(), so that the unit is seen complete. */
	return smp_load_acquire(&gate->unit);
}

/* NULL if @insn is no gate. */
static __always_inline struct kjvm_gate *kjvm_if_gate(struct kjvm_insn *insn)
{
	/* With a branch, the processor could take the next instruction's constant for a unit. */
	return kjvm_zero_unless_equal(kjvm_gate_at(insn), READ_ONCE(insn->op), OP_GATE);
}

/* The gate at the entry of @method. NULL if it has none, or has not been translated. */
static __always_inline struct kjvm_gate *kjvm_entry_gate(const struct kjvm_method *method)
{
	/* The entry is set by a release store, after the code that it points into is complete. */
	return kjvm_if_gate(smp_load_acquire(&method->entry));
}

/* The instruction at which a call of @code starts. An entry gate is the last instruction. */
static inline struct kjvm_insn *kjvm_code_entry(struct kjvm_code *code)
{
	return code->has_gates ? &code->insns[code->nr_insns - 1 - KJVM_GATE_UNITS] : code->insns;
}

#endif
