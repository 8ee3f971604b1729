/* SPDX-License-Identifier: GPL-2.0 */
/* Memory management. */
#ifndef HOSTED_LINUX_MM_H
#define HOSTED_LINUX_MM_H

#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#endif
