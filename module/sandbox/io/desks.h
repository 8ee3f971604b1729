/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a sandbox where questions wait for their replies; questions.h has the functions. */
#ifndef KJVM_SANDBOX_IO_DESKS_H
#define KJVM_SANDBOX_IO_DESKS_H

#include <linux/spinlock.h>
#include <linux/wait.h>

#include "uapi/kjvm_questions.h"

/**
 * struct kjvm_desk - the place of one thread that answers questions
 * @vm: the thread's VM, or NULL if the desk is free
 * @task: the thread, once it has started
 * @question: the one that it is to answer, with a reference; or NULL while it is idle
 */
struct kjvm_desk {
	struct kjvm_vm *vm;
	struct task_struct *task;
	struct kjvm_question *question;
};

/* What happens to a new question that may change the script's state. */
enum kjvm_admission {
	KJVM_ADMIT,
	KJVM_ADMIT_LATER,	/* the VM is being replaced */
	KJVM_ADMIT_NEVER,	/* it has been replaced */
};

/**
 * struct kjvm_desks - a VM's desks. There is no queue: each question gets a desk at once, or is
 *	refused.
 * @lock: guards @admission, @desk, and the outcome of each question
 * @admission: for stateful questions
 * @asked: idle threads wait here
 * @changed: those who wait for a reply or for @admission wait here
 * @desk: the desks
 */
struct kjvm_desks {
	spinlock_t lock;
	enum kjvm_admission admission;
	wait_queue_head_t asked, changed;
	struct kjvm_desk desk[KJVM_QUESTIONS_AT_ONCE];
};

#endif
