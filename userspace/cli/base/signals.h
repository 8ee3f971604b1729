/* SPDX-License-Identifier: GPL-2.0 */
/* SIGHUP, SIGINT and SIGTERM in "kjvm run": they shut the VM down, as they do java. */
#ifndef KJVM_SIGNALS_H
#define KJVM_SIGNALS_H

#include "libkjvm.h"

/* The exit status that a shell shows for a death by signal. java uses it too. */
#define STATUS_FOR_SIGNAL(number) (128 + (number))

/* How long shutdown hooks may take. The commands' help and the manual name it too. */
#define GRACE_MS 10000

/* Has @handler called for each of the three that is not ignored. */
void on_ending_signals(void (*handler)(int number));

/*
 * From now on, the first of those signals stops the handle's VM. @leave must end the process at
 * once, and be safe in a signal handler. It is called for a second Ctrl-C, and if the VM has
 * stopped but its last output cannot be written.
 */
void relay_signals(struct libkjvm *kjvm, void (*leave)(int number));

/* Call it once the VM has ended or been killed. Returns the signal that came, or 0. */
int stop_relaying_signals(void);

#endif
