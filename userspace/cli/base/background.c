// SPDX-License-Identifier: GPL-2.0
/* Starting a thread with all signals blocked, so that they go to the main thread. */
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "background.h"
#include "common/report.h"

int start_background_thread(void *(*run)(void *argument), void *argument, pthread_t *joinable)
{
	sigset_t all, before;
	pthread_t thread;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(joinable ?: &thread, NULL, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (error)
		return fail(-error, "cannot start a thread: %s", strerror(error));
	if (!joinable)
		pthread_detach(thread);
	return 0;
}
