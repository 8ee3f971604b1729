/* SPDX-License-Identifier: GPL-2.0 */
/* RCU does nothing here: its only readers are kernel hooks, which the hosted build lacks. */
#ifndef HOSTED_LINUX_RCUPDATE_H
#define HOSTED_LINUX_RCUPDATE_H

#include <linux/kernel.h>

#define synchronize_rcu()		might_sleep()
#define synchronize_rcu_expedited()	might_sleep()

#endif
