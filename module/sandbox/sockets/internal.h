/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share. */
#ifndef KJVM_SANDBOX_SOCKETS_INTERNAL_H
#define KJVM_SANDBOX_SOCKETS_INTERNAL_H

#include <linux/cred.h>
#include <linux/un.h>
#include <linux/utsname.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>
#include <net/sock.h>

#include "sandbox/sandbox.h"
#include "sandbox/sockets/endpoint.h"
#include "sandbox/sockets/sockets.h"

/* A socket's queues may hold this much without paying more than KJVM_ENDPOINT_COST. */
#define KJVM_PREPAID_BUFFERS	SZ_4K

/* That, and about what the kernel holds for an idle socket. */
#define KJVM_ENDPOINT_COST	(KJVM_PREPAID_BUFFERS + SZ_4K)

/* The most that one call moves on a stream, since a pause of the VM waits for the call. */
#define KJVM_MAX_TRANSFER	SZ_128K

/**
 * struct kjvm_sockets - the endpoints of one VM, through all of its restarts
 * @sandbox: whose they are
 * @net: the starter's network namespace
 * @cred: the starter's credentials
 * @cgroup: the starter's, in which its firewall rules and its BPF programs expect the sockets
 * @host_name: the starter's
 * @max_descriptors: how many may be open, together with the host's files
 * @table: each endpoint by its descriptor less KJVM_FIRST_SOCKET_FD, under the array's own lock
 * @next: where the search for a free index starts, under that lock
 * @nr_descriptors: those that are open or about to be
 * @nr_accepted: the connections that are open or about to be accepted
 * @endpoints_cost: what the account is charged for the endpoints themselves
 * @buffers_cost: and for what is in the sockets' queues
 * @interest_lock: guards which selector has which endpoint, and the selectors' levels
 * @buffers_lock: guards @metered, @is_hurried and each socket's buffers. It is taken in softirq
 *	context, and after a socket's own lock.
 * @metered: the sockets, including closed ones that still have data to send
 * @is_hurried: @sweep has been brought forward
 * @sweep: corrects what each socket has paid
 *
 * The fields down to @max_descriptors are constant.
 */
struct kjvm_sockets {
	struct kjvm_sandbox *sandbox;
	struct net *net;
	const struct cred *cred;
	struct cgroup *cgroup;
	char host_name[__NEW_UTS_LEN + 1];
	u32 max_descriptors;

	struct xarray table;
	u32 next;
	atomic_t nr_descriptors, nr_accepted;
	atomic64_t endpoints_cost, buffers_cost;
	struct mutex interest_lock;
	spinlock_t buffers_lock;
	struct list_head metered;
	bool is_hurried;
	struct delayed_work sweep;
};

/**
 * struct kjvm_buffers - what a socket pays for its queues
 * @node: in the list of metered sockets
 * @sk: with a reference, which lasts beyond the close
 * @paid: what the account is charged, beyond KJVM_ENDPOINT_COST
 * @is_throttled: it owes more than that, so its queues are kept from growing
 * @is_orphan: the socket is closed
 * @receive_size: the size to restore afterwards, or 0
 * @send_size: likewise
 * @are_sizes_fixed: sk_userlocks keeps TCP from growing the buffers. This follows @is_throttled as
 *	soon as the socket's own lock can be had.
 * @locks: the bits that have been added to sk_userlocks for that
 */
struct kjvm_buffers {
	struct list_head node;
	struct sock *sk;
	size_t paid;
	bool is_throttled, is_orphan, are_sizes_fixed;
	int receive_size, send_size;
	u8 locks;
};

/**
 * struct kjvm_socket - an endpoint that is a socket
 * @endpoint: must come first
 * @file: Its own, or one that it has taken over. That happens once at most.
 * @displaced: its own after that, since a call on another thread may still be using it
 * @relay: passes the kernel's wake-ups on to @endpoint
 * @buffers: under the buffers' lock
 * @server: in the list of all VMs' servers, under that list's lock
 * @is_shared: two VMs have had @file, and only the one on duty may take anything from it
 * @is_kept: its VM has crashed, and it waits to be taken over; under the servers' lock
 * @is_accepted: it counts in nr_accepted
 * @has_no_loop: IP_MULTICAST_LOOP or its like is off
 * @path: what a Unix socket is bound to, as the program gave it
 */
struct kjvm_socket {
	struct kjvm_endpoint endpoint;
	struct file *file, *displaced;
	wait_queue_entry_t relay;
	struct kjvm_buffers buffers;
	struct list_head server;
	bool is_shared, is_kept, is_accepted, has_no_loop;
	char path[UNIX_PATH_MAX];
};

