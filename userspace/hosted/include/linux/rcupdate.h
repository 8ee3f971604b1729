/* SPDX-License-Identifier: GPL-2.0 */
/* Only handlers that the kernel calls are readers, and a process has none. */
#ifndef HOSTED_LINUX_RCUPDATE_H
#define HOSTED_LINUX_RCUPDATE_H

#include <linux/kernel.h>

#define synchronize_rcu()		might_sleep()
#define synchronize_rcu_expedited()	might_sleep()

#endif
