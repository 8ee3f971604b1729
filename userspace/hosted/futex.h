/* SPDX-License-Identifier: GPL-2.0 */
/* The futex wait, on which all sleeping in the hosted build is built. */
#ifndef KJVM_HOSTED_FUTEX_H
#define KJVM_HOSTED_FUTEX_H

#include <linux/ktime.h>

/*
 * Sleeps if *@word is @expected, until a hosted_futex_wake() or the monotonic time
 * @deadline. Returns 0, -EAGAIN, -EINTR or -ETIMEDOUT.
 */
int hosted_futex_wait(int *word, int expected, ktime_t deadline);

#endif
