// SPDX-License-Identifier: GPL-2.0
/*
 * The relay passes bytes on without looking at them. Each request gets a thread, because one that
 * waits for notifications must not hold up the others, so replies may come in any order.
 */
#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "cli/base/background.h"
#include "common/file.h"
#include "relay.h"

#define WATCH_MS 250

/* Comes before the bytes of each request and reply. It is big-endian, as Java prefers. */
struct frame {
	uint32_t tag;		/* a reply has its request's */
	uint32_t failed;	/* the VM gave no reply, and the bytes are a text that says why */
	uint32_t size;
};

struct request {
	int socket;
	uint32_t id;
	struct frame frame;
	char bytes[];
};

/* Keeps the replies apart. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

/* If the bridge has gone, the main thread finds that out too, so errors are ignored here. */
static void send_reply(const struct request *request, bool failed, const void *bytes, size_t size)
{
	struct frame frame = { request->frame.tag, failed, htobe32(size) };

	pthread_mutex_lock(&writing);
	if (!write_fully(request->socket, &frame, sizeof(frame)))
		write_fully(request->socket, bytes, size);
	pthread_mutex_unlock(&writing);
}

static void send_error(const struct request *request)
{
	send_reply(request, true, libkjvm_error(), strlen(libkjvm_error()));
}

static void *ask_vm(void *argument)
{
	struct request *request = argument;
	const struct libkjvm_reply *reply;
	struct libkjvm *kjvm = NULL;

	if (libkjvm_open(&kjvm) ?: libkjvm_ask(kjvm, request->id, (const char *[]){ "jmx", NULL },
					       request->bytes, be32toh(request->frame.size), 0,
					       &reply))
		send_error(request);
	else
		send_reply(request, false, reply->bytes, reply->size);
	libkjvm_close(kjvm);
	free(request);
	return NULL;
}

/* Returns 1 if the bridge has gone. */
static int take_request(int socket, uint32_t id)
{
	struct request *request;
	struct frame frame;
	ssize_t size;

	if (recv(socket, &frame, sizeof(frame), MSG_WAITALL) != sizeof(frame))
		return 1;
	size = be32toh(frame.size);
	request = malloc(sizeof(*request) + size);
	if (!request)
		return fail_no_memory();
	*request = (struct request){ socket, id, frame };
	if (recv(socket, request->bytes, size, MSG_WAITALL) != size) {
		free(request);
		return 1;
	}
	if (start_background_thread(ask_vm, request, NULL)) {
		send_error(request);
		free(request);
	}
	return 0;
}

/* A script that is down is still there, since it can be replaced. */
static bool is_there(struct libkjvm *kjvm, uint32_t id)
{
	const struct libkjvm_vm_status *status;

	return !libkjvm_status(kjvm, id, &status) &&
	       (status->state == LIBKJVM_RUNNING || status->flags & LIBKJVM_VM_DOWN);
}

/*
 * Turns to the VM that has the program's name now. The old VM is looked at first: a replacement
 * takes the name before the old VM ends, so it cannot then be mistaken for the program's end.
 */
static int follow(struct libkjvm *kjvm, struct jmx_target *target)
{
	bool was_there = is_there(kjvm, target->id);
	int id = *target->name ? libkjvm_find(kjvm, target->name) : 0;
	const struct libkjvm_vm_info *vm;

	if (id > 0 && (uint32_t)id != target->id && !libkjvm_describe(kjvm, id, &vm) &&
	    vm->uid == target->owner) {
		warning("VM %d has replaced VM %u, and is served at the same URL", id, target->id);
		target->id = id;
		return 0;
	}
	return was_there ? 0 : fail(-ESRCH, "VM %u has ended", target->id);
}

int relay_jmx(struct libkjvm *kjvm, struct jmx_target *target, int socket)
{
	int status = 0;

	while (!status) {
		bool has_request = poll(&(struct pollfd){ socket, POLLIN }, 1, WATCH_MS) > 0;

		status = follow(kjvm, target);
		if (!status && has_request)
			status = take_request(socket, target->id);
	}
	return status < 0 ? status : 0;
}
