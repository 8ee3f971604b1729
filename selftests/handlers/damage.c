// SPDX-License-Identifier: GPL-2.0
/*
 * Plants the mistakes that the VM must catch in its own code. $DAMAGE says which. The victims
 * are the methods of selftests/inputs/translation/Victim.java.
 */
#include <linux/bug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exec/code/check.h"
#include "exec/interp/slow.h"
#include "forgery.h"

/* The hosted build aborts at a warning. The kernel goes on, and so must this test. */
#undef WARN
#define WARN(condition, ...) ({ (condition) && fprintf(stderr, "WARNING: " __VA_ARGS__); })
#include "runtime/stack/code.c"

static bool wants(const char *damage)
{
	return !strcmp(getenv("DAMAGE") ?: "", damage);
}

static u32 find(const struct kjvm_code *code, enum kjvm_op op)
{
	for (u32 at = 0; at < code->nr_insns; at++)
		if (code->positions[at].starts_insn && kjvm_own_op(&code->insns[at]) == op)
			return at;
	abort();
}

static void damage_code(struct kjvm_code *code)
{
	u32 call = find(code, OP_CALL_SITE), load = find(code, OP_LOAD_32);
	struct kjvm_insn *branch = &code->insns[find(code, OP_IF_LT_K)];
	u32 *map = &code->maps[code->positions[load].map];

	if (wants("opcode"))
		code->insns[load].op = KJVM_NR_OPS;
	else if (wants("slot"))
		code->insns[load].c = code->frame_slots;
	else if (wants("argument"))
		code->insns[call + 1].args[0] = code->frame_slots;
	else if (wants("frame"))
		code->insns[call].c = code->frame_slots + KJVM_FRAME_SLOTS + 1;
	else if (wants("jump"))
		branch->jump = (&code->insns[call + 1] - branch) * sizeof(*branch);
	else if (wants("catch"))
		code->catches[0].target = code->nr_insns;
	else if (wants("accumulator"))
		code->insns[load].op |= KJVM_ACC;
	else if (wants("fusion"))
		code->insns[load].op = OP_LOAD_32_THEN_LOAD_32;
	else if (wants("no-map"))
		code->positions[load].map = kjvm_nr_map_words(code);
	else if (wants("lost-reference"))
		*map = 0;
	else if (wants("stray-reference"))
		*map |= BIT(code->frame_slots);
	else if (wants("end"))
		code->insns[code->nr_insns - 2].op = OP_CONST;
}

typeof(kjvm_check_code) __real_kjvm_check_code, __wrap_kjvm_check_code;
kjvm_slow_path __real_kjvm_resolve_call, __wrap_kjvm_resolve_call;

int __wrap_kjvm_check_code(struct kjvm_vm *vm, const struct kjvm_method *method,
			   const struct kjvm_code *code)
{
	if (kjvm_name_is(method->info->name, "damagedCode"))
		damage_code((struct kjvm_code *)code);
	return __real_kjvm_check_code(vm, method, code) ?: forge(method, (struct kjvm_code *)code);
}

/* When a method of such a name makes its first call, its caller gets a pc that is in no code. */
int __wrap_kjvm_resolve_call(struct kjvm_thread *thread)
{
	static struct kjvm_insn nowhere;
	struct kjvm_frame *frame = kjvm_frame_of(thread->fp);

	if (wants("pc") && kjvm_name_starts(frame->method->info->name, "loseCallerAnd"))
		frame->caller_pc = &nowhere;
	return __real_kjvm_resolve_call(thread);
}
