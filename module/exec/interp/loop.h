/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The body of the dispatch loop: a handler for each opcode, and the ways out.
 * The function that includes it has a @thread, and defines DISPATCH_TO(op),
 * which goes to the label op_NAME or op_NAME_ACC.
 *
 * Only the exits sleep or are GC points. They write the registers back to the
 * thread, and read all of them again afterwards. A slow path trusts that it is
 * called for the right instruction, and the loop trusts its answer, so there is
 * a barrier against speculation on each side of it.
 */

/* This acquire pairs with kjvm_publish(), so a new opcode is never seen with old operands. */
#define NEXT_OP()	smp_load_acquire(&r->pc->op)
/* The same acquire, for the instruction at which the loop starts or goes on after an exit. */
#define RESUMED_OP()	(smp_load_acquire(&thread->pc->op) & ~KJVM_ACC)

#define DISPATCH(op)	do { chosen = (op); DISPATCH_TO(chosen); } while (0)

/*
 * The processor predicts which handler comes next, and a program can train it to predict a wrong
 * one. That handler would misread the instruction: it could take a constant for an address or for a
 * jump. So each handler first compares its own opcode with the chosen one, without a branch, and
 * has a null pc if they differ.
 */
#ifndef CHECKED_PC
#define CHECKED_PC(op)	kjvm_zero_unless_equal(r->pc, chosen, op)
#endif

#define HANDLE(name) do {						\
	r->pc = CHECKED_PC(OP_##name##_ACC);				\
	outcome = step_##name(r);					\
	if (outcome == WENT_ON)						\
		DISPATCH(NEXT_OP());					\
	if (outcome == JUMPED)						\
		DISPATCH(NEXT_OP());					\
	goto leave;							\
} while (0)

#define TWO_LABELS(name) \
	op_##name: load_operand(r); chosen |= KJVM_ACC; op_##name##_ACC: HANDLE(name);
#define ONE_LABEL(name)		op_##name: chosen |= KJVM_ACC; HANDLE(name);
#define KJVM_OP(name, result, a, b, ...) BY_ENTRIES(b, TWO_LABELS, ONE_LABEL)(name)
#define EXIT_PATH(name, function) [EXIT_##name] = function,

	static kjvm_slow_path * const slow_paths[] = { SLOW_EXITS(EXIT_PATH) };
	struct registers registers = { .thread = thread }, *r = &registers;
	enum outcome outcome = JUMPED;
	int status = 0;
	u64 chosen;

	if (!kjvm_is_borrowed(thread))
		goto handle_status;
	status = RESUMED_OP();
	goto run;

	KJVM_ALL_OPS

leave:
	if (outcome == EXIT_STATUS) {
		status = r->status;
		goto handle_status;
	}
	save_registers(r);
	if (outcome == EXIT_REAL_CALL) {
		status = OP_CALL_STATIC;
		goto substitute;
	}
	if (outcome == EXIT_CACHE_MISS) {
		kjvm_speculation_barrier();
		status = kjvm_make_megamorphic(thread);
		goto substitute;
	}
	if (outcome == EXIT_OPEN_FPU) {
		if (kjvm_try_open_fpu(thread))
			goto resume;
		outcome = EXIT_PARK;
	}

	thread->budget -= KJVM_SLOW_WORK;
	kjvm_close_fpu(thread);
	kjvm_speculation_barrier();
	status = kjvm_is_borrowed(thread) ? kjvm_slow_borrowed(thread, slow_paths[outcome]) :
					    slow_paths[outcome](thread);
	if (unlikely(status == -ENOMEM))
		status = kjvm_slow_again(thread, slow_paths[outcome]);
	if (status > 0) {
		thread->nr_handles = 0;
		goto substitute;
	}
handle_status:
	kjvm_close_fpu(thread);
	if (status == -KJVM_YIELDED || !kjvm_handle_status(thread, status))
		return;
resume:
	status = RESUMED_OP();
substitute:
	kjvm_speculation_barrier();
run:
	/* Run the operation in @status. It lacks KJVM_ACC, so it loads slot b itself. */
	load_registers(r);
	r->acc = 0;
	DISPATCH(status);
