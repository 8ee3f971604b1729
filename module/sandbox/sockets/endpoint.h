/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An endpoint is something that a thread can wait for: a socket, a selector, or the signal that
 * wakes a selector. Each has a descriptor. A pipe is a pair of Unix sockets.
 *
 * No function here waits for the network: it returns -EAGAIN instead. So a thread calls them
 * outside a safe region, and data moves straight between a socket and Java's direct memory. To
 * wait, the thread watches the endpoint and sleeps as it would for any other reason.
 *
 * All functions may sleep briefly, and return a negative errno if they fail. A shortage of memory
 * is -ENOBUFS, unless a comment says otherwise.
 */
#ifndef KJVM_SANDBOX_SOCKETS_ENDPOINT_H
#define KJVM_SANDBOX_SOCKETS_ENDPOINT_H

#include <linux/in6.h>
#include <linux/net.h>
#include <linux/poll.h>
#include <linux/refcount.h>
#include <linux/socket.h>
#include <uapi/linux/in.h>

#include "sandbox/host/host.h"

struct kjvm_sockets;

/* The poll bits that count whether or not they were asked for. */
#define KJVM_POLL_ALWAYS (POLLERR | POLLHUP)

enum kjvm_endpoint_kind { KJVM_SOCKET, KJVM_SELECTOR, KJVM_SIGNAL };

/**
 * struct kjvm_endpoint - what all kinds have in common
 * @refs: one for the descriptor, and one for each call that uses it
 * @kind: constant
 * @sockets: whose it is
 * @is_blocking: the library wants reads and writes to wait
 * @is_closed: nothing can be done with it any more, though it may still have its descriptor
 * @is_serving: it is a socket on which others reach the program, or a selector that has had one
 * @is_set: the state of a signal
 * @level: 0, or 1 for a selector, or 2 for a selector that has had selectors. An endpoint's lock is
 *	taken before that of an endpoint of a higher level.
 * @lock: guards @watchers. The network takes it in softirq context.
 * @watchers: the threads and the selectors that want to hear of its events
 * @rcu: descriptors are looked up under RCU
 */
struct kjvm_endpoint {
	refcount_t refs;
	enum kjvm_endpoint_kind kind;
	struct kjvm_sockets *sockets;
	bool is_blocking, is_closed, is_serving, is_set;
	u8 level;
	spinlock_t lock;
	struct list_head watchers;
	struct rcu_head rcu;
};

/**
 * struct kjvm_watcher - one who waits for an endpoint
 * @node: in the endpoint's watchers
 * @events: the poll bits that it wants
 * @task: the thread to wake, or NULL if this is part of a selector
 * @is_woken: set before @task is woken
 */
struct kjvm_watcher {
	struct list_head node;
	u32 events;
	struct task_struct *task;
	bool is_woken;
};

/* endpoint.c */

/* Returns the endpoint with a reference, or NULL. @sockets may be NULL. */
struct kjvm_endpoint *kjvm_get_endpoint(struct kjvm_sockets *sockets, int fd);
void kjvm_put_endpoint(struct kjvm_endpoint *endpoint);

/* The poll bits that are true now. */
u32 kjvm_poll_endpoint(struct kjvm_endpoint *endpoint);
void kjvm_watch_endpoint(struct kjvm_endpoint *endpoint, struct kjvm_watcher *watcher);
void kjvm_unwatch_endpoint(struct kjvm_endpoint *endpoint, struct kjvm_watcher *watcher);

/* Marks the endpoint as closed, wakes the threads that wait for it, and takes it off selectors. */
void kjvm_retire_endpoint(struct kjvm_endpoint *endpoint);

/* Retires the endpoint too. A socket closes as soon as no call uses it. */
int kjvm_close_descriptor(struct kjvm_sockets *sockets, int fd);

/* Gives each descriptor the endpoint of the other. */
int kjvm_swap_descriptors(struct kjvm_sockets *sockets, int fd, int other_fd);

u32 kjvm_max_descriptors(const struct kjvm_sockets *sockets);

/* Returns a descriptor. A signal is readable while it is set. */
int kjvm_create_signal(struct kjvm_sockets *sockets);
void kjvm_set_signal(struct kjvm_endpoint *signal);

