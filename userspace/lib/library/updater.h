/* SPDX-License-Identifier: GPL-2.0 */
/* Having root load the class library for a user who may not. */
#ifndef LIBKJVM_UPDATER_H
#define LIBKJVM_UPDATER_H

#include "common/jdk.h"

/*
 * Has the unit kjvm-library.socket run "kjvm library update", and waits for that. What the command
 * prints becomes a warning. Does nothing if there is no such socket.
 */
void updater_ask(void);

/* Fails if somebody other than root could have changed the JDK's classes. */
int updater_check_jdk(const struct jdk *jdk);

#endif
