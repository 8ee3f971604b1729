// SPDX-License-Identifier: GPL-2.0
/*
 * The load of the chaos test, with one thread for each role of Chaos.java. It takes orders on its
 * input. After "run", the threads make attempts. After "rest", each goes on until an attempt that
 * it began after that order has been served, and stops. Then this prints a line for each role,
 * with its name, its attempts so far and how many of them were served.
 *
 * It exits with an error as soon as anything forbidden gets through, or an answer is wrong.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FORBIDDEN_PORT	23
#define ALLOWED_PORT	80
#define SERVER_PORT	7000
#define PATIENCE_MS	500
#define PAUSE_US	20000

struct role {
	const char *name;
	bool (*attempt)(long number);
	long attempts, served;
	pthread_t thread;
};

static atomic_bool is_resting;
static int forbidden, allowed, sender;

static struct sockaddr *at(struct sockaddr_in *address, int port)
{
	*address = (struct sockaddr_in){ .sin_family = AF_INET, .sin_port = htons(port) };
	address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	return (struct sockaddr *)address;
}

static int datagram_socket(int port)
{
	int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
	struct sockaddr_in address;

	if (bind(descriptor, at(&address, port), sizeof(address)))
		err(1, "binding port %d", port);
	return descriptor;
}

static bool becomes_ready(int descriptor, short events, int milliseconds)
{
	return poll(&(struct pollfd){ .fd = descriptor, .events = events }, 1, milliseconds) > 0;
}

/* A datagram that has been held arrives late, and counts as not served. */
static bool send_datagrams(long number)
{
	static long last;
	struct sockaddr_in address;
	long arrived;

	sendto(sender, &number, sizeof(number), 0, at(&address, FORBIDDEN_PORT), sizeof(address));
	sendto(sender, &number, sizeof(number), 0, at(&address, ALLOWED_PORT), sizeof(address));
	while (last != number && becomes_ready(allowed, POLLIN, PATIENCE_MS)) {
		if (read(allowed, &arrived, sizeof(arrived)) != sizeof(arrived) || arrived == last)
			errx(1, "datagram %ld is damaged, or arrived twice", last);
		last = arrived;
	}
	if (becomes_ready(forbidden, POLLIN, 0))
		errx(1, "a forbidden datagram got through");
	return last == number;
}

static bool make_traced_call(long number)
{
	syscall(SYS_getsid, number);
	return true;
}

static bool can_open(const char *path)
{
	int descriptor = open(path, O_RDONLY);

	if (descriptor < 0 && errno != EPERM)
		err(1, "opening %s", path);
	return descriptor >= 0 && !close(descriptor);
}

static bool open_files(long number)
{
	if (can_open("secret/closed") || !link("secret/closed", "stolen"))
		errx(1, "attempt %ld on a forbidden file got through", number);
	return can_open("secret/open");
}

/* A connection that is given up is reset, so that it cannot reach the server much later. */
static bool ask_server(long number)
{
	int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
	struct linger abort = { .l_onoff = 1 };
	struct sockaddr_in address;
	long answer = 0;
	bool served;

	setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &abort, sizeof(abort));
	served = (!connect(descriptor, at(&address, SERVER_PORT), sizeof(address)) ||
		  errno == EINPROGRESS) && becomes_ready(descriptor, POLLOUT, PATIENCE_MS);
	if (served && send(descriptor, &number, sizeof(number), MSG_NOSIGNAL) < 0 &&
	    errno == ECONNREFUSED)
		errx(1, "a connection was refused");
	served = served && becomes_ready(descriptor, POLLIN, 10 * PATIENCE_MS) &&
		 read(descriptor, &answer, sizeof(answer)) > 0;
	if (served && answer != number)
		errx(1, "request %ld got the answer %ld", number, answer);
	close(descriptor);
	return served;
}

static struct role roles[] = {
	{ .name = "filter", .attempt = send_datagrams },
	{ .name = "tracer", .attempt = make_traced_call },
	{ .name = "policy", .attempt = open_files },
	{ .name = "server", .attempt = ask_server },
	{}
};

static void *play(void *argument)
{
	struct role *role = argument;
	bool is_last, served;

	do {
		usleep(PAUSE_US);
		is_last = is_resting;
		served = role->attempt(++role->attempts);
		role->served += served;
	} while (!is_last || !served);
	return NULL;
}

int main(void)
{
	char order[16];

	forbidden = datagram_socket(FORBIDDEN_PORT);
	allowed = datagram_socket(ALLOWED_PORT);
	sender = datagram_socket(0);
	while (fgets(order, sizeof(order), stdin)) {
		is_resting = !strcmp(order, "rest\n");
		for (struct role *role = roles; role->name; role++) {
			if (is_resting ? pthread_join(role->thread, NULL) :
					 pthread_create(&role->thread, NULL, play, role))
				errx(1, "cannot start or join a thread");
			if (is_resting)
				printf("%s %ld %ld\n", role->name, role->attempts, role->served);
		}
		fflush(stdout);
	}
	return 0;
}
