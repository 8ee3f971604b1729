// SPDX-License-Identifier: GPL-2.0
/* The table of descriptors, an endpoint's life, and waking those who wait for it. */

#include <linux/sched.h>
#include <linux/slab.h>

#include "sandbox/memory/headroom.h"
#include "sandbox/sockets/internal.h"

/* Descriptors are given in turn, so that a stale one seldom names a new endpoint. */
#define INDICES XA_LIMIT(0, INT_MAX - KJVM_FIRST_SOCKET_FD)

/* The table counts from 0, because a look-up takes a step for each six bits of the index. */
static u32 index_of(int fd)
{
	return (u32)fd - KJVM_FIRST_SOCKET_FD;
}

u32 kjvm_sockets_count(const struct kjvm_sandbox *sandbox)
{
	return sandbox->sockets ? atomic_read(&sandbox->sockets->nr_descriptors) : 0;
}

u32 kjvm_max_descriptors(const struct kjvm_sockets *sockets)
{
	return sockets->max_descriptors;
}

void *kjvm_begin_endpoint(struct kjvm_sockets *sockets, enum kjvm_endpoint_kind kind, size_t size)
{
	struct kjvm_endpoint *endpoint = NULL;
	struct kjvm_claim claim;
	int err = -EMFILE;

	if (atomic_inc_return(&sockets->nr_descriptors) + kjvm_host_count_files(sockets->sandbox) >
	    sockets->max_descriptors)
		goto uncount;
	err = kjvm_pay_for_endpoint(sockets);
	if (err)
		goto uncount;
	if (kjvm_begin_claim(&claim, sockets->sandbox->account.memcg, KJVM_ENDPOINT_COST))
		endpoint = kzalloc(size, GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	kjvm_end_claim(&claim);
	if (!endpoint)
		goto refund;
	refcount_set(&endpoint->refs, 1);
	endpoint->kind = kind;
	endpoint->sockets = sockets;
	endpoint->is_blocking = true;
	spin_lock_init(&endpoint->lock);
	INIT_LIST_HEAD(&endpoint->watchers);
	return endpoint;

refund:
	kjvm_refund_endpoint(sockets);
	err = -ENOBUFS;
uncount:
	atomic_dec(&sockets->nr_descriptors);
	return ERR_PTR(err);
}

int kjvm_finish_endpoint(struct kjvm_endpoint *endpoint, int err)
{
	struct kjvm_sockets *sockets = endpoint->sockets;
	u32 index;

	err = err ?: xa_alloc_cyclic(&sockets->table, &index, endpoint, INDICES, &sockets->next,
				     GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (err >= 0)
		return KJVM_FIRST_SOCKET_FD + index;
	atomic_dec(&sockets->nr_descriptors);
	kjvm_put_endpoint(endpoint);
	return err == -ENOMEM ? -ENOBUFS : err;
}

void kjvm_free_endpoint(struct kjvm_endpoint *endpoint)
{
	kjvm_refund_endpoint(endpoint->sockets);
	kfree_rcu(endpoint, rcu);
}

struct kjvm_endpoint *kjvm_get_endpoint(struct kjvm_sockets *sockets, int fd)
{
	struct kjvm_endpoint *endpoint;

	if (!sockets)
		return NULL;
	rcu_read_lock();
	endpoint = xa_load(&sockets->table, index_of(fd));
	if (endpoint && !refcount_inc_not_zero(&endpoint->refs))
		endpoint = NULL;
	rcu_read_unlock();
	return endpoint;
}

void kjvm_put_endpoint(struct kjvm_endpoint *endpoint)
{
	if (!refcount_dec_and_test(&endpoint->refs))
		return;
	if (endpoint->kind == KJVM_SOCKET) {
		kjvm_release_socket(kjvm_socket_of(endpoint));
		return;
	}
	if (endpoint->kind == KJVM_SELECTOR)
		kjvm_release_selector(endpoint);
	kjvm_free_endpoint(endpoint);
}

u32 kjvm_poll_endpoint(struct kjvm_endpoint *endpoint)
{
	if (READ_ONCE(endpoint->is_closed))
		return POLLHUP;
	switch (endpoint->kind) {
	case KJVM_SOCKET:
		return kjvm_poll_socket(kjvm_socket_of(endpoint));
	case KJVM_SELECTOR:
		return kjvm_selector_is_ready(endpoint) ? POLLIN : 0;
	default:
		return READ_ONCE(endpoint->is_set) ? POLLIN : 0;
	}
}

/*
 * A waiter calls this and then polls, while whoever changes the endpoint notifies afterwards. Both
 * take the lock in between. So either the poll sees the change, or the watcher is notified.
 */
void kjvm_watch_endpoint(struct kjvm_endpoint *endpoint, struct kjvm_watcher *watcher)
{
	spin_lock_irq(&endpoint->lock);
	list_add_tail(&watcher->node, &endpoint->watchers);
	spin_unlock_irq(&endpoint->lock);
}

void kjvm_unwatch_endpoint(struct kjvm_endpoint *endpoint, struct kjvm_watcher *watcher)
{
	spin_lock_irq(&endpoint->lock);
	list_del(&watcher->node);
	spin_unlock_irq(&endpoint->lock);
}

/* This recurses through kjvm_mark_ready(), once for each level of selectors. */
void kjvm_tell_watchers_locked(struct kjvm_endpoint *endpoint, u32 events)
{
	struct kjvm_watcher *watcher;

	lockdep_assert_held(&endpoint->lock);
	list_for_each_entry(watcher, &endpoint->watchers, node) {
		if (!(READ_ONCE(watcher->events) & events))
			continue;
		if (watcher->task) {
			WRITE_ONCE(watcher->is_woken, true);
			wake_up_process(watcher->task);
		} else {
			kjvm_mark_ready(watcher);
		}
	}
}

void kjvm_tell_watchers(struct kjvm_endpoint *endpoint, u32 events)
{
	unsigned long flags;

	spin_lock_irqsave(&endpoint->lock, flags);
	kjvm_tell_watchers_locked(endpoint, events);
	spin_unlock_irqrestore(&endpoint->lock, flags);
}

void kjvm_retire_endpoint(struct kjvm_endpoint *endpoint)
{
	WRITE_ONCE(endpoint->is_closed, true);
	kjvm_leave_selectors(endpoint);
	kjvm_tell_watchers(endpoint, POLLHUP);
}

int kjvm_close_descriptor(struct kjvm_sockets *sockets, int fd)
{
	struct kjvm_endpoint *endpoint = xa_erase(&sockets->table, index_of(fd));

	if (!endpoint)
		return -EBADF;
	atomic_dec(&sockets->nr_descriptors);
	kjvm_retire_endpoint(endpoint);
	kjvm_put_endpoint(endpoint);
	return 0;
}

int kjvm_swap_descriptors(struct kjvm_sockets *sockets, int fd, int other_fd)
{
	struct kjvm_endpoint *one, *other;

	xa_lock(&sockets->table);
	one = xa_load(&sockets->table, index_of(fd));
	other = xa_load(&sockets->table, index_of(other_fd));
	if (one && other) {
		/* Both entries exist, so nothing is allocated. */
		__xa_store(&sockets->table, index_of(fd), other, GFP_NOWAIT);
		__xa_store(&sockets->table, index_of(other_fd), one, GFP_NOWAIT);
	}
	xa_unlock(&sockets->table);
	return one && other ? 0 : -EBADF;
}

int kjvm_create_signal(struct kjvm_sockets *sockets)
{
	struct kjvm_endpoint *signal = kjvm_begin_endpoint(sockets, KJVM_SIGNAL, sizeof(*signal));

	return IS_ERR(signal) ? PTR_ERR(signal) : kjvm_finish_endpoint(signal, 0);
}

void kjvm_set_signal(struct kjvm_endpoint *signal)
{
	WRITE_ONCE(signal->is_set, true);
	kjvm_tell_watchers(signal, POLLIN);
}
