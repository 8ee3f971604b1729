/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Questions that a process puts to a VM, on their way to a Java thread and back. Neither side ever
 * touches the other's memory, and the VM never waits for the process. All of this may sleep.
 */
#ifndef KJVM_SANDBOX_IO_QUESTIONS_H
#define KJVM_SANDBOX_IO_QUESTIONS_H

#include <linux/kref.h>

#include "lib/error.h"
#include "lib/strings.h"
#include "sandbox/io/desks.h"

struct kjvm_sandbox;

/**
 * struct kjvm_question - one question, in memory of the VM's account
 * @refs: one for its desk, and one for each user on the device's side
 * @words: constant
 * @data: belongs to the thread that answers, which frees it when it has made a copy
 * @size: of @data
 * @is_stateful: it has KJVM_ASK_STATEFUL; constant
 * @is_seen: a thread has begun to answer it
 * @is_abandoned: nobody will read the reply
 * @is_over: the fields below are set, and constant
 * @error: why there is no reply: -ESRCH, -ECONNRESET or -ENOMEM; or 0
 * @status: an enum kjvm_reply_status
 * @reply: its bytes
 * @reply_size: their number
 */
struct kjvm_question {
	struct kref refs;
	struct kjvm_strings words;
	void *data;
	u32 size;
	bool is_stateful, is_seen, is_abandoned, is_over;
	int error;
	u32 status;
	void *reply;
	u32 reply_size;
};

void kjvm_desks_init(struct kjvm_desks *desks);

/* No reference may outlast the sandbox. */
void kjvm_question_put(struct kjvm_question *question);

/* For device/ */

/**
 * kjvm_question_submit() - give a question to an idle thread, or to a new one
 * @sandbox: the VM's sandbox
 * @vm: the VM, which the caller keeps from being destroyed
 * @question: its desk takes a reference
 * @answerer: what a new thread runs. Its argument is its struct kjvm_desk.
 * @error: the text of a refusal
 *
 * Return: 0; -EAGAIN, without a text, while the question must wait for a replacement; or -ESRCH,
 * -EBUSY or -ENOMEM.
 */
int kjvm_question_submit(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm,
			 struct kjvm_question *question, void (*answerer)(void *desk),
			 struct kjvm_error *error);

bool kjvm_question_is_over(struct kjvm_sandbox *sandbox, const struct kjvm_question *question);

void kjvm_questions_admit(struct kjvm_sandbox *sandbox, enum kjvm_admission admission);

/* Waits until no stateful question is being answered, for at most @longest jiffies. */
void kjvm_questions_drain(struct kjvm_sandbox *sandbox, long longest);

/* Fails all questions of a VM that has no thread left. */
void kjvm_questions_end_run(struct kjvm_sandbox *sandbox);

/* For a thread that answers. Called from any other thread, the last three find no question. */

/* The thread's first step. */
void kjvm_desk_sit_down(struct kjvm_sandbox *sandbox, struct kjvm_desk *desk);

/* Its last step. A question that it has not answered fails. */
void kjvm_desk_leave(struct kjvm_sandbox *sandbox);

/* Sleeps until the thread has a question. Returns false if the thread is to end instead. */
bool kjvm_question_await(struct kjvm_sandbox *sandbox);

/* The thread's question, which stays valid until the thread replies or leaves; or NULL. */
struct kjvm_question *kjvm_question_in_hand(struct kjvm_sandbox *sandbox);

/* Copies the reply, and makes the thread idle. Returns 0, or -ENOMEM and changes nothing. */
int kjvm_question_reply(struct kjvm_sandbox *sandbox, enum kjvm_reply_status status,
			const void *bytes, u32 size);

#endif
