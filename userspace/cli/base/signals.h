/* SPDX-License-Identifier: GPL-2.0 */
/* SIGHUP, SIGINT and SIGTERM in "kjvm run": they shut the VM down, as they do java. */
#ifndef KJVM_SIGNALS_H
#define KJVM_SIGNALS_H

#include "libkjvm.h"

/* How a shell reports a death by signal, and java an interruption. */
#define STATUS_FOR_SIGNAL(number) (128 + (number))

/* How long shutdown hooks may take. The commands' help and the manual name it too. */
#define GRACE_MS 10000

/* Has @handler called for each of the three that is not ignored. */
void on_ending_signals(void (*handler)(int number));

/*
 * From now on the first such signal stops the handle's VM. @leave must end the process at once,
 * and be fit for a handler: it is for a repeated signal, and for output that nobody takes.
 */
void relay_signals(struct libkjvm *kjvm, void (*leave)(int number));

/* Call it once the VM has ended or been killed. Returns the signal that came, or 0. */
int stop_relaying_signals(void);

#endif
