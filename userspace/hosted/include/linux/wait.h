/* SPDX-License-Identifier: GPL-2.0 */
/* Wait queues. However a task is woken, it looks at its condition again. */
#ifndef HOSTED_LINUX_WAIT_H
#define HOSTED_LINUX_WAIT_H

#include <linux/list.h>
#include <linux/sched.h>

typedef struct wait_queue_head {
	spinlock_t lock;
	struct list_head head;
} wait_queue_head_t;

struct wait_queue_entry {
	struct task_struct *task;
	bool exclusive;
	struct list_head entry;
};

#define DECLARE_WAIT_QUEUE_HEAD(name) wait_queue_head_t name = { .head = LIST_HEAD_INIT(name.head) }
#define DEFINE_WAIT(name) \
	struct wait_queue_entry name = { .task = current, .entry = LIST_HEAD_INIT(name.entry) }

void init_waitqueue_head(wait_queue_head_t *queue);
void prepare_to_wait(wait_queue_head_t *queue, struct wait_queue_entry *wait, int state);
void prepare_to_wait_exclusive(wait_queue_head_t *queue, struct wait_queue_entry *wait, int state);
void finish_wait(wait_queue_head_t *queue, struct wait_queue_entry *wait);
void hosted_wake_up(wait_queue_head_t *queue, bool all);

#define wake_up(queue)				hosted_wake_up(queue, false)
#define wake_up_all(queue)			hosted_wake_up(queue, true)
#define wake_up_interruptible			wake_up
#define wake_up_interruptible_all		wake_up_all
#define waitqueue_active(queue)			(!list_empty(&(queue)->head))
#define wq_has_sleeper(queue)			({ smp_mb(); waitqueue_active(queue); })

/* Gives what is left of @timeout, at least 1, if @condition holds; else 0 or -ERESTARTSYS. */
#define HOSTED_WAIT(queue, condition, state, prepare, timeout) ({			\
	long _left = (timeout);								\
	bool _holds;									\
											\
	might_sleep();									\
	_holds = (condition);								\
	if (!_holds) {									\
		DEFINE_WAIT(_wait);							\
											\
		while (prepare(&(queue), &_wait, state), !(_holds = (condition)) && _left > 0) \
			_left = (state) == TASK_INTERRUPTIBLE && signal_pending(current) ?	\
				-ERESTARTSYS : schedule_timeout(_left);			\
		finish_wait(&(queue), &_wait);						\
	}										\
	_holds && _left <= 0 ? 1 : _left;						\
})

#define HOSTED_WAIT_LONG(queue, condition, state, prepare)                                \
	({                                                                                \
		HOSTED_WAIT(queue, condition, state, prepare, MAX_SCHEDULE_TIMEOUT) < 0 ? \
			-ERESTARTSYS :                                                    \
			0;                                                                \
	})

#define wait_event(queue, condition) \
	((void)HOSTED_WAIT_LONG(queue, condition, TASK_UNINTERRUPTIBLE, prepare_to_wait))
#define wait_event_idle				wait_event
#define wait_event_idle_exclusive(queue, condition) \
	((void)HOSTED_WAIT_LONG(queue, condition, TASK_IDLE, prepare_to_wait_exclusive))
#define wait_event_killable(queue, condition) \
	HOSTED_WAIT_LONG(queue, condition, TASK_KILLABLE, prepare_to_wait)
#define wait_event_interruptible(queue, condition) \
	HOSTED_WAIT_LONG(queue, condition, TASK_INTERRUPTIBLE, prepare_to_wait)
#define wait_event_timeout(queue, condition, timeout) \
	HOSTED_WAIT(queue, condition, TASK_UNINTERRUPTIBLE, prepare_to_wait, timeout)
#define wait_event_idle_timeout			wait_event_timeout
#define wait_event_interruptible_timeout(queue, condition, timeout) \
	HOSTED_WAIT(queue, condition, TASK_INTERRUPTIBLE, prepare_to_wait, timeout)

#endif
