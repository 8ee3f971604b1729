// SPDX-License-Identifier: GPL-2.0
/* Does one known thing for a probe to see, as its first argument says. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PORT 4242

/* Connects to itself, sends 1,000 bytes, and closes the client first. */
static void talk(int family, const void *address, socklen_t size)
{
	int listener = socket(family, SOCK_STREAM, 0), client = socket(family, SOCK_STREAM, 0);
	char bytes[1000] = "hello";
	int server, on = 1;

	setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	if (bind(listener, address, size) || listen(listener, 1) || connect(client, address, size))
		err(1, "cannot connect");
	server = accept(listener, NULL, NULL);
	if (write(client, bytes, sizeof(bytes)) < 0 || close(client))
		err(1, "cannot send");
	while (read(server, bytes, sizeof(bytes)) > 0)
		;
	close(server);
	close(listener);
}

static void tcp(void)
{
	struct sockaddr_in four = { AF_INET, htons(PORT), { htonl(0x7f000002) } };
	struct sockaddr_in6 six = { AF_INET6, htons(PORT), 0, IN6ADDR_LOOPBACK_INIT };

	talk(AF_INET, &four, sizeof(four));
	talk(AF_INET6, &six, sizeof(six));
}

/* The second and the third write pass pointers that lead nowhere, and into the kernel. */
static void files(void)
{
	int file = open("link/file", O_WRONLY | O_CREAT, 0600), ends[2];

	if (write(file, "abcdef", 3) != 3 || pipe(ends) || write(ends[1], "p", 1) != 1)
		err(1, "cannot write");
	syscall(SYS_write, file, 8, 4);
	syscall(SYS_write, file, 0xffffffff81000000, 5);
	unlink("/absent");
}

/* Each call has another descriptor, and so another key. */
static void keys(long count)
{
	for (long i = 0; i < count; i++)
		syscall(SYS_fsync, 1000 + i);
}

static void calls_of_32_bits(void)
{
#ifdef __x86_64__
	long result = 6;	/* close(), for 32-bit programs */

	asm volatile("int $0x80" : "+a" (result) : "b" (777) : "r8", "r9", "r10", "r11");
#endif
}

long doubled(long number, const char *label)
{
	return 2 * number;
}

static void call_often(long count)
{
	for (long i = 0; i < count; i++)
		doubled(21, "answer");
}

static void ignore(int number)
{
}

/* Each call ends with a signal pending. */
static void signals(long count)
{
	pid_t self = getpid();

	signal(SIGUSR1, ignore);
	for (long i = 0; i < count; i++)
		kill(self, SIGUSR1);
}

static void faults(long count)
{
	long page = getpagesize();
	char *pages = mmap(NULL, count * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, count * page, MADV_NOHUGEPAGE);
	for (long i = 0; i < count; i++)
		pages[i * page] = 1;
}

static void map_third_page(void)
{
	mmap(NULL, 12345, PROT_READ, MAP_PRIVATE, open("/proc/self/exe", O_RDONLY), 2 * getpagesize());
}

static void exits(long count)
{
	for (long i = 0; i < count; i++) {
		if (!fork())
			_exit(0);
		wait(NULL);
	}
}

static void naps(long count)
{
	for (long i = 0; i < count; i++)
		usleep(50000);
}

/* The note is what <sys/sdt.h> would write for a marker that has a semaphore. */
unsigned short semaphore __attribute__((section(".probes")));

static void pass_marker(void)
{
	int number = -5;

	if (!semaphore)
		return;
	asm volatile("1: nop\n"
		     ".pushsection .note.stapsdt, \"\", \"note\"\n"
		     ".balign 4\n"
		     ".4byte 8, 3f - 2f, 3\n"
		     ".asciz \"stapsdt\"\n"
		     "2: .8byte 1b, 0, semaphore\n"
		     ".asciz \"test\", \"mark\", \"-4@%0 8@%1 4@%2\"\n"
		     "3: .balign 4\n"
		     ".popsection" : : "m" (number), "r" ("text"), "n" (7));
}

static void spin(void)
{
	for (;;)
		;
}

static void burn(void)
{
	spin();
}

int main(int argc, char **argv)
{
	long count = argc > 2 ? atol(argv[2]) : 1;

	if (!strcmp(argv[1], "tcp"))
		tcp();
	else if (!strcmp(argv[1], "files"))
		files();
	else if (!strcmp(argv[1], "keys"))
		keys(count);
	else if (!strcmp(argv[1], "signals"))
		signals(count);
	else if (!strcmp(argv[1], "faults"))
		faults(count);
	else if (!strcmp(argv[1], "map"))
		map_third_page();
	else if (!strcmp(argv[1], "exits"))
		exits(count);
	else if (!strcmp(argv[1], "naps"))
		naps(count);
	else if (!strcmp(argv[1], "32"))
		calls_of_32_bits();
	else if (!strcmp(argv[1], "call"))
		call_often(count);
	else if (!strcmp(argv[1], "mark"))
		pass_marker();
	else if (!strcmp(argv[1], "burn"))
		burn();
	if (getenv("LINGER"))
		pause();
	return 0;
}
