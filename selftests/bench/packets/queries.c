// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: queries COUNT PORT
 *
 * Asks 127.0.0.1 for the address of printer.lan, COUNT times in a row, and prints the nanoseconds
 * for each query. With the PORT 0 it sends the queries to itself, which gives the client's share.
 */
#include <time.h>

#include "../../inputs/net/sockets.h"

static const char query[] = "\0\7\1\0\0\1\0\0\0\0\0\0\7printer\3lan\0\0\1\0\1";

static long ask(int client, int count, bool wants_address)
{
	struct timespec start, end;
	char answer[512];

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (int i = 0; i < count; i++) {
		int length;

		must(send(client, query, sizeof(query) - 1, 0), "send");
		length = must(recv(client, answer, sizeof(answer), 0), "recv");
		if (wants_address && (length < 4 || memcmp(answer + length - 4, "\300\0\2\7", 4)))
			errx(1, "a wrong answer");
	}
	clock_gettime(CLOCK_MONOTONIC, &end);
	return ((end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec) / count;
}

int main(int count, char **words)
{
	union endpoint server;
	int client, port;

	if (count != 3 || atoi(words[1]) < 1)
		errx(2, "a count and a port are needed");
	port = atoi(words[2]);
	client = listener_in(NULL, AF_INET, SOCK_DGRAM, 4000);
	server = endpoint_of("127.0.0.1", port ?: 4000);
	must(connect(client, &server.any, sizeof(server)), "connect");
	/* The first round warms the server up. */
	ask(client, atoi(words[1]), port);
	printf("%ld\n", ask(client, atoi(words[1]), port));
	return 0;
}
