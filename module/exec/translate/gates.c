// SPDX-License-Identifier: GPL-2.0
/* Adding gates (exec/code/gate.h) to a method whose jumps are complete. */
#include <linux/minmax.h>

#include "exec/code/gate.h"
#include "exec/translate/emit.h"

static s32 distance(u32 from, u32 to)
{
	return (s32)(to - from) * (s32)sizeof(struct kjvm_insn);
}

/*
 * How often a gate is passed before it asks for compilation. Even -Xcomp lets the interpreter
 * run once, because the compiler leaves out every site that has not been resolved.
 */
static s32 first_count(const struct kjvm_options *options)
{
	return options->compile_all ? 1 : clamp_t(u64, options->compile_threshold, 1, S32_MAX);
}

/* Returns the index of the new gate. */
static u32 add_gate(struct kjvm_emitter *e, u32 target, bool is_loop)
{
	u32 at = e->nr_insns;
	struct kjvm_insn *gate = kjvm_emit_units(e, KJVM_GATE_UNITS);

	BUILD_BUG_ON(sizeof(struct kjvm_gate) != KJVM_GATE_UNITS * sizeof(*gate));
	if (e->status)
		return 0;
	gate->op = OP_GATE;
	gate->a = is_loop;
	gate->immediate = first_count(e->flow.thread->vm->options);
	gate->jump = distance(at, target);
	e->positions[at] = e->positions[target];
	return at;
}

/* The code of a class initialiser runs once, and is freed when it returns. */
static bool may_be_compiled(const struct kjvm_emitter *e)
{
	return e->flow.thread->vm->options->use_compiler && e->flow.nr_contexts == 1 &&
	       e->nr_insns <= KJVM_MAX_COMPILED_INSNS &&
	       e->flow.nr_slots <= KJVM_MAX_COMPILED_SLOTS &&
	       !kjvm_name_is(e->method->info->name, "<clinit>");
}

bool kjvm_add_gates(struct kjvm_emitter *e)
{
	u32 end = e->nr_insns - 1;
	u16 *gates;

	if (!may_be_compiled(e))
		return false;
	gates = kjvm_arena_array(&e->arena, end, sizeof(*gates));
	if (!gates) {
		e->status = -ENOMEM;
		return false;
	}
	/* The spare unit has to stay the last. */
	e->nr_insns--;
	for (u32 at = 0; at < end && !e->status; at += kjvm_insn_units(&e->insns[at])) {
		u32 target = at + e->insns[at].jump / (s32)sizeof(*e->insns);

		if (!(kjvm_op_info(e->insns[at].op)->effects & MAY_JUMP) || target > at)
			continue;
		gates[target] = gates[target] ?: add_gate(e, target, true);
		e->insns[at].jump = distance(at, gates[target]);
	}
	add_gate(e, 0, false);
	kjvm_emit_units(e, 1);
	return true;
}
