/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the host's kernel. */
#ifndef HOSTED_LINUX_UTSNAME_H
#define HOSTED_LINUX_UTSNAME_H

#include <sys/utsname.h>

static inline struct utsname *init_utsname(void)
{
	static __thread struct utsname names;

	uname(&names);
	return &names;
}

#endif
