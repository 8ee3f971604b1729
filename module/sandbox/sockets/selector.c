// SPDX-License-Identifier: GPL-2.0
/*
 * Selectors. The kernel's epoll is for processes only, so this does the same for endpoints. Each
 * event puts its endpoint on a list, and a selection polls only the endpoints on that list. Idle
 * connections therefore cost it no time.
 */

#include <linux/poll.h>

#include "sandbox/sockets/internal.h"

#define ONE_SHOT ((__force u32)EPOLLONESHOT)

/**
 * struct kjvm_selector - an endpoint that watches others
 * @endpoint: must come first. Its lock also guards @ready.
 * @scan_lock: held while its interests are polled or changed; taken after the interest lock
 * @interests: all of them
 * @ready: those whose endpoints may have an event
 * @is_nested: it has been in another selector, and so cannot have selectors itself
 */
struct kjvm_selector {
	struct kjvm_endpoint endpoint;
	struct mutex scan_lock;
	struct list_head interests, ready;
	bool is_nested;
};

/**
 * struct interest - an endpoint in a selector. It is removed before either of those is freed.
 * @watcher: its events are 0 after the one shot
 * @selector: the selector
 * @target: the endpoint
 * @node: in the selector's interests
 * @ready: in the selector's list of that name, in a scan's own list, or empty
 * @fd: what to report
 * @is_one_shot: it is reported once, until it is changed
 */
struct interest {
	struct kjvm_watcher watcher;
	struct kjvm_selector *selector;
	struct kjvm_endpoint *target;
	struct list_head node, ready;
	int fd;
	bool is_one_shot;
};

static struct kjvm_selector *selector_of(struct kjvm_endpoint *endpoint)
{
	return container_of(endpoint, struct kjvm_selector, endpoint);
}

int kjvm_create_selector(struct kjvm_sockets *sockets)
{
	struct kjvm_selector *selector;

	selector = kjvm_begin_endpoint(sockets, KJVM_SELECTOR, sizeof(*selector));
	if (IS_ERR(selector))
		return PTR_ERR(selector);
	selector->endpoint.level = 1;
	mutex_init(&selector->scan_lock);
	INIT_LIST_HEAD(&selector->interests);
	INIT_LIST_HEAD(&selector->ready);
	return kjvm_finish_endpoint(&selector->endpoint, 0);
}

bool kjvm_selector_is_ready(struct kjvm_endpoint *selector)
{
	return !list_empty(&selector_of(selector)->ready);
}

void kjvm_mark_ready(struct kjvm_watcher *watcher)
{
	struct interest *interest = container_of(watcher, struct interest, watcher);
	struct kjvm_endpoint *selector = &interest->selector->endpoint;
	unsigned long flags;

	spin_lock_irqsave_nested(&selector->lock, flags, READ_ONCE(selector->level));
	if (list_empty(&interest->ready)) {
		list_add_tail(&interest->ready, &interest->selector->ready);
		kjvm_tell_watchers_locked(selector, POLLIN);
	}
	spin_unlock_irqrestore(&selector->lock, flags);
}

/* With a NULL @selector, finds any interest in @target. The caller has the interest lock. */
static struct interest *find_interest(struct kjvm_selector *selector, struct kjvm_endpoint *target)
{
	struct interest *interest, *found = NULL;
	struct kjvm_watcher *watcher;

	spin_lock_irq(&target->lock);
	list_for_each_entry(watcher, &target->watchers, node) {
		interest = container_of(watcher, struct interest, watcher);
		if (!watcher->task && (!selector || interest->selector == selector)) {
			found = interest;
			break;
		}
	}
	spin_unlock_irq(&target->lock);
	return found;
}

static void remove_interest(struct interest *interest)
{
	struct kjvm_selector *selector = interest->selector;

	mutex_lock(&selector->scan_lock);
	kjvm_unwatch_endpoint(interest->target, &interest->watcher);
	spin_lock_irq(&selector->endpoint.lock);
	list_del(&interest->ready);
	spin_unlock_irq(&selector->endpoint.lock);
	list_del(&interest->node);
	mutex_unlock(&selector->scan_lock);
	kjvm_free(interest);
}

static void arm(struct interest *interest, u32 events)
{
	struct kjvm_selector *selector = interest->selector;

	mutex_lock(&selector->scan_lock);
	interest->is_one_shot = events & ONE_SHOT;
	/* The lock orders this before the poll, as in kjvm_watch_endpoint(). */
	spin_lock_irq(&interest->target->lock);
	WRITE_ONCE(interest->watcher.events, (events & ~ONE_SHOT) | KJVM_POLL_ALWAYS);
	spin_unlock_irq(&interest->target->lock);
	if (kjvm_poll_endpoint(interest->target) & interest->watcher.events)
		kjvm_mark_ready(&interest->watcher);
	mutex_unlock(&selector->scan_lock);
}

