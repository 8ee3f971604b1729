// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: time-kills CLASS-PATH
 *
 * Times the kill of a hosted VM in each state of Stuck.java: from the request until its threads
 * have been joined and its memory is free. Prints microseconds, for table.awk.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "libkjvm.h"

#define SAMPLES 11

static const struct {
	const char *argument, *row;
} states[] = {
	{ "loop",	 "a loop that catches Throwable" },
	{ "deadlock",	 "a deadlock" },
	{ "initializer", "a stuck initialiser" },
	{ "finalizer",	 "a stuck finalizer" },
	{ "copy",	 "copying 32 MiB" },
	{ "collection",	 "collecting a million objects" },
	{ "output",	 "a full output pipe" },
	{ "threads",	 "200 waiting threads" },
};

static void check(int result)
{
	if (result >= 0)
		return;
	fprintf(stderr, "%s\n", libkjvm_error());
	exit(EXIT_FAILURE);
}

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long time_kill(const char *class_path, const char *state)
{
	const struct libkjvm_vm_status *status;
	struct libkjvm_launch *launch;
	struct libkjvm *kjvm;
	long start;

	check(libkjvm_open(&kjvm));
	check(libkjvm_launch_new(&launch));
	check(libkjvm_launch_add_class_path(launch, class_path, LIBKJVM_CLASS_PATH_EAGER));
	check(libkjvm_launch_set_main_class(launch, "Stuck"));
	check(libkjvm_launch_add_argument(launch, state));
	check(libkjvm_create(kjvm, launch));
	check(libkjvm_run(kjvm, launch));
	libkjvm_launch_free(launch);
	check(libkjvm_await(kjvm, 0, LIBKJVM_PHASE_READY, 60000, &status));

	/* Long enough to fill the pipe, and at no fixed point of a collection. */
	usleep(50000 + rand() % 50000);
	check(libkjvm_status(kjvm, 0, &status));
	if (status->phase != LIBKJVM_PHASE_READY || status->state != LIBKJVM_RUNNING) {
		fprintf(stderr, "the VM is not in the state '%s'\n", state);
		exit(EXIT_FAILURE);
	}
	start = now_us();
	check(libkjvm_kill(kjvm, 0));
	libkjvm_close(kjvm);
	return now_us() - start;
}

static int compare(const void *a, const void *b)
{
	return *(const long *)a - *(const long *)b;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof(states) / sizeof(*states); i++) {
		long times[SAMPLES];

		for (int sample = 0; sample < SAMPLES; sample++)
			times[sample] = time_kill(argv[1], states[i].argument);
		qsort(times, SAMPLES, sizeof(*times), compare);
		printf("%s\tmedian\t%ld\n", states[i].row, times[SAMPLES / 2]);
		printf("%s\tlongest\t%ld\n", states[i].row, times[SAMPLES - 1]);
	}
	return 0;
}
