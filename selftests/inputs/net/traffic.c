// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: traffic [OPTION...] udp ADDRESS PORT DATAGRAM...
 *        traffic [OPTION...] ask ADDRESS PORT DATAGRAM...
 *        traffic [OPTION...] tcp ADDRESS PORT TEXT
 *        traffic [OPTION...] raw ADDRESS HEX...
 *        traffic [OPTION...] cut ADDRESS HEX
 *        traffic [OPTION...] frame INTERFACE HEX
 *        traffic [OPTION...] sources ADDRESS PORT COUNT
 *
 * udp sends one flow and prints what arrives, and "refused" if the sender is told
 * so. It needs no clock to see that a datagram was dropped: the last one is "end",
 * which must be let through. A DATAGRAM is a text, "hex:BYTES", or "pattern:LENGTH".
 * tcp prints what comes through a connection, or "refused". raw sends whole IP
 * packets, and cut every beginning of one that the kernel takes. ask prints the answer to
 * each datagram. frame sends an Ethernet frame. sources sends one datagram from each
 * of COUNT made-up IPv4 addresses, as fast as it can.
 *
 *   -f NAMESPACE, -t NAMESPACE  send from there, and to there
 *   -s ADDRESS, -p PORT         send from that
 *   -l PORT                     listen there, if it is not PORT
 *   -n                          send no "end", and stop after the first datagram that arrives
 *   -u USER                     make the sockets belong to that ID
 *   -v                          also print a datagram's source, TTL and DSCP
 *   -x                          only send, and wait for nothing
 */
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <sys/ioctl.h>

#include "sockets.h"

static const char *from, *to, *source;
static int source_port, listen_port, user;
static bool verbose, only_send, only_first;
static unsigned char buffer[65536];

static size_t decode(const char *hex)
{
	size_t length = 0;
	int used;

	for (; sscanf(hex, " %2hhx%n", &buffer[length], &used) == 1; hex += used)
		length++;
	return length;
}

static size_t make_datagram(const char *text)
{
	size_t length = strlen(text);

	if (!strncmp(text, "hex:", 4))
		return decode(text + 4);
	if (sscanf(text, "pattern:%zu", &length) == 1)
		for (size_t i = 0; i < length; i++)
			buffer[i] = i % 251;
	memcpy(buffer, text, strlen(text));
	return length;
}

static int make_sender(const union endpoint *target, int type)
{
	bool is_ipv4 = target->any.sa_family == AF_INET;
	union endpoint own = endpoint_of(source ?: is_ipv4 ? "0.0.0.0" : "::", source_port);
	int sender = socket_in(from, target->any.sa_family, type, 0);

	must(bind(sender, &own.any, sizeof(own)), "bind");
	return sender;
}

static void print_details(const union endpoint *peer, struct msghdr *message)
{
	bool is_ipv4 = peer->any.sa_family == AF_INET;
	char text[INET6_ADDRSTRLEN];
	int ttl = -1, dscp = -1;

	for (struct cmsghdr *c = CMSG_FIRSTHDR(message); c; c = CMSG_NXTHDR(message, c)) {
		if (c->cmsg_type == (is_ipv4 ? IP_TTL : IPV6_HOPLIMIT))
			ttl = *(int *)CMSG_DATA(c);
		else
			dscp = (is_ipv4 ? *CMSG_DATA(c) : *(int *)CMSG_DATA(c)) >> 2;
	}
	inet_ntop(peer->any.sa_family, is_ipv4 ? (void *)&peer->v4.sin_addr : &peer->v6.sin6_addr,
		  text, sizeof(text));
	printf(" from %s port %d ttl %d dscp %d", text, ntohs(peer->v4.sin_port), ttl, dscp);
}

/* Prints the buffer's first line. If that is a number, the datagram must have that length. */
static void print_text(int length)
{
	int claimed = atoi((char *)buffer), i;

	for (i = 0; buffer[i] >= ' ' && buffer[i] <= '~'; i++)
		putchar(buffer[i]);
	if (buffer[i] == '\n' && claimed && claimed != length)
		printf(" but %d bytes", length);
}

static void print_until_end(int listener)
{
	for (;;) {
		struct cmsghdr control[8];
		union endpoint peer;
		struct iovec data = { buffer, sizeof(buffer) - 1 };
		struct msghdr message = {
			&peer, sizeof(peer), &data, 1, control, sizeof(control), 0
		};
		int length = must(recvmsg(listener, &message, 0), "recvmsg");

		buffer[length] = '\0';
		if (!strcmp((char *)buffer, "end"))
			return;
		print_text(length);
		if (verbose)
			print_details(&peer, &message);
		putchar('\n');
		fflush(stdout);
		if (only_first)
			return;
	}
}

/* Returns whether the kernel took the chance to report a refusal. */
static bool send_datagram(int sender, const char *text)
{
	size_t length = make_datagram(text);
	bool refused = false;

	while (send(sender, buffer, length, 0) < 0 && errno != EPERM) {
		if (errno != ECONNREFUSED)
			err(2, "send");
		refused = true;
	}
	return refused;
}

