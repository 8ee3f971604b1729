// SPDX-License-Identifier: GPL-2.0
/* Delayed work, on POSIX threads. */

#include <pthread.h>

#include <linux/bug.h>
#include <linux/workqueue.h>

#include "futex.h"

static void *run(void *argument)
{
	struct delayed_work *item = argument;

	for (;;) {
		bool cancelled, is_due;
		ktime_t due;
		int changes;

		hosted_lock(&item->lock);
		cancelled = item->cancelled;
		changes = item->changes;
		due = item->due;
		is_due = due <= ktime_get();
		if (is_due)
			item->due = KTIME_MAX;
		hosted_unlock(&item->lock);

		if (cancelled)
			return NULL;
		if (is_due)
			item->work.fn(&item->work);
		else
			hosted_futex_wait(&item->changes, changes, due);
	}
}

/* The caller is a kernel thread, so the new one inherits a mask that takes no signals. */
void mod_delayed_work(void *queue, struct delayed_work *item, unsigned long delay)
{
	hosted_lock(&item->lock);
	item->due = ktime_add_ms(ktime_get(), jiffies_to_msecs(delay));
	item->changes++;
	if (!item->started)
		item->started = !WARN_ON_ONCE(pthread_create(&item->thread, NULL, run, item));
	hosted_unlock(&item->lock);
	hosted_futex_wake(&item->changes);
}

void cancel_delayed_work_sync(struct delayed_work *item)
{
	hosted_lock(&item->lock);
	item->cancelled = true;
	item->changes++;
	hosted_unlock(&item->lock);
	hosted_futex_wake(&item->changes);
	if (item->started)
		pthread_join(item->thread, NULL);
}
