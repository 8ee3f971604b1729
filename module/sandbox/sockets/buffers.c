// SPDX-License-Identifier: GPL-2.0
/*
 * Counting the sockets, and the data in their queues, against the VM's memory.
 *
 * A socket pays for what its queues hold, not for what they could hold, so an idle one is cheap and
 * a busy one has the buffers that the kernel chooses. It pays before it sends, and when data has
 * arrived. If it cannot, its buffers shrink to the kernel's minimum until it can. The kernel then
 * makes our sends and the peer's wait, as it does for any full buffer.
 *
 * Peers decide how much is queued, so they must not be able to leave the heap without memory. The
 * endpoints and the queues therefore each get only a share of the VM's limit.
 */

#include <linux/memcontrol.h>

#include "sandbox/sockets/internal.h"

#define STEP		SZ_8K
#define MUCH		SZ_256K

/* Acknowledgements and packets that arrive out of order cause no wake-up, so a sweep finds them. */
#define SWEEP_PERIOD	HZ
#define HURRIED_PERIOD	(HZ / 20)

/* The kernel would wake the OOM killer if sockets filled the starter's cgroup. */
static u64 memory_limit(const struct kjvm_account *account)
{
	u64 limit = account->limit;

#ifdef CONFIG_MEMCG
	for (struct mem_cgroup *memcg = account->memcg; memcg; memcg = parent_mem_cgroup(memcg))
		limit = min(limit, (u64)READ_ONCE(memcg->memory.max) << PAGE_SHIFT);
#endif
	return limit;
}

static bool charge(struct kjvm_sockets *sockets, atomic64_t *cost, size_t size, u32 fraction)
{
	struct kjvm_account *account = &sockets->sandbox->account;

	if (atomic64_add_return(size, cost) <= memory_limit(account) / fraction &&
	    !kjvm_charge(account, KJVM_USE_INTERNAL, size))
		return true;
	atomic64_sub(size, cost);
	return false;
}

static void refund(struct kjvm_sockets *sockets, atomic64_t *cost, size_t size)
{
	atomic64_sub(size, cost);
	kjvm_uncharge(&sockets->sandbox->account, KJVM_USE_INTERNAL, size);
}

int kjvm_pay_for_endpoint(struct kjvm_sockets *sockets)
{
	return charge(sockets, &sockets->endpoints_cost, KJVM_ENDPOINT_COST, 3) ? 0 : -ENOBUFS;
}

void kjvm_refund_endpoint(struct kjvm_sockets *sockets)
{
	refund(sockets, &sockets->endpoints_cost, KJVM_ENDPOINT_COST);
}

static size_t amount_due(const struct sock *sk, size_t extra)
{
	s64 queued = atomic_read(&sk->sk_rmem_alloc) + (s64)extra +
		     max(READ_ONCE(sk->sk_wmem_queued), sk_wmem_alloc_get(sk));

	return queued > KJVM_PREPAID_BUFFERS ? round_up(queued - KJVM_PREPAID_BUFFERS, STEP) : 0;
}

static void hurry(struct kjvm_sockets *sockets)
{
	if (!sockets->is_hurried)
		mod_delayed_work(system_power_efficient_wq, &sockets->sweep, HURRIED_PERIOD);
	sockets->is_hurried = true;
}

/* A buffer that is minimal already is left alone: the VM that shares it may have shrunk it. */
static int shrink(int *size, int minimum)
{
	int old = READ_ONCE(*size);

	if (old <= minimum)
		return 0;
	WRITE_ONCE(*size, minimum);
	return old;
}

static void throttle(struct kjvm_buffers *buffers)
{
	struct sock *sk = buffers->sk;

	WRITE_ONCE(buffers->is_throttled, true);
	buffers->receive_size = shrink(&sk->sk_rcvbuf, SOCK_MIN_RCVBUF);
	buffers->send_size = shrink(&sk->sk_sndbuf, SOCK_MIN_SNDBUF);
}

static void lift_throttle(struct kjvm_socket *socket)
{
	struct kjvm_buffers *buffers = &socket->buffers;
	struct sock *sk = buffers->sk;

	if (!buffers->is_throttled)
		return;
	WRITE_ONCE(buffers->is_throttled, false);
	if (buffers->receive_size)
		WRITE_ONCE(sk->sk_rcvbuf, buffers->receive_size);
	if (buffers->send_size)
		WRITE_ONCE(sk->sk_sndbuf, buffers->send_size);
	kjvm_tell_watchers(&socket->endpoint, POLLOUT);
}

/*
 * Without the bits in sk_userlocks, TCP would let a throttled socket's buffers grow again, and it
 * may have done so since they were shrunk. The kernel keeps other bits in the same byte, so the
 * caller must have the socket's lock.
 */
