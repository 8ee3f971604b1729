/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How libkjvm reaches the VM. transport.c makes the system calls on /dev/kjvm;
 * the hosted build links in their place functions that call the same
 * core in this process. Nothing else in libkjvm knows which it has.
 *
 * Each returns a negative errno value on failure and leaves errno undefined.
 * All may be called from several threads at once.
 */
#ifndef KJVM_TRANSPORT_H
#define KJVM_TRANSPORT_H

#include <stdbool.h>

/* Whether VMs live on when this process ends. */
bool kjvm_transport_outlives_process(void);

/* Opens the device. Returns a descriptor for the other two functions. */
int kjvm_transport_open(void);

/* Makes a request of uapi/kjvm.h. Returns what the ioctl returns. */
long kjvm_transport_ioctl(int descriptor, unsigned long request, void *argument);

/* Closes a descriptor from kjvm_transport_open(), or one that a request returned. */
int kjvm_transport_close(int descriptor);

#endif
