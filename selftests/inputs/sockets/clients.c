// SPDX-License-Identifier: GPL-2.0
/*
 * Clients of a server on 127.0.0.1.
 *
 *   clients hold PORT COUNT TEXT  sends TEXT on each connection, prints "held" and never reads
 *   clients flood PORT COUNT      the same, but sends zeros until every connection is full
 *   clients knock PORT FILE       until FILE exists, connects and prints the line that it gets
 *   clients cache PORT COUNT N    makes N rounds of memcached requests, on each connection
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VALUE "0123456789abcdef0123456789abcdef"

static int port;

static int dial(void)
{
	struct sockaddr_in to = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) } };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (fd < 0 || connect(fd, (struct sockaddr *)&to, sizeof(to)))
		err(1, "connect");
	return fd;
}

static void hold(int count, const char *text)
{
	static const char zeros[65536];

	for (int i = 0; i < count; i++) {
		int fd = dial();

		if (text && *text)
			send(fd, text, strlen(text), MSG_NOSIGNAL);
		if (!text)
			setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){ sizeof(zeros) }, sizeof(int));
		while (!text && send(fd, zeros, sizeof(zeros), MSG_DONTWAIT | MSG_NOSIGNAL) > 0)
			;
	}
	puts("held");
	pause();
}

static void knock(const char *stop_file)
{
	while (access(stop_file, F_OK)) {
		FILE *server = fdopen(dial(), "r");
		char line[100];

		if (!fgets(line, sizeof(line), server))
			err(1, "no answer");
		fputs(line, stdout);
		fclose(server);
		usleep(2000);
	}
}

/* The first round and every tenth sets its keys, and the others get them. */
static void use_cache(int count, int rounds)
{
	int fds[count];

	for (int i = 0; i < count; i++)
		fds[i] = dial();
	for (int round = 0; round < rounds; round++) {
		char wanted[100], got[100];

		for (int i = 0; i < count; i++)
			dprintf(fds[i], round % 10 ? "get key%d\r\n" :
				"set key%d 0 0 32\r\n" VALUE "\r\n", i);
		for (int i = 0; i < count; i++) {
			int length = sprintf(wanted, round % 10 ?
					     "VALUE key%d 0 32\r\n" VALUE "\r\nEND\r\n" :
					     "STORED\r\n", i);

			if (recv(fds[i], got, length, MSG_WAITALL) != length ||
			    memcmp(got, wanted, length))
				errx(1, "a wrong answer in round %d", round);
		}
	}
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(2, "see the comment in clients.c");
	setlinebuf(stdout);
	port = atoi(argv[2]);
	if (!strcmp(argv[1], "knock"))
		knock(argv[3]);
	else if (!strcmp(argv[1], "cache"))
		use_cache(atoi(argv[3]), atoi(argv[4]));
	else
		hold(atoi(argv[3]), argv[4]);
	return 0;
}
