/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The body of the dispatch loop: a handler for each opcode, and the ways out.
 * The function that includes it has a @thread, and defines DISPATCH_TO(op),
 * which goes to the label op_NAME or op_NAME_ACC.
 *
 * Only the exits sleep or are GC points. They write the registers back to the
 * thread, and read all of them again afterwards.
 */

/* This acquire pairs with kjvm_publish(), so a new opcode is never seen with old operands. */
#define NEXT_OP()	smp_load_acquire(&r->pc->op)

#define HANDLE(name) do {				\
	outcome = step_##name(r);			\
	if (outcome == WENT_ON)				\
		DISPATCH_TO(NEXT_OP());			\
	if (outcome == JUMPED)				\
		DISPATCH_TO(NEXT_OP());			\
	goto leave;					\
} while (0)

#define TWO_LABELS(name)	op_##name: load_operand(r); op_##name##_ACC: HANDLE(name);
#define ONE_LABEL(name)		op_##name: HANDLE(name);
#define KJVM_OP(name, result, a, b, ...) BY_ENTRIES(b, TWO_LABELS, ONE_LABEL)(name)
#define EXIT_PATH(name, function) [EXIT_##name] = function,

	static kjvm_slow_path * const slow_paths[] = { SLOW_EXITS(EXIT_PATH) };
	struct registers registers = { .thread = thread }, *r = &registers;
	enum outcome outcome = JUMPED;
	int status = 0;

	if (!kjvm_is_borrowed(thread))
		goto handle_status;
	goto resume;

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
	/* kjvm_publish() writes the operands first, so a new opcode never comes with old ones. */
	status = smp_load_acquire(&thread->pc->op) & ~KJVM_ACC;
substitute:
	/* Run the operation in @status. It lacks KJVM_ACC, so it loads slot b itself. */
	load_registers(r);
	r->acc = 0;
	DISPATCH_TO(status);
