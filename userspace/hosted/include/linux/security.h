/* SPDX-License-Identifier: GPL-2.0 */
/* A process is never locked down. */
#ifndef HOSTED_LINUX_SECURITY_H
#define HOSTED_LINUX_SECURITY_H

#define security_locked_down(reason) 0

#endif
