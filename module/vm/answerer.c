// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a new kernel thread into a Java thread that runs kjvm.internal.Questions. The program has
 * no part in that, so any VM can be asked.
 */
#include "natives/api/module.h"
#include "natives/natives.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/threads.h"
#include "sandbox/io/questions.h"
#include "vm/answerer.h"
#include "vm/boot.h"

#define QUESTIONS "kjvm/internal/Questions"

static int serve(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class;
	struct kjvm_method *method;
	int status = kjvm_provide_api(thread, KJVM_NAME(QUESTIONS));

	if (status)
		return status;
	class = kjvm_load_class(thread, thread->vm->boot_loader, KJVM_NAME(QUESTIONS));
	status = IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
	if (status)
		return status;
	method = kjvm_declared_method(class, KJVM_NAME("serve"), KJVM_NAME("()V"));
	if (!method || !kjvm_method_is_static(method))
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "serve");
	task->step = 1;
	kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	kjvm_push_call(thread, method);
	return -KJVM_PENDING;
}

static int live(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (task->step) {
		kjvm_desk_leave(thread->vm->sandbox);
		return thread->object ? kjvm_end_thread(thread, task) : 0;
	}
	if (thread->object)
		return serve(thread, task);
	return kjvm_construct(thread, KJVM_Thread, kjvm_handle(thread, KJVM_NULL),
			      &thread->vm->roots[KJVM_ROOT_SYSTEM_GROUP], "Question Handler");
}

/* The Java code catches all that it can report, so only a lack of memory leads here. */
static int give_up(struct kjvm_thread *thread, struct kjvm_task *task)
{
	task->step = 1;
	return 0;
}

static const struct kjvm_task_type answerer_life = { live, give_up };

void kjvm_run_answerer(void *desk)
{
	struct kjvm_vm *vm = ((struct kjvm_desk *)desk)->vm;

	kjvm_desk_sit_down(vm->sandbox, desk);
	kjvm_become_daemon(vm, &answerer_life);
	kjvm_desk_leave(vm->sandbox);
}