static void update_size_locks(struct kjvm_buffers *buffers)
{
	struct sock *sk = buffers->sk;

	if (buffers->are_sizes_fixed == buffers->is_throttled)
		return;
	buffers->are_sizes_fixed = buffers->is_throttled;
	if (!buffers->is_throttled) {
		sk->sk_userlocks &= ~buffers->locks;
		return;
	}
	buffers->locks = SOCK_BUF_LOCK_MASK & ~sk->sk_userlocks;
	sk->sk_userlocks |= SOCK_BUF_LOCK_MASK;
	shrink(&sk->sk_rcvbuf, SOCK_MIN_RCVBUF);
	shrink(&sk->sk_sndbuf, SOCK_MIN_SNDBUF);
}

/*
 * We cannot wait for the socket's lock, since its holder may be our caller, or be waiting for the
 * buffers' lock. If it is taken, the next payment or the next sweep tries again.
 */
static void try_to_update_size_locks(struct kjvm_socket *socket)
{
	struct kjvm_buffers *buffers = &socket->buffers;
	struct sock *sk = buffers->sk;

	if (buffers->are_sizes_fixed == buffers->is_throttled)
		return;
	if (spin_trylock(&sk->sk_lock.slock)) {
		if (!sock_owned_by_user(sk))
			update_size_locks(buffers);
		spin_unlock(&sk->sk_lock.slock);
	}
	if (buffers->are_sizes_fixed != buffers->is_throttled)
		hurry(socket->endpoint.sockets);
}

static void pay_no_more_than(struct kjvm_socket *socket, size_t due)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;

	if (due < socket->buffers.paid) {
		refund(sockets, &sockets->buffers_cost, socket->buffers.paid - due);
		WRITE_ONCE(socket->buffers.paid, due);
	}
}

/* Sockets with much queued get only half of the share, which leaves room for the others. */
static bool pay(struct kjvm_socket *socket, size_t due)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	size_t paid = socket->buffers.paid;

	if (due > paid && !charge(sockets, &sockets->buffers_cost, due - paid, due > MUCH ? 8 : 4))
		return false;
	WRITE_ONCE(socket->buffers.paid, max(due, paid));
	return true;
}

/*
 * A throttle is lifted only when there is room for the largest send too. Otherwise the socket would
 * be reported as writable, and be throttled again by the write, without end.
 */
static bool settle(struct kjvm_socket *socket, size_t due)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	struct kjvm_buffers *buffers = &socket->buffers;

	lockdep_assert_held(&sockets->buffers_lock);
	if (buffers->is_throttled && pay(socket, due + KJVM_MAX_TRANSFER))
		lift_throttle(socket);
	pay_no_more_than(socket, due);
	if (!pay(socket, due) && !buffers->is_throttled) {
		throttle(buffers);
		hurry(sockets);
	}
	try_to_update_size_locks(socket);
	return !buffers->is_throttled;
}

bool kjvm_pay_for_buffers(struct kjvm_socket *socket, size_t extra)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	size_t due = amount_due(READ_ONCE(socket->buffers.sk), extra);
	unsigned long flags;
	bool is_paid;

	if (due == READ_ONCE(socket->buffers.paid) && !READ_ONCE(socket->buffers.is_throttled))
		return true;
	spin_lock_irqsave(&sockets->buffers_lock, flags);
	is_paid = settle(socket, due);
	spin_unlock_irqrestore(&sockets->buffers_lock, flags);
	return is_paid;
}

/* Takes the lock of @sk, if there is one, and then the buffers' lock. */
static void lock_both(struct kjvm_sockets *sockets, struct sock *sk)
	__acquires(&sockets->buffers_lock)
{
	if (sk)
		lock_sock(sk);
	spin_lock_irq(&sockets->buffers_lock);
}

static void unlock_both(struct kjvm_sockets *sockets, struct sock *sk)
	__releases(&sockets->buffers_lock)
{
	spin_unlock_irq(&sockets->buffers_lock);
	if (sk)
		release_sock(sk);
}

/* The caller has both locks. */
static void restore_sizes(struct kjvm_socket *socket)
{
	lift_throttle(socket);
	update_size_locks(&socket->buffers);
}

void kjvm_lift_throttle(struct kjvm_socket *socket)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	struct sock *sk = kjvm_kernel_socket(socket)->sk;

	lock_both(sockets, sk);
	/* Another thread may be giving the socket a file that it takes over. */
	if (sk == socket->buffers.sk)
		restore_sizes(socket);
	unlock_both(sockets, sk);
}

void kjvm_start_metering(struct kjvm_socket *socket, struct sock *sk)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	struct sock *old = socket->buffers.sk;

	sock_hold(sk);
	lock_both(sockets, old);
	restore_sizes(socket);
	if (!old)
		list_add_tail(&socket->buffers.node, &sockets->metered);
	WRITE_ONCE(socket->buffers.sk, sk);
	queue_delayed_work(system_power_efficient_wq, &sockets->sweep, SWEEP_PERIOD);
	unlock_both(sockets, old);
	if (old)
		sock_put(old);
}