/* selector.c. A selector works as epoll does, level-triggered or with EPOLLONESHOT. */

struct kjvm_ready {
	u32 events;
	s32 fd;
};

int kjvm_create_selector(struct kjvm_sockets *sockets);

/* @op is an EPOLL_CTL_*. Here -ENOMEM means that the account is exhausted. */
int kjvm_change_interest(struct kjvm_endpoint *selector, int op, int fd, u32 events);

/* Returns how many endpoints it has reported. */
u32 kjvm_collect_ready(struct kjvm_endpoint *selector, struct kjvm_ready *ready, u32 most);

/* socket.c. Each endpoint must be a socket. */

/* An address of IPv4 or IPv6, with its port. */
union kjvm_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* Returns the descriptor of a socket for TCP or UDP, or of a Unix stream socket. */
int kjvm_create_socket(struct kjvm_sockets *sockets, int family, bool is_stream);
int kjvm_create_pipe(struct kjvm_sockets *sockets, int fds[2]);

int kjvm_bind(struct kjvm_endpoint *socket, const union kjvm_address *address);
int kjvm_listen(struct kjvm_endpoint *socket, int backlog);

/* An address of the family AF_UNSPEC disconnects. */
int kjvm_connect(struct kjvm_endpoint *socket, const union kjvm_address *address);

/* Returns a descriptor. */
int kjvm_accept(struct kjvm_endpoint *socket, struct sockaddr_storage *peer);

/* Returns the length of the address. */
int kjvm_get_address(struct kjvm_endpoint *socket, bool of_peer, struct sockaddr_storage *address);
int kjvm_shut_down(struct kjvm_endpoint *socket, u32 how);

/* Returns the error that is pending, such as that of a connect(), and clears it. */
int kjvm_take_error(struct kjvm_endpoint *socket);

/* How many bytes a TCP socket has received that are yet to be read. */
int kjvm_count_unread(struct kjvm_endpoint *socket);

/* How long close() is to wait under SO_LINGER; 0 if the peer has acknowledged all data. */
u32 kjvm_linger_seconds(struct kjvm_endpoint *socket);

/**
 * struct kjvm_message - what to send, or where to receive
 * @pieces: the memory
 * @nr_pieces: how many there are
 * @size: their sum
 * @flags: 0 or MSG_OOB
 * @address: a datagram's target or source, or NULL
 */
struct kjvm_message {
	struct kvec *pieces;
	u32 nr_pieces;
	size_t size;
	int flags;
	union kjvm_address *address;
};

/* Both return a count. On a stream, it can be short even if more could be moved at once. */
int kjvm_send(struct kjvm_endpoint *socket, const struct kjvm_message *message);
int kjvm_receive(struct kjvm_endpoint *socket, const struct kjvm_message *message);

/*
 * A Unix socket is bound and connected by sandbox/host/, which knows the grants and gets the
 * socket's file from the first function, with a reference, or NULL. The second function takes the
 * @result of binding it, and returns the final one.
 */
struct file *kjvm_get_unix_file(struct kjvm_endpoint *socket);
int kjvm_finish_unix_bind(struct kjvm_endpoint *socket, const char *path, int result);

/* options.c. Only the options that the library has are known; others give -ENOPROTOOPT. */

#define KJVM_MAX_OPTION_SIZE sizeof(struct group_source_req)

int kjvm_set_option(struct kjvm_endpoint *socket, int level, int name, void *value, u32 size);

/* SO_LINGER gives seconds or -1, and SO_PEERCRED the user's ID above the group's. */
int kjvm_get_option(struct kjvm_endpoint *socket, int level, int name, s64 *value);

/* interfaces.c */

/* A network interface if @family is 0, or else an address of the one before. */
struct kjvm_interface {
	u32 index, flags, mtu;
	u8 family;
	u8 length;		/* of an interface's own address in bytes, or of a prefix in bits */
	u8 unused[2];
	char name[16];
	u8 address[32];		/* for IPv4, the broadcast address follows */
};

/* Fills in at most @most records, and returns how many there are. */
u32 kjvm_list_interfaces(struct kjvm_sockets *sockets, struct kjvm_interface *records, u32 most);

/* network.c */
const char *kjvm_host_name(const struct kjvm_sockets *sockets);

#endif
