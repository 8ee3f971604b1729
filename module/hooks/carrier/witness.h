/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A witness is told what becomes of one event: why it is held, and why it gets the failure verdict.
 * Only the paths that hold or fail an event look for one, so a call that starts and ends inline
 * pays nothing for this.
 */
#ifndef KJVM_HOOKS_CARRIER_WITNESS_H
#define KJVM_HOOKS_CARRIER_WITNESS_H

#include <linux/percpu.h>

#include "lib/name.h"
#include "uapi/kjvm_capture.h"

/**
 * struct kjvm_witness - follows one event
 * @failure: the first reason that was found for giving the event the failure verdict
 * @thrown: the class of the handler's exception, or empty; valid only during @released
 * @held: called under the pool's lock if the event is held. Another CPU may then call @released
 *	at any time, even before kjvm_handler_call() has returned.
 * @released: called in a task, just before the verdict on the held @event is carried out
 *
 * A witness without these two functions is forgotten when its event is held.
 */
struct kjvm_witness {
	enum kjvm_failure_reason failure;
	struct kjvm_name thrown;
	void (*held)(struct kjvm_witness *witness, enum kjvm_hold_reason reason);
	void (*released)(struct kjvm_witness *witness, const void *event, int verdict);
};

/* Set around a call of kjvm_handler_call(), with bottom halves off. Otherwise it is NULL. */
DECLARE_PER_CPU(struct kjvm_witness *, kjvm_witness);

/* @witness may be NULL. */
static inline void kjvm_tell_failure(struct kjvm_witness *witness, enum kjvm_failure_reason reason)
{
	if (witness && !witness->failure)
		witness->failure = reason;
}

/* The same for the event that is arriving on this CPU. */
static inline void kjvm_tell_failure_here(enum kjvm_failure_reason reason)
{
	kjvm_tell_failure(this_cpu_read(kjvm_witness), reason);
}

#endif
