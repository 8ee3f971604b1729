// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: bystander flows|senders|scan RATE
 *        bystander send COUNT
 *
 * The first form floods 127.0.0.1 with RATE datagrams a second, until it is killed:
 *
 *   flows    to port 23, from 200 ports of 127.0.0.1
 *   senders  to port 23, from random addresses and ports
 *   scan     to random ports, from 127.0.0.2
 *
 * The second sends COUNT datagrams to port 7000, each of a new flow, and prints how many arrived.
 * It keeps its pace whether they arrive or not.
 */
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <time.h>

#include "sockets.h"

#define PACE_MS		5
#define PATIENCE_MS	20000

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void send_raw(int raw, in_addr_t source, int source_port, int port)
{
	union endpoint target = endpoint_of("127.0.0.1", 0);
	struct {
		struct iphdr ip;
		struct udphdr udp;
	} packet = {
		.ip = { .version = 4, .ihl = 5, .ttl = 64, .protocol = IPPROTO_UDP },
		.udp = { .source = htons(source_port), .dest = htons(port), .len = htons(8) },
	};

	packet.ip.saddr = htonl(source);
	packet.ip.daddr = target.v4.sin_addr.s_addr;
	must(sendto(raw, &packet, sizeof(packet), 0, &target.any, sizeof(target)), "sendto");
}

static void flood(int raw, const char *kind, int rate)
{
	double start = seconds();

	for (long sent = 0;; sent++) {
		int any_port = 10000 + random() % 50000;

		while (sent % 8 == 0 && sent > (seconds() - start) * rate)
			usleep(2000);
		if (!strcmp(kind, "flows"))
			send_raw(raw, INADDR_LOOPBACK, 10000 + sent % 200, 23);
		else if (!strcmp(kind, "senders"))
			send_raw(raw, 0x7f010000 + random() % 65536, any_port, 23);
		else
			send_raw(raw, INADDR_LOOPBACK + 1, 10000, any_port);
	}
}

/* Waits up to @ms for the first. */
static int receive_all(int listener, int ms)
{
	struct pollfd input = { listener, POLLIN, 0 };
	int count = 0;

	must(poll(&input, 1, ms), "poll");
	while (recv(listener, NULL, 0, MSG_DONTWAIT) == 0)
		count++;
	return count;
}

static void send_beside(int raw, int count)
{
	int listener = listener_in(NULL, AF_INET, SOCK_DGRAM, 7000), arrived = 0, more = 1;

	for (int i = 0; i < count; i++) {
		send_raw(raw, INADDR_LOOPBACK, 1024 + i, 7000);
		usleep(PACE_MS * 1000);
	}
	for (; arrived < count && more; arrived += more)
		more = receive_all(listener, PATIENCE_MS);
	printf("%d\n", arrived);
}

int main(int count, char **words)
{
	int raw = socket_in(NULL, AF_INET, SOCK_RAW, IPPROTO_RAW);

	if (count != 3)
		errx(2, "two arguments are needed");
	if (!strcmp(words[1], "send"))
		send_beside(raw, atoi(words[2]));
	else
		flood(raw, words[1], atoi(words[2]));
	return 0;
}
