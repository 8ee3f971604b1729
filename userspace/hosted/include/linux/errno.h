/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the kernel's internal codes to those that it exports. */
#ifndef HOSTED_LINUX_ERRNO_H
#define HOSTED_LINUX_ERRNO_H

#include_next <linux/errno.h>

#define ERESTARTSYS	512
#define ENOIOCTLCMD	515

#endif
