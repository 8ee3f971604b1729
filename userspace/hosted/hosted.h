/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The way into the hosted core: the system calls of /dev/kjvm, as functions.
 * Each returns a negative errno value on failure.
 */
#ifndef KJVM_HOSTED_H
#define KJVM_HOSTED_H

int hosted_open(void);
long hosted_ioctl(int descriptor, unsigned long request, void *argument);
int hosted_close(int descriptor);

#endif
