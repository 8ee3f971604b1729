// SPDX-License-Identifier: GPL-2.0
/* kjvm.Script, and kjvm.Handover behind it. */
#include "natives/natives.h"
#include "sandbox/resident/control.h"
#include "sandbox/resident/handover.h"

static int ready(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_reach_phase(thread->vm->sandbox, KJVM_PHASE_READY);
	return 0;
}

static int name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const char *name = thread->vm->options->name;

	if (!name)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(name)));
}

static const struct kjvm_native script_methods[] = {
	{ "name0", "()Ljava/lang/String;", name },
	{ "ready0", "()V", ready },
};

KJVM_NATIVES(Script, "kjvm/Script", script_methods);

static int has_predecessor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_handover_has_predecessor(thread->vm->sandbox));
}

static int serve(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_handover_serve(thread->vm->sandbox));
}

static int await_task(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int task;

	kjvm_enter_safe_region(&thread->mutator);
	task = kjvm_handover_await_task(thread->vm->sandbox);
	return kjvm_leave_safe_region(&thread->mutator) ?: kjvm_return_int(thread, task);
}

static int finish_task(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_error problem = {};

	if (args[0].u >= KJVM_NR_HANDOVER_TASKS)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	if (args[1].ref)
		kjvm_encode_string(thread, args[1].ref, problem.text, sizeof(problem.text));
	kjvm_handover_finish_task(thread->vm->sandbox, args[0].u, problem.text);
	return 0;
}

static int answer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref state = args[0].ref;

	if (!state)
		return kjvm_throw_null(thread);
	kjvm_handover_answer(thread->vm->sandbox, kjvm_elements(thread, state),
			     kjvm_length(thread, state));
	return 0;
}

static int explain_silence(struct kjvm_thread *thread, int err)
{
	/* The VM frees memory and asks again, which is of no use once there is nobody to ask. */
	if (err == -ENOMEM && kjvm_handover_has_predecessor(thread->vm->sandbox))
		return err;
	kjvm_throw(thread, KJVM_IllegalStateException, "VM %u cannot hand over its state: ",
		   thread->vm->sandbox->script.replaces);
	if (err == -E2BIG)
		kjvm_say(thread, "it is larger than %d MiB", KJVM_HANDOVER_MAX / SZ_1M);
	else if (err == -ENOMEM)
		kjvm_say(thread, "this VM had no memory for it");
	else if (err == -ETIMEDOUT)
		kjvm_say(thread, "no answer within %d s", KJVM_HANDOVER_SECONDS);
	else
		kjvm_say(thread, "it %s", err == -EBUSY ? "is paused" : "has ended");
	return kjvm_say(thread, "; --no-state replaces it without");
}

/*
 * Asks the VM that is being replaced for its state. The argument says whether the caller already
 * has an earlier copy. If so, it is no error that the other VM has ended.
 */
static int ask(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool has_copy = args[0].i;
	void *state;
	int status;
	u32 size;

	kjvm_enter_safe_region(&thread->mutator);
	state = kjvm_handover_ask(thread->vm->sandbox, &size);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (has_copy && state == ERR_PTR(-ESRCH))
		state = NULL;
	if (IS_ERR(state))
		return status ?: explain_silence(thread, PTR_ERR(state));
	if (!status)
		status = state ? kjvm_return_new(thread, kjvm_new_bytes(thread, state, size)) :
				 kjvm_return_ref(thread, KJVM_NULL);
	kjvm_free(state);
	return status;
}

static const struct kjvm_native handover_methods[] = {
	{ "answer", "([B)V", answer },
	{ "ask", "(Z)[B", ask },
	{ "awaitTask", "()I", await_task },
	{ "finishTask", "(ILjava/lang/String;)V", finish_task },
	{ "hasPredecessor", "()Z", has_predecessor },
	{ "serve", "()Z", serve },
};

KJVM_NATIVES(Handover, "kjvm/Handover", handover_methods);
