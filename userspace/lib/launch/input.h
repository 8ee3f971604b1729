/* SPDX-License-Identifier: GPL-2.0 */
/* Feeding a VM's stdin. */
#ifndef LIBKJVM_INPUT_H
#define LIBKJVM_INPUT_H

#include <pthread.h>

#include "lib/device/handle.h"

/* The first two are constant; the rest belongs to the thread that serves the VM. */
struct feeder {
	const struct libkjvm *kjvm;
	int descriptor;
	bool is_started;
	int stop;		/* an eventfd that ends the thread's wait for input */
	pthread_t thread;
};

/* Starts a thread that serves KJVM_EVENT_INPUT from now on. */
int feeder_start(struct feeder *feeder);

/* Joins the thread, if there is one. The VM must have ended, or been killed. */
void feeder_stop(struct feeder *feeder);

/* Serves KJVM_EVENT_INPUT_QUERY. */
int feeder_tell_available(const struct feeder *feeder);

#endif
