// SPDX-License-Identifier: GPL-2.0
/*
 * HotSpot's attach mechanism. A JDK tool creates the file .attach_pidPID and sends SIGQUIT. We then
 * create the socket /tmp/.java_pidPID, and the tool connects to it. SIGQUIT without that file asks
 * for a thread dump. A request is five strings: the protocol's version, an operation and three
 * arguments. A reply is a line with a status, and then text.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "attach_socket.h"
#include "cli/base/background.h"
#include "cli/inspect/inspection.h"
#include "cli/monitor/reading.h"
#include "common/file.h"

#define PROTOCOL		"1"
#define STATUS_FAILED		(-1)
#define STATUS_BAD_PROTOCOL	101

enum { VERSION, OPERATION, FIRST, SECOND, THIRD, NR_STRINGS };

#define REQUEST_SIZE		(16 << 10)

/* Tools are served one at a time, so one that neither sends nor reads for this long is dropped. */
#define PEER_TIMEOUT_SECONDS	30

/* A process launches only one VM. Once the listening thread runs, no other thread writes this. */
static struct {
	uint32_t id;
	bool is_allowed;
	bool has_xrs;		/* -Xrs: leave SIGQUIT alone, and make the socket at once */
	int quit;		/* an eventfd that counts SIGQUITs */
	int socket;
	struct sockaddr_un address;
	atomic_bool is_bound;
} listener = { .quit = -1, .socket = -1 };

static int dump_threads(const struct inspection *inspection, char **request)
{
	return show_threads(inspection, strchr(request[FIRST], 'l'));
}

static int inspect_heap(const struct inspection *inspection, char **request)
{
	bool live = strcmp(request[FIRST], "-all");

	if (!*request[SECOND])
		return show_histogram(inspection, live);
	return save_histogram(inspection, live, request[SECOND]);
}

static int dump_to_file(const struct inspection *inspection, char **request)
{
	struct dump_request dump = { request[FIRST], strcmp(request[SECOND], "-all") };

	return (*request[THIRD] ? parse_compression(request[THIRD], &dump.level) : 0) ?:
	       dump_heap(inspection, &dump);
}

static int perform(const struct inspection *inspection, char **request)
{
	const char *operation = request[OPERATION];

	if (!strcmp(operation, "jcmd"))
		return run_diagnostic_line(inspection, request[FIRST]);
	if (!strcmp(operation, "threaddump"))
		return dump_threads(inspection, request);
	if (!strcmp(operation, "inspectheap"))
		return inspect_heap(inspection, request);
	if (!strcmp(operation, "dumpheap"))
		return dump_to_file(inspection, request);
	if (!strcmp(operation, "properties"))
		return show_properties(inspection);
	if (!strcmp(operation, "printflag"))
		return show_flag(inspection, request[FIRST]);
	/* There are no agents, and so none of their properties. */
	if (!strcmp(operation, "agentProperties"))
		return 0;
	return fail(-EINVAL, "kjvm has no operation '%s': %s", operation,
		    "it loads no agents, and its flags are constant");
}

/* Unlike write_fully(), this gives up when the socket's time is out. */
static bool send_all(int peer, const char *bytes, size_t size)
{
	for (ssize_t sent; size; bytes += sent, size -= sent) {
		sent = send(peer, bytes, size, MSG_NOSIGNAL);
		if (sent <= 0)
			return false;
	}
	return true;
}

/* As on HotSpot, only a request that is wrong has a bad status. Other failures are told as text. */
static void answer(int peer, char **request)
{
	char *text = NULL, status[16];
	size_t size = 0;
	struct inspection inspection = { listener.id, open_memstream(&text, &size) };
	int error;

	if (!inspection.out)
		return;
	error = perform(&inspection, request);
	if (error)
		fprintf(inspection.out, "%s%s\n",
			error == -EINVAL ? "java.lang.IllegalArgumentException: " : "",
			libkjvm_error());
	snprintf(status, sizeof(status), "%d\n", error == -EINVAL ? STATUS_FAILED : 0);
	if (!fclose(inspection.out) && send_all(peer, status, strlen(status)))
		send_all(peer, text, size);
	free(text);
}

static bool read_request(int peer, char *bytes, char **request)
{
	size_t size = 0, at = 0;

	for (int count = 0; count < NR_STRINGS;) {
		ssize_t got;

		if (memchr(bytes + at, '\0', size - at)) {
			request[count++] = bytes + at;
			at += strlen(bytes + at) + 1;
			continue;
		}
		got = read(peer, bytes + size, REQUEST_SIZE - size);
		if (got <= 0)
			return false;
		size += got;
	}
	return true;
}

static bool is_trusted(int peer)
{
	struct ucred who;
	socklen_t size = sizeof(who);

	return !getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &who, &size) &&
	       (!who.uid || (who.uid == geteuid() && who.gid == getegid()));
}

