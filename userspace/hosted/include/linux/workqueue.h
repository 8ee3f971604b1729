/* SPDX-License-Identifier: GPL-2.0 */
/* Delayed work. Each item has a thread of its own, from its first use until it is cancelled. */
#ifndef HOSTED_LINUX_WORKQUEUE_H
#define HOSTED_LINUX_WORKQUEUE_H

#include <linux/sched.h>
#include <linux/spinlock.h>

struct work_struct {
	void (*fn)(struct work_struct *work);
};

/* @lock guards the rest. */
struct delayed_work {
	struct work_struct work;
	struct hosted_lock lock;
	unsigned long thread;		/* a pthread_t */
	bool started, cancelled;
	ktime_t due;			/* KTIME_MAX if it is not queued */
	int changes;			/* the thread sleeps on this */
};

#define system_unbound_wq NULL

#define INIT_DELAYED_WORK(item, function) \
	(*(item) = (struct delayed_work){ .work.fn = (function), .due = KTIME_MAX })

void mod_delayed_work(void *queue, struct delayed_work *item, unsigned long delay);

/* The item cannot be used again. */
void cancel_delayed_work_sync(struct delayed_work *item);

#endif