static inline struct kjvm_socket *kjvm_socket_of(struct kjvm_endpoint *endpoint)
{
	return container_of(endpoint, struct kjvm_socket, endpoint);
}

static inline struct socket *kjvm_kernel_socket(const struct kjvm_socket *socket)
{
	return READ_ONCE(socket->file)->private_data;
}

/* Whether what arrives at the socket is for the VM that it replaces, or that has replaced it. */
static inline bool kjvm_is_others_turn(const struct kjvm_socket *socket)
{
	const struct kjvm_sandbox *sandbox = socket->endpoint.sockets->sandbox;

	return READ_ONCE(socket->is_shared) &&
	       (!kjvm_on_duty(sandbox) || kjvm_is_taking_over(sandbox));
}

/* A BPF program can choose any errno, and some would be mistaken for a status of the VM. */
static inline int kjvm_end_call(const struct cred *own_cred, int result)
{
	revert_creds(own_cred);
	if (result == -EINTR || result < -EHWPOISON)
		return -EIO;
	return result == -ENOMEM ? -ENOBUFS : result;
}

/* Evaluates @call, which returns a count or an errno, with the starter's credentials. */
#define AS_STARTER(socket, call) ({						\
	const struct cred *own_cred = override_creds((socket)->endpoint.sockets->cred);	\
											\
	kjvm_end_call(own_cred, call);							\
})

/* endpoint.c */

/*
 * Allocates @size bytes that start with an endpoint, and reserves a descriptor for it. Returns an
 * ERR_PTR() on failure. The caller goes on with kjvm_finish_endpoint() in any other case.
 */
void *kjvm_begin_endpoint(struct kjvm_sockets *sockets, enum kjvm_endpoint_kind kind, size_t size);

/* Returns the new descriptor. If @err is set, or this fails, it frees the endpoint instead. */
int kjvm_finish_endpoint(struct kjvm_endpoint *endpoint, int err);
void kjvm_free_endpoint(struct kjvm_endpoint *endpoint);

/* Tells the watchers that these poll bits may have become true. Any context. */
void kjvm_tell_watchers(struct kjvm_endpoint *endpoint, u32 events);
void kjvm_tell_watchers_locked(struct kjvm_endpoint *endpoint, u32 events);

/* selector.c */
bool kjvm_selector_is_ready(struct kjvm_endpoint *selector);
void kjvm_release_selector(struct kjvm_endpoint *selector);
void kjvm_leave_selectors(struct kjvm_endpoint *endpoint);

/* @watcher is part of a selector, which is to look at its endpoint. Any context. */
void kjvm_mark_ready(struct kjvm_watcher *watcher);

/* socket.c */
u32 kjvm_poll_socket(struct kjvm_socket *socket);
void kjvm_release_socket(struct kjvm_socket *socket);

/* Makes @socket use the file of @other from now on. */
void kjvm_share_file(struct kjvm_socket *socket, struct kjvm_socket *other);

/* buffers.c */
void kjvm_meter_init(struct kjvm_sockets *sockets);
void kjvm_meter_destroy(struct kjvm_sockets *sockets);
int kjvm_pay_for_endpoint(struct kjvm_sockets *sockets);
void kjvm_refund_endpoint(struct kjvm_sockets *sockets);

/* Starts to meter @sk for @socket, in place of any that it had. */
void kjvm_start_metering(struct kjvm_socket *socket, struct sock *sk);

/* Frees a closed socket, at once or when its data has been sent. */
void kjvm_stop_metering(struct kjvm_socket *socket);

/* Pays for the socket's queues and @extra bytes, or throttles it and is false. Any context. */
bool kjvm_pay_for_buffers(struct kjvm_socket *socket, size_t extra);

/* Gives the socket back its own buffer sizes, until the next payment fails. */
void kjvm_lift_throttle(struct kjvm_socket *socket);

/* servers.c */

/* Lists a socket that listens, or that is a UDP socket with a port of its choice. */
void kjvm_add_server(struct kjvm_socket *socket);
void kjvm_remove_server(struct kjvm_socket *socket);

/*
 * Takes over a server of the VM's predecessor, or of its own last run, that has @address. With no
 * @address, it looks for a Unix socket at @path. Returns whether there was one.
 */
bool kjvm_take_over_server(struct kjvm_socket *socket, const union kjvm_address *address,
			   const char *path);

/* network.c. Moves a new socket from this thread's cgroup to the starter's. */
int kjvm_place_socket(struct kjvm_sockets *sockets, struct sock *sk, bool is_accepted);
void kjvm_network_destroy(struct kjvm_sockets *sockets);

#endif