/* The socket is on no list. */
static void free_socket(struct kjvm_socket *socket)
{
	pay_no_more_than(socket, 0);
	if (socket->buffers.sk)
		sock_put(socket->buffers.sk);
	kjvm_free_endpoint(&socket->endpoint);
}

/* Otherwise a program could escape its limit by closing each socket that it has filled. */
void kjvm_stop_metering(struct kjvm_socket *socket)
{
	struct kjvm_sockets *sockets = socket->endpoint.sockets;
	struct kjvm_buffers *buffers = &socket->buffers;
	struct sock *sk = buffers->sk;
	bool is_orphan = false;

	if (sk) {
		/* The sweep may free an orphan as soon as the buffers' lock is released. */
		sock_hold(sk);
		lock_both(sockets, sk);
		/* An orphan would keep unread datagrams, which go only with its reference. */
		is_orphan = !socket->is_shared && sk->sk_type == SOCK_STREAM && amount_due(sk, 0);
		buffers->is_orphan = is_orphan;
		if (is_orphan) {
			hurry(sockets);
		} else {
			restore_sizes(socket);
			list_del(&buffers->node);
		}
		unlock_both(sockets, sk);
		sock_put(sk);
	}
	if (!is_orphan)
		free_socket(socket);
}

/* Returns whether the socket has left the list, and is to be freed. */
static bool sweep_one(struct kjvm_socket *socket)
{
	struct kjvm_buffers *buffers = &socket->buffers;
	size_t due = amount_due(buffers->sk, 0);

	if (buffers->is_orphan && !due) {
		list_del(&buffers->node);
		return true;
	}
	settle(socket, due);
	list_move_tail(&buffers->node, &socket->endpoint.sockets->metered);
	return false;
}

/*
 * Even a throttled socket takes one packet, and an accepted one may come with a full queue. So that
 * many connections cannot exceed the limit in this way, those beyond a further share are reset.
 * Returns such a socket with a reference, or NULL. @unpaid is the sum so far in this sweep.
 */
static struct sock *find_excess(struct kjvm_socket *socket, u64 *unpaid)
{
	const struct kjvm_buffers *buffers = &socket->buffers;
	struct sock *sk = buffers->sk;
	s64 debt = atomic_read(&sk->sk_rmem_alloc) - (s64)(buffers->paid + KJVM_PREPAID_BUFFERS);

	if (!buffers->is_throttled || debt <= 0 || sk->sk_protocol != IPPROTO_TCP)
		return NULL;
	*unpaid += debt;
	if (*unpaid <= memory_limit(&socket->endpoint.sockets->sandbox->account) / 8)
		return NULL;
	sock_hold(sk);
	return sk;
}

/* This empties the queues, and leaves the program to find ECONNRESET. It may have closed since. */
static void reset_connection(struct sock *sk)
{
	lock_sock(sk);
	if (!sock_flag(sk, SOCK_DEAD))
		sk->sk_prot->disconnect(sk, O_NONBLOCK);
	release_sock(sk);
	sock_put(sk);
}

static void sweep(struct work_struct *work)
{
	struct kjvm_sockets *sockets = container_of(work, struct kjvm_sockets, sweep.work);
	struct kjvm_socket *socket;
	LIST_HEAD(left);
	u64 unpaid = 0;

	spin_lock_irq(&sockets->buffers_lock);
	sockets->is_hurried = false;
	list_splice_init(&sockets->metered, &left);
	while ((socket = list_first_entry_or_null(&left, struct kjvm_socket, buffers.node))) {
		bool is_done = sweep_one(socket);
		struct sock *excess = find_excess(socket, &unpaid);

		spin_unlock_irq(&sockets->buffers_lock);
		if (excess)
			reset_connection(excess);
		if (is_done)
			free_socket(socket);
		cond_resched();
		spin_lock_irq(&sockets->buffers_lock);
	}
	if (!list_empty(&sockets->metered))
		queue_delayed_work(system_power_efficient_wq, &sockets->sweep, SWEEP_PERIOD);
	spin_unlock_irq(&sockets->buffers_lock);
}

void kjvm_meter_init(struct kjvm_sockets *sockets)
{
	spin_lock_init(&sockets->buffers_lock);
	INIT_LIST_HEAD(&sockets->metered);
	INIT_DELAYED_WORK(&sockets->sweep, sweep);
}

/* Only closed sockets are left. The kernel goes on sending their data, as for a process. */
void kjvm_meter_destroy(struct kjvm_sockets *sockets)
{
	struct kjvm_socket *socket, *next;

	cancel_delayed_work_sync(&sockets->sweep);
	list_for_each_entry_safe(socket, next, &sockets->metered, buffers.node) {
		free_socket(socket);
		cond_resched();
	}
}
