// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: load TURNS NAMESPACE...
 *
 * Sends small UDP datagrams over loopback from 64 addresses in turn, and receives them.
 * A few hundred are on their way at most, so a filter that queues loses none. The
 * network namespaces take short turns, so that all meet the same noise. For each it
 * prints its name, how many came through, how many that makes a second, and whether
 * one more, to port 9, arrived.
 */
#include <time.h>

#include "../../inputs/net/sockets.h"

#define SOURCES	64
#define WINDOW	(4 * SOURCES)
#define PORT	7000
#define WARM_UP	30000
#define TURN_NS	100000000

struct path {
	const char *namespace;
	int sender, receiver;
	long packets, ns;
};

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* One message for each source. System calls go in batches, to leave mostly the stack's work. */
struct batch {
	struct mmsghdr messages[SOURCES];
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(struct in_pktinfo))];
	} controls[SOURCES];
};

static void fill(struct batch *batch, struct iovec *data, bool with_sources)
{
	for (int i = 0; i < SOURCES; i++) {
		struct msghdr *message = &batch->messages[i].msg_hdr;
		struct cmsghdr *control = &batch->controls[i].header;
		struct in_pktinfo source = { .ipi_spec_dst = { htonl(INADDR_LOOPBACK + 1 + i) } };

		message->msg_iov = data;
		message->msg_iovlen = 1;
		if (!with_sources)
			continue;
		control->cmsg_len = CMSG_LEN(sizeof(source));
		control->cmsg_level = SOL_IP;
		control->cmsg_type = IP_PKTINFO;
		memcpy(CMSG_DATA(control), &source, sizeof(source));
		message->msg_control = control;
		message->msg_controllen = sizeof(batch->controls[i]);
	}
}

static bool port_9_is_open(const struct path *path)
{
	union endpoint discard = endpoint_of("127.0.0.1", 9);
	struct pollfd listener = { listener_in(path->namespace, AF_INET, SOCK_DGRAM, 9), POLLIN };
	char byte = 0;

	must(sendto(path->sender, &byte, 1, 0, &discard.any, sizeof(discard)), "sendto");
	must(send(path->sender, &byte, 1, 0), "send");
	must(recv(path->receiver, &byte, 1, 0), "recv");
	return poll(&listener, 1, 50);
}

static void open_path(struct path *path, const char *namespace)
{
	union endpoint target = endpoint_of("127.0.0.1", PORT);

	path->namespace = namespace;
	path->receiver = listener_in(namespace, AF_INET, SOCK_DGRAM, PORT);
	path->sender = socket_in(namespace, AF_INET, SOCK_DGRAM, 0);
	must(connect(path->sender, &target.any, sizeof(target)), "connect");
}

static void take_turn(struct path *path, struct batch *out, struct batch *in)
{
	long start = now_ns(), sent = 0, received = 0;
	bool sending = true;

	while (sending || received < sent) {
		bool must_wait = !sending || sent - received >= WINDOW;
		int got;

		if (!must_wait)
			sent += must(sendmmsg(path->sender, out->messages, SOURCES, 0), "sendmmsg");
		got = recvmmsg(path->receiver, in->messages, SOURCES,
			       must_wait ? MSG_WAITFORONE : MSG_DONTWAIT, NULL);
		received += got > 0 ? got : 0;
		sending = now_ns() < start + TURN_NS;
	}
	path->packets += received;
	path->ns += now_ns() - start;
}

int main(int count, char **words)
{
	static struct batch out, in;
	static char payload[32];
	struct iovec data = { payload, sizeof(payload) };
	struct path *paths = calloc(count, sizeof(*paths));
	int nr_paths = count - 2;

	if (nr_paths < 1 || !paths)
		errx(2, "the turns and a namespace are needed");
	fill(&out, &data, true);
	fill(&in, &data, false);
	for (int i = 0; i < nr_paths; i++)
		open_path(&paths[i], words[i + 2]);
	/* The first packets are not counted, because filters load classes and compile code. */
	for (struct path *path = paths; path < paths + nr_paths; path++) {
		while (path->packets < WARM_UP)
			take_turn(path, &out, &in);
		path->packets = 0;
		path->ns = 0;
	}
	for (long turn = 0; turn < atol(words[1]) * nr_paths; turn++)
		take_turn(&paths[turn % nr_paths], &out, &in);
	for (struct path *path = paths; path < paths + nr_paths; path++)
		printf("%s %ld %ld %s\n", path->namespace, path->packets,
		       path->packets * 1000000000 / path->ns,
		       port_9_is_open(path) ? "open" : "closed");
	return 0;
}