/* The library's pollers for virtual threads need two levels. More could form a loop. */
static int nest(struct kjvm_selector *outer, struct kjvm_selector *inner)
{
	if (outer == inner || outer->is_nested || inner->endpoint.level > 1)
		return -ELOOP;
	inner->is_nested = true;
	WRITE_ONCE(outer->endpoint.level, 2);
	return 0;
}

static int add_interest(struct kjvm_selector *selector, struct kjvm_endpoint *target, int fd,
			u32 events)
{
	struct interest *interest;

	if (target->kind == KJVM_SELECTOR && nest(selector, selector_of(target)))
		return -ELOOP;
	interest = kjvm_alloc(&target->sockets->sandbox->account, KJVM_USE_INTERNAL,
			      sizeof(*interest));
	if (!interest)
		return -ENOMEM;
	interest->selector = selector;
	interest->target = target;
	interest->fd = fd;
	INIT_LIST_HEAD(&interest->ready);
	list_add(&interest->node, &selector->interests);
	if (READ_ONCE(target->is_serving))
		WRITE_ONCE(selector->endpoint.is_serving, true);
	kjvm_watch_endpoint(target, &interest->watcher);
	arm(interest, events);
	return 0;
}

static int change_locked(struct kjvm_selector *selector, int op, struct kjvm_endpoint *target,
			 int fd, u32 events)
{
	struct interest *interest = find_interest(selector, target);

	/* A closed endpoint has left its selectors for good, or waits for our lock to do so. */
	if (READ_ONCE(target->is_closed))
		return -EBADF;
	if (op == EPOLL_CTL_ADD)
		return interest ? -EEXIST : add_interest(selector, target, fd, events);
	if (!interest)
		return -ENOENT;
	if (op == EPOLL_CTL_DEL)
		remove_interest(interest);
	else
		arm(interest, events);
	return 0;
}

int kjvm_change_interest(struct kjvm_endpoint *selector, int op, int fd, u32 events)
{
	struct kjvm_sockets *sockets = selector->sockets;
	struct kjvm_endpoint *target = kjvm_get_endpoint(sockets, fd);
	int err;

	if (!target)
		return -EBADF;
	mutex_lock(&sockets->interest_lock);
	err = change_locked(selector_of(selector), op, target, fd, events);
	mutex_unlock(&sockets->interest_lock);
	kjvm_put_endpoint(target);
	return err;
}

void kjvm_leave_selectors(struct kjvm_endpoint *endpoint)
{
	struct interest *interest;

	mutex_lock(&endpoint->sockets->interest_lock);
	while ((interest = find_interest(NULL, endpoint)))
		remove_interest(interest);
	mutex_unlock(&endpoint->sockets->interest_lock);
}

void kjvm_release_selector(struct kjvm_endpoint *selector)
{
	struct interest *interest, *next;

	mutex_lock(&selector->sockets->interest_lock);
	list_for_each_entry_safe(interest, next, &selector_of(selector)->interests, node) {
		remove_interest(interest);
		cond_resched();
	}
	mutex_unlock(&selector->sockets->interest_lock);
}

/* The interest leaves the list before its poll, so an event during the poll puts it back. */
static u32 check(struct interest *interest)
{
	struct kjvm_endpoint *selector = &interest->selector->endpoint;
	u32 events;

	spin_lock_irq(&selector->lock);
	list_del_init(&interest->ready);
	spin_unlock_irq(&selector->lock);
	events = kjvm_poll_endpoint(interest->target) & interest->watcher.events;
	if (events && interest->is_one_shot)
		WRITE_ONCE(interest->watcher.events, 0);
	else if (events)
		kjvm_mark_ready(&interest->watcher);
	return events;
}

u32 kjvm_collect_ready(struct kjvm_endpoint *endpoint, struct kjvm_ready *ready, u32 most)
{
	struct kjvm_selector *selector = selector_of(endpoint);
	LIST_HEAD(candidates);
	u32 count = 0;

	mutex_lock(&selector->scan_lock);
	spin_lock_irq(&endpoint->lock);
	list_splice_init(&selector->ready, &candidates);
	spin_unlock_irq(&endpoint->lock);

	while (count < most && !list_empty(&candidates)) {
		struct interest *interest = list_first_entry(&candidates, struct interest, ready);
		u32 events = check(interest);

		if (events)
			ready[count++] = (struct kjvm_ready){ events, interest->fd };
		cond_resched();
	}

	/* Those that have not had their turn come first next time. */
	if (!list_empty(&candidates)) {
		spin_lock_irq(&endpoint->lock);
		list_splice(&candidates, &selector->ready);
		kjvm_tell_watchers_locked(endpoint, POLLIN);
		spin_unlock_irq(&endpoint->lock);
	}
	mutex_unlock(&selector->scan_lock);
	return count;
}
