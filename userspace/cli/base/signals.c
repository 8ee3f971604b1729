// SPDX-License-Identifier: GPL-2.0
/*
 * Stopping the VM when a signal comes. libkjvm is not safe in a signal handler, so the handler only
 * wakes a thread, which makes the request.
 */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "background.h"
#include "interval.h"
#include "signals.h"

/*
 * A second Ctrl-C ends the tool at once. But timeout(1) and others send the same signal twice in
 * quick succession, so a repeat within this time is ignored.
 */
#define REPEAT_MS	1000
#define FLUSH_SECONDS	2

static struct {
	struct libkjvm *kjvm;
	void (*leave)(int number);
	pthread_t thread;
	bool is_started;
	sem_t wakeup;		/* posted for the first signal, and at the end */
	atomic_int number;
	atomic_llong first_ms;
} relay;

void on_ending_signals(void (*handler)(int number))
{
	static const int ending[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction old;

	/* A signal that is ignored stays ignored, since nohup and background jobs rely on that. */
	for (size_t i = 0; i < COUNT_OF(ending); i++)
		if (!sigaction(ending[i], NULL, &old) && old.sa_handler != SIG_IGN)
			signal(ending[i], handler);
}

static void note_signal(int number)
{
	long long first_ms = 0, now = now_ms();

	if (atomic_compare_exchange_strong(&relay.first_ms, &first_ms, now)) {
		relay.number = number;
		sem_post(&relay.wakeup);
	} else if (number == SIGINT && now - first_ms > REPEAT_MS) {
		relay.leave(number);
	}
}

static void *stop_on_signal(void *unused)
{
	struct timespec deadline;

	sem_wait(&relay.wakeup);
	if (!relay.number)
		return NULL;
	libkjvm_stop(relay.kjvm, 0, GRACE_MS, STATUS_FOR_SIGNAL(relay.number), 0);

	/*
	 * The main thread may be blocked on a full pipe. Give it some time, then exit without it.
	 */
	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += FLUSH_SECONDS;
	if (sem_clockwait(&relay.wakeup, CLOCK_MONOTONIC, &deadline))
		relay.leave(relay.number);
	return NULL;
}

void relay_signals(struct libkjvm *kjvm, void (*leave)(int number))
{
	relay.kjvm = kjvm;
	relay.leave = leave;
	sem_init(&relay.wakeup, 0, 0);
	relay.is_started = !start_background_thread(stop_on_signal, NULL, &relay.thread);
	if (relay.is_started)
		on_ending_signals(note_signal);
	else
		warning("cannot start a thread, so a signal will skip the shutdown hooks");
}

int stop_relaying_signals(void)
{
	if (!relay.is_started)
		return 0;
	on_ending_signals(relay.leave);
	sem_post(&relay.wakeup);
	pthread_join(relay.thread, NULL);
	relay.is_started = false;
	return relay.number;
}