static void run_udp(const union endpoint *target, char **datagrams)
{
	int family = target->any.sa_family, sender = make_sender(target, SOCK_DGRAM);
	int listener = only_send ? -1 : listener_in(to, family, SOCK_DGRAM, listen_port);
	struct pollfd error = { sender, 0, 0 };
	bool is_ipv4 = family == AF_INET, refused = false;

	must(connect(sender, &target->any, sizeof(*target)), "connect");
	if (user)
		must(fchown(sender, user, -1) ?: fchown(listener, user, -1), "fchown");
	if (verbose) {
		set_option(listener, is_ipv4 ? SOL_IP : SOL_IPV6,
			   is_ipv4 ? IP_RECVTTL : IPV6_RECVHOPLIMIT, 1);
		set_option(listener, is_ipv4 ? SOL_IP : SOL_IPV6,
			   is_ipv4 ? IP_RECVTOS : IPV6_RECVTCLASS, 1);
	}
	for (; *datagrams; datagrams++)
		refused |= send_datagram(sender, *datagrams);
	if (only_send)
		return;
	if (!only_first)
		refused |= send_datagram(sender, "end");
	print_until_end(listener);
	/* The answer to a "reject" is another flow, and may come after the end. */
	if (refused || poll(&error, 1, strncmp(datagrams[-1], "reject", 6) ? 0 : -1))
		puts("refused");
}

static void run_ask(const union endpoint *target, char **datagrams)
{
	int sender = make_sender(target, SOCK_DGRAM), length;

	must(connect(sender, &target->any, sizeof(*target)), "connect");
	for (; *datagrams; datagrams++) {
		must(send(sender, buffer, make_datagram(*datagrams), 0), "send");
		length = must(recv(sender, buffer, sizeof(buffer) - 1, 0), "recv");
		buffer[length] = '\0';
		print_text(length);
		putchar('\n');
	}
}

static void run_tcp(const union endpoint *target, const char *text)
{
	int sender = make_sender(target, SOCK_STREAM | (only_send ? SOCK_NONBLOCK : 0));
	int listener = -1, receiver, length;

	if (!only_send) {
		listener = listener_in(to, target->any.sa_family, SOCK_STREAM, listen_port);
		must(listen(listener, 1), "listen");
	}
	if (connect(sender, &target->any, sizeof(*target)) && !only_send) {
		puts(errno == ECONNREFUSED ? "refused" : strerror(errno));
		return;
	}
	if (only_send)
		return;
	receiver = must(accept(listener, NULL, NULL), "accept");
	must(send(sender, text, strlen(text), 0), "send");
	length = must(recv(receiver, buffer, strlen(text), MSG_WAITALL), "recv");
	printf("%.*s\n", length, buffer);
}

static void run_raw(const union endpoint *target, char **packets, bool cut)
{
	int sender = socket_in(from, target->any.sa_family, SOCK_RAW, IPPROTO_RAW);

	for (; *packets; packets++) {
		size_t length = decode(*packets);

		for (size_t part = cut ? 0 : length; part <= length; part++)
			if (sendto(sender, buffer, part, 0, &target->any, sizeof(*target)) < 0 &&
			    errno != EPERM && !(cut && errno == EINVAL))
				err(2, "sendto");
	}
}

static void run_frame(const char *interface, const char *hex)
{
	int sender = socket_in(from, AF_PACKET, SOCK_RAW, 0);
	struct sockaddr_ll link = { .sll_family = AF_PACKET };
	struct ifreq request = {};

	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", interface);
	must(ioctl(sender, SIOCGIFINDEX, &request), interface);
	link.sll_ifindex = request.ifr_ifindex;
	must(sendto(sender, buffer, decode(hex), 0, (void *)&link, sizeof(link)), "sendto");
}

static void run_sources(const union endpoint *target, int count)
{
	int sender = socket_in(from, AF_INET, SOCK_RAW, IPPROTO_RAW);
	struct {
		struct iphdr ip;
		struct udphdr udp;
	} packet = {
		.ip = { .version = 4, .ihl = 5, .ttl = 64, .protocol = IPPROTO_UDP },
		.udp = { .source = htons(4000), .dest = target->v4.sin_port, .len = htons(8) },
	};

	packet.ip.daddr = target->v4.sin_addr.s_addr;
	for (int i = 0; i < count; i++) {
		packet.ip.saddr = htonl((10 << 24 | 128 << 16) + i);
		must(sendto(sender, &packet, sizeof(packet), 0, &target->any, sizeof(*target)),
		     "sendto");
	}
}

int main(int count, char **words)
{
	union endpoint target;
	int option;

	while ((option = getopt(count, words, "+f:t:s:p:l:u:nvx")) > 0) {
		from = option == 'f' ? optarg : from;
		to = option == 't' ? optarg : to;
		source = option == 's' ? optarg : source;
		source_port = option == 'p' ? atoi(optarg) : source_port;
		listen_port = option == 'l' ? atoi(optarg) : listen_port;
		only_first |= option == 'n';
		user = option == 'u' ? atoi(optarg) : user;
		verbose |= option == 'v';
		only_send |= option == 'x';
	}
	if (count - optind < 3)
		errx(2, "too few arguments");
	words += optind;

	if (!strcmp(words[0], "frame")) {
		run_frame(words[1], words[2]);
		return 0;
	}
	if (!strcmp(words[0], "raw") || !strcmp(words[0], "cut")) {
		target = endpoint_of(words[1], 0);
		run_raw(&target, words + 2, !strcmp(words[0], "cut"));
		return 0;
	}
	target = endpoint_of(words[1], atoi(words[2]));
	listen_port = listen_port ?: atoi(words[2]);
	if (!strcmp(words[0], "udp"))
		run_udp(&target, words + 3);
	else if (!strcmp(words[0], "ask"))
		run_ask(&target, words + 3);
	else if (!strcmp(words[0], "sources"))
		run_sources(&target, atoi(words[3] ?: "0"));
	else
		run_tcp(&target, words[3] ?: "");
	return 0;
}
