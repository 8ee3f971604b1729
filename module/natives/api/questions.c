// SPDX-License-Identifier: GPL-2.0
/* kjvm.internal.Questions. Each method is about the question that the calling thread answers. */
#include "natives/natives.h"
#include "natives/string_array.h"
#include "runtime/thread/threads.h"
#include "sandbox/io/questions.h"

static int await_question(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool has_question;
	int status;

	kjvm_set_thread_status(thread, KJVM_THREAD_WAITING);
	kjvm_enter_safe_region(&thread->mutator);
	has_question = kjvm_question_await(thread->vm->sandbox);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (status)
		return status;
	kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	return kjvm_return_int(thread, has_question);
}

static int throw_no_question(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_IllegalStateException, "this thread answers no question");
}

static int words(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_question *question = kjvm_question_in_hand(thread->vm->sandbox);

	return question ? kjvm_return_string_list(thread, &question->words) :
			  throw_no_question(thread);
}

static int input(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_question *question = kjvm_question_in_hand(thread->vm->sandbox);
	jref copy;

	if (!question)
		return throw_no_question(thread);
	copy = kjvm_new_bytes(thread, question->data ?: "", question->size);
	if (copy) {
		kjvm_free(question->data);
		question->data = NULL;
		question->size = 0;
	}
	return kjvm_return_new(thread, copy);
}

static int is_abandoned(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_question *question = kjvm_question_in_hand(thread->vm->sandbox);

	return question ? kjvm_return_int(thread, READ_ONCE(question->is_abandoned)) :
			  throw_no_question(thread);
}

static int reply(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref bytes = args[1].ref;

	if (!bytes)
		return kjvm_throw_null(thread);
	if (args[0].u > KJVM_REPLY_TOO_LARGE || kjvm_length(thread, bytes) > KJVM_QUESTION_MAX)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	return kjvm_question_reply(thread->vm->sandbox, args[0].u, kjvm_elements(thread, bytes),
				   kjvm_length(thread, bytes));
}

static const struct kjvm_native methods[] = {
	{ "awaitQuestion", "()Z", await_question },
	{ "input", "()[B", input },
	{ "isAbandoned", "()Z", is_abandoned },
	{ "reply", "(I[B)V", reply },
	{ "words", "()[Ljava/lang/String;", words },
};

KJVM_NATIVES(Questions, "kjvm/internal/Questions", methods);
