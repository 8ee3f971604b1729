/* SPDX-License-Identifier: GPL-2.0 */
/* No function has a hook for ftrace here. */
#ifndef HOSTED_LINUX_LINKAGE_H
#define HOSTED_LINUX_LINKAGE_H

#define notrace

#endif
