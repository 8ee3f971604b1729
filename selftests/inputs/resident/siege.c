// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: siege PAUSE-MICROSECONDS
 *
 * Sends datagrams over loopback to port 23, which a filter is to keep closed, and to port 80,
 * which it is to leave open. It stops on SIGTERM. Then it waits until
 * port 80 gets a last datagram, and prints how many came to port 23, how many were sent to
 * port 80, how many of those came, and how many it has sent in all.
 */
#include <arpa/inet.h>
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LAST 'z'

struct port {
	int sender, listener;
	long arrived;
	int has_last;
};

static _Atomic int stopped;
static long total;

static void stop(int number)
{
	stopped = number;
}

static struct port open_port(int number)
{
	struct sockaddr_in address = { AF_INET, htons(number), { htonl(INADDR_LOOPBACK) }, {} };
	struct port port = {
		.sender = socket(AF_INET, SOCK_DGRAM, 0),
		.listener = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0),
	};
	int room = 256 << 20;

	if (setsockopt(port.listener, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof(room)) ||
	    bind(port.listener, (void *)&address, sizeof(address)) ||
	    connect(port.sender, (void *)&address, sizeof(address)))
		err(1, "port %d", number);
	return port;
}

static void exchange(struct port *port, char byte)
{
	if (send(port->sender, &byte, 1, 0) < 0)
		err(1, "send");
	total++;
	while (recv(port->listener, &byte, 1, 0) > 0) {
		port->has_last |= byte == LAST;
		port->arrived += byte != LAST;
	}
}

int main(int argc, char **argv)
{
	struct port closed = open_port(23), open = open_port(80);
	long pause = atol(argv[argc - 1]), sent;

	signal(SIGTERM, stop);
	for (sent = 0; !stopped; sent++) {
		exchange(&closed, 'a');
		exchange(&open, 'a');
		usleep(pause);
	}
	while (!open.has_last) {
		exchange(&open, LAST);
		poll(&(struct pollfd){ .fd = open.listener, .events = POLLIN }, 1, 100);
	}
	exchange(&closed, LAST);
	printf("%ld %ld %ld %ld\n", closed.arrived + closed.has_last, sent, open.arrived, total);
	return 0;
}
