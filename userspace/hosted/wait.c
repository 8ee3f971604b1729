// SPDX-License-Identifier: GPL-2.0
/* Wait queues and completions. */

#include <linux/completion.h>

#define DONE_FOR_ALL UINT_MAX

void init_waitqueue_head(wait_queue_head_t *queue)
{
	spin_lock_init(&queue->lock);
	INIT_LIST_HEAD(&queue->head);
}

void prepare_to_wait(wait_queue_head_t *queue, struct wait_queue_entry *wait, int state)
{
	spin_lock(&queue->lock);
	if (list_empty(&wait->entry))
		list_add(&wait->entry, wait->exclusive ? queue->head.prev : &queue->head);
	set_current_state(state);
	spin_unlock(&queue->lock);
}

void prepare_to_wait_exclusive(wait_queue_head_t *queue, struct wait_queue_entry *wait, int state)
{
	wait->exclusive = true;
	prepare_to_wait(queue, wait, state);
}

void finish_wait(wait_queue_head_t *queue, struct wait_queue_entry *wait)
{
	__set_current_state(TASK_RUNNING);
	spin_lock(&queue->lock);
	list_del_init(&wait->entry);
	spin_unlock(&queue->lock);
}

static void wake_up_locked(wait_queue_head_t *queue, bool all)
{
	struct wait_queue_entry *wait, *next;

	list_for_each_entry_safe(wait, next, &queue->head, entry) {
		if (!wake_up_process(wait->task))
			continue;
		list_del_init(&wait->entry);
		if (wait->exclusive && !all)
			break;
	}
}

void hosted_wake_up(wait_queue_head_t *queue, bool all)
{
	spin_lock(&queue->lock);
	wake_up_locked(queue, all);
	spin_unlock(&queue->lock);
}

void init_completion(struct completion *completion)
{
	completion->done = 0;
	init_waitqueue_head(&completion->wait);
}

static void complete_for(struct completion *completion, bool all)
{
	spin_lock(&completion->wait.lock);
	if (all)
		completion->done = DONE_FOR_ALL;
	else if (completion->done != DONE_FOR_ALL)
		completion->done++;
	wake_up_locked(&completion->wait, true);
	spin_unlock(&completion->wait.lock);
}

void complete(struct completion *completion)
{
	complete_for(completion, false);
}

void complete_all(struct completion *completion)
{
	complete_for(completion, true);
}

bool try_wait_for_completion(struct completion *completion)
{
	bool done;

	spin_lock(&completion->wait.lock);
	done = completion->done;
	if (done && completion->done != DONE_FOR_ALL)
		completion->done--;
	spin_unlock(&completion->wait.lock);
	return done;
}

void wait_for_completion(struct completion *completion)
{
	wait_event(completion->wait, try_wait_for_completion(completion));
}
