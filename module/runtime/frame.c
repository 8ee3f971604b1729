// SPDX-License-Identifier: GPL-2.0
/* Reading frames: for stack traces, and for the collector. */
#include <linux/bitops.h>
#include <linux/sched.h>

#include "runtime/stack/code.h"
#include "runtime/stack/stack.h"
#include "runtime/task.h"

static void step_down(struct kjvm_walk *walk)
{
	const struct kjvm_frame *frame = kjvm_frame_of(walk->fp);

	walk->pc = frame->caller_pc;
	walk->fp = frame->caller_fp;
}

static bool find_method(struct kjvm_walk *walk)
{
	for (; walk->fp; step_down(walk)) {
		walk->method = kjvm_frame_of(walk->fp)->method;
		if (walk->method)
			return true;
	}
	return false;
}

bool kjvm_walk_first(struct kjvm_walk *walk, const struct kjvm_thread *thread)
{
	walk->fp = thread->fp;
	walk->pc = thread->pc;
	return find_method(walk);
}

bool kjvm_walk_next(struct kjvm_walk *walk)
{
	step_down(walk);
	return find_method(walk);
}

int kjvm_walk_bci(const struct kjvm_walk *walk)
{
	const struct kjvm_position *position = kjvm_position_of(walk->method, walk->pc);

	if (position)
		return position->bci;
	return walk->method->info->code ? 0 : KJVM_NATIVE_BCI;
}

static void visit_task(struct kjvm_task *task, struct kjvm_visitor *visitor)
{
	if (task->result_is_ref)
		kjvm_visit(visitor, &task->result.ref);
	for (u32 i = 0; i < KJVM_TASK_REFS; i++)
		kjvm_visit(visitor, &task->refs[i]);
	if (task->type->visit)
		task->type->visit(task, visitor);
}

static void visit_arguments(const struct kjvm_method *method, union kjvm_slot *slot,
			    struct kjvm_visitor *visitor)
{
	struct kjvm_name parameter;

	if (!kjvm_method_is_static(method))
		kjvm_visit(visitor, &slot++->ref);
	kjvm_for_each_parameter(parameter, method->info->descriptor) {
		enum kjvm_type type = kjvm_descriptor_type(parameter);

		if (type == KJVM_T_REF)
			kjvm_visit(visitor, &slot->ref);
		slot += kjvm_type_slots(type);
	}
}

static void visit_method(struct kjvm_vm *vm, const struct kjvm_walk *walk,
			 struct kjvm_visitor *visitor)
{
	const struct kjvm_code *code = kjvm_code_at(walk->method, walk->pc);
	const u32 *map;

	if (!code) {
		if (!kjvm_expect_entry_stub(vm, walk->method, walk->pc))
			visit_arguments(walk->method, walk->fp, visitor);
		return;
	}
	map = &code->maps[kjvm_position_in(code, walk->pc)->map];
	for (u32 first = 0; first < code->frame_slots; first += 32)
		for (u32 bits = *map++; bits; bits &= bits - 1)
			kjvm_visit(visitor, &walk->fp[first + __ffs(bits)].ref);
}

void kjvm_visit_frames(struct kjvm_thread *thread, struct kjvm_visitor *visitor, bool unloading)
{
	struct kjvm_walk walk = { .fp = thread->fp, .pc = thread->pc };

	for (u32 count = 1; walk.fp; step_down(&walk), count++) {
		walk.method = kjvm_frame_of(walk.fp)->method;
		if (walk.method)
			visit_method(thread->vm, &walk, visitor);
		else
			visit_task((struct kjvm_task *)walk.fp, visitor);

		if (unloading && walk.method) {
			jref mirror = walk.method->class->mirror;

			kjvm_visit(visitor, &mirror);
		}
		if (count % 1024 == 0)
			cond_resched();
	}
}

int kjvm_check_frames(struct kjvm_thread *thread)
{
	struct kjvm_walk walk;
	u32 count = 0;

	kjvm_for_each_frame(&walk, thread) {
		if (!kjvm_code_at(walk.method, walk.pc) &&
		    kjvm_expect_entry_stub(thread->vm, walk.method, walk.pc))
			return -EINTR;
		if (++count % 1024 == 0)
			cond_resched();
	}
	return 0;
}
