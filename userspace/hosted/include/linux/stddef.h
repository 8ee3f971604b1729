/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the kernel's own part to the header that it exports. */
#ifndef HOSTED_LINUX_STDDEF_H
#define HOSTED_LINUX_STDDEF_H

#include_next <linux/stddef.h>
#include <stdbool.h>

#include <linux/compiler.h>

#endif
