// SPDX-License-Identifier: GPL-2.0
/*
 * Handing a server's socket on. A VM that binds an address on which its predecessor listens gets
 * that very socket, and so does a VM that has been restarted after a crash. The socket is never
 * closed meanwhile, so connections wait in its queue and none is refused.
 */

#include "sandbox/sockets/internal.h"

/* Guards the list, and each sandbox's pointer to its sockets against tasks outside the VM. */
static DEFINE_MUTEX(servers_lock);
static LIST_HEAD(servers);

static void add_locked(struct kjvm_socket *socket)
{
	if (list_empty(&socket->server))
		list_add_tail(&socket->server, &servers);
	WRITE_ONCE(socket->endpoint.is_serving, true);
}

void kjvm_add_server(struct kjvm_socket *socket)
{
	mutex_lock(&servers_lock);
	add_locked(socket);
	mutex_unlock(&servers_lock);
}

void kjvm_remove_server(struct kjvm_socket *socket)
{
	if (!socket->endpoint.is_serving)
		return;
	mutex_lock(&servers_lock);
	list_del(&socket->server);
	mutex_unlock(&servers_lock);
}

static bool may_inherit(const struct kjvm_sockets *heir, const struct kjvm_socket *server)
{
	const struct kjvm_sockets *owner = server->endpoint.sockets;

	if (owner == heir)
		return server->is_kept;
	return kjvm_succeeds(heir->sandbox, owner->sandbox) && heir->net == owner->net &&
	       (server->is_kept || !READ_ONCE(server->endpoint.is_closed));
}

static bool is_at(struct kjvm_socket *server, const struct socket *wanted,
		  const union kjvm_address *address, const char *path)
{
	struct socket *sock = kjvm_kernel_socket(server);
	struct sockaddr_storage own = {};
	int length;

	if (sock->type != wanted->type || sock->sk->sk_family != wanted->sk->sk_family)
		return false;
	if (!address)
		return !strcmp(server->path, path);
	/* A UDP socket that has been connected is a client's. */
	if (sock->sk->sk_state == TCP_ESTABLISHED)
		return false;
	length = kernel_getsockname(sock, (void *)&own);
	return length > 0 && !memcmp(&own, address, min_t(size_t, length, sizeof(*address)));
}

/* With SO_REUSEPORT, several sockets can have one address, and each is to be taken over once. */
static bool has_file(const struct kjvm_sockets *sockets, const struct file *file)
{
	struct kjvm_socket *server;

	list_for_each_entry(server, &servers, server)
		if (server->endpoint.sockets == sockets && server->file == file && !server->is_kept)
			return true;
	return false;
}

static struct kjvm_socket *find_server(struct kjvm_socket *heir, const union kjvm_address *address,
				       const char *path)
{
	struct kjvm_sockets *sockets = heir->endpoint.sockets;
	struct kjvm_socket *server;

	list_for_each_entry(server, &servers, server) {
		if (may_inherit(sockets, server) &&
		    is_at(server, kjvm_kernel_socket(heir), address, path) &&
		    !has_file(sockets, server->file))
			return server;
		cond_resched();
	}
	return NULL;
}

bool kjvm_take_over_server(struct kjvm_socket *socket, const union kjvm_address *address,
			   const char *path)
{
	struct kjvm_socket *server;
	bool was_kept = false;

	mutex_lock(&servers_lock);
	server = socket->displaced ? NULL : find_server(socket, address, path);
	if (server) {
		kjvm_share_file(socket, server);
		add_locked(socket);
		was_kept = server->endpoint.sockets == socket->endpoint.sockets;
		if (was_kept)
			server->is_kept = false;
	}
	mutex_unlock(&servers_lock);
	if (was_kept)
		kjvm_put_endpoint(&server->endpoint);
	return server;
}

/* A UDP socket that has been connected is a client's, and no reason to restart a VM. */
static void keep_if_server(struct kjvm_endpoint *endpoint)
{
	if (endpoint->kind != KJVM_SOCKET || !endpoint->is_serving || endpoint->is_closed ||
	    kjvm_kernel_socket(kjvm_socket_of(endpoint))->sk->sk_state == TCP_ESTABLISHED)
		return;
	refcount_inc(&endpoint->refs);
	mutex_lock(&servers_lock);
	kjvm_socket_of(endpoint)->is_kept = true;
	mutex_unlock(&servers_lock);
}

void kjvm_sockets_end_run(struct kjvm_sandbox *sandbox)
{
	struct kjvm_sockets *sockets = sandbox->sockets;
	struct kjvm_endpoint *endpoint;
	unsigned long index;

	if (!sockets)
		return;
	xa_for_each(&sockets->table, index, endpoint) {
		if (kjvm_has_crashed(sandbox))
			keep_if_server(endpoint);
		kjvm_close_descriptor(sockets, KJVM_FIRST_SOCKET_FD + index);
		cond_resched();
	}
}

/* With @take, the caller gets the reference that kept the socket open. */
static struct kjvm_socket *find_kept(struct kjvm_sandbox *sandbox, bool take)
{
	struct kjvm_socket *server, *found = NULL;

	mutex_lock(&servers_lock);
	list_for_each_entry(server, &servers, server) {
		if (server->is_kept && server->endpoint.sockets->sandbox == sandbox) {
			server->is_kept = !take;
			found = server;
			break;
		}
	}
	mutex_unlock(&servers_lock);
	return found;
}

bool kjvm_sockets_are_kept(struct kjvm_sandbox *sandbox)
{
	return find_kept(sandbox, false);
}

void kjvm_sockets_drop_kept(struct kjvm_sandbox *sandbox)
{
	struct kjvm_socket *server;

	while ((server = find_kept(sandbox, true))) {
		kjvm_put_endpoint(&server->endpoint);
		cond_resched();
	}
}

void kjvm_sockets_go_on_duty(struct kjvm_sandbox *sandbox)
{
	struct kjvm_socket *server;

	mutex_lock(&servers_lock);
	list_for_each_entry(server, &servers, server)
		if (server->endpoint.sockets->sandbox == sandbox)
			kjvm_tell_watchers(&server->endpoint, POLLIN);
	mutex_unlock(&servers_lock);
}

bool kjvm_sockets_are_busy(struct kjvm_sandbox *sandbox)
{
	bool is_busy;

	/* The caller has taken the VM off duty; accept() in socket.c explains the order. */
	smp_mb();
	mutex_lock(&servers_lock);
	is_busy = sandbox->sockets && atomic_read(&sandbox->sockets->nr_accepted);
	mutex_unlock(&servers_lock);
	return is_busy;
}

void kjvm_sockets_destroy(struct kjvm_sandbox *sandbox)
{
	struct kjvm_sockets *sockets = sandbox->sockets;

	if (!sockets)
		return;
	kjvm_sockets_drop_kept(sandbox);
	mutex_lock(&servers_lock);
	sandbox->sockets = NULL;
	mutex_unlock(&servers_lock);
	kjvm_network_destroy(sockets);
}