static void serve_peer(void)
{
	int peer = accept4(listener.socket, NULL, NULL, SOCK_CLOEXEC);
	struct timeval timeout = { PEER_TIMEOUT_SECONDS };
	char bytes[REQUEST_SIZE], *request[NR_STRINGS];

	if (peer < 0)
		return;
	setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (is_trusted(peer) && read_request(peer, bytes, request)) {
		if (strcmp(request[VERSION], PROTOCOL))
			dprintf(peer, "%d\n", STATUS_BAD_PROTOCOL);
		else
			answer(peer, request);
	}
	close(peer);
}

/*
 * The socket is bound under a temporary name and renamed last. A tool therefore never finds it
 * before it is listening and has the right owner and mode.
 */
static void open_socket(void)
{
	struct sockaddr_un first = { AF_UNIX };

	if (listener.socket >= 0)
		close(listener.socket);
	snprintf(first.sun_path, sizeof(first.sun_path), "%.64s.tmp", listener.address.sun_path);
	unlink(first.sun_path);
	listener.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	listener.is_bound = true;
	if (listener.socket >= 0 && !fchmod(listener.socket, 0600) &&
	    !bind(listener.socket, (struct sockaddr *)&first, sizeof(first)) &&
	    !lchown(first.sun_path, -1, getegid()) && !listen(listener.socket, SOMAXCONN) &&
	    !rename(first.sun_path, listener.address.sun_path))
		return;
	warning("cannot make %s: %s", listener.address.sun_path, strerror(errno));
	unlink(first.sun_path);
	if (listener.socket >= 0)
		close(listener.socket);
	listener.socket = -1;
}

static bool is_asked_in(const char *folder)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "%s/.attach_pid%d", folder, getpid());
	return !lstat(path, &status) && (!status.st_uid || status.st_uid == geteuid());
}

/* In one write, so that the program's output does not land inside it. */
static void print_thread_dump(void)
{
	char *text = NULL;
	size_t size = 0;
	struct inspection inspection = { listener.id, open_memstream(&text, &size) };

	if (!inspection.out)
		return;
	if (!show_threads(&inspection, false)) {
		fputs("Heap\n", inspection.out);
		show_heap_summary(&inspection);
	} else {
		fprintf(inspection.out, "kjvm: %s\n", libkjvm_error());
	}
	putc('\n', inspection.out);
	if (!fclose(inspection.out))
		write_fully(STDOUT_FILENO, text, size);
	free(text);
}

static void answer_quit(void)
{
	eventfd_t count;

	eventfd_read(listener.quit, &count);
	if (!listener.is_allowed || !(is_asked_in(".") || is_asked_in("/tmp")))
		print_thread_dump();
	else if (listener.socket < 0 || access(listener.address.sun_path, F_OK))
		open_socket();
}

static void *listen_for_tools(void *unused)
{
	for (;;) {
		struct pollfd events[] = { { listener.quit, POLLIN }, { listener.socket, POLLIN } };

		poll(events, COUNT_OF(events), -1);
		if (events[1].revents)
			serve_peer();
		if (events[0].revents)
			answer_quit();
	}
	return NULL;
}

static void note_quit(int number)
{
	int saved = errno;

	eventfd_write(listener.quit, 1);
	errno = saved;
}

static int read_options(void)
{
	const struct libkjvm_vm_info *vm;
	struct libkjvm *kjvm;
	int error = libkjvm_open(&kjvm) ?: libkjvm_describe(kjvm, listener.id, &vm);

	if (!error) {
		listener.is_allowed = !flag_of(vm, "DisableAttachMechanism", false);
		listener.has_xrs = option_of(vm, "-Xrs");
	}
	libkjvm_close(kjvm);
	return error;
}

static int start_listening(void)
{
	snprintf(listener.address.sun_path, sizeof(listener.address.sun_path), "/tmp/.java_pid%d",
		 getpid());
	/* An earlier process with our pid may have been killed and left its socket. Remove that. */
	unlink(listener.address.sun_path);
	listener.quit = eventfd(0, EFD_CLOEXEC);
	if (listener.quit < 0)
		return fail_errno("cannot make an eventfd");
	if (listener.has_xrs && listener.is_allowed)
		open_socket();
	return start_background_thread(listen_for_tools, NULL, NULL);
}

bool attach_socket_start(uint32_t id)
{
	struct sigaction action = { .sa_handler = note_quit, .sa_flags = SA_RESTART };

	listener.id = id;
	if (read_options() || start_listening()) {
		warning("the JDK's tools cannot attach: %s", libkjvm_error());
		attach_socket_remove();
		return false;
	}
	if (!listener.has_xrs)
		sigaction(SIGQUIT, &action, NULL);
	return listener.is_allowed;
}

void attach_socket_remove(void)
{
	if (listener.is_bound)
		unlink(listener.address.sun_path);
}
