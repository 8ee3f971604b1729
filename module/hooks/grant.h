/* SPDX-License-Identifier: GPL-2.0 */
/* Throwing a SecurityException if a script lacks a grant. */
#ifndef KJVM_HOOKS_GRANT_H
#define KJVM_HOOKS_GRANT_H

#include "runtime/stack/exception.h"

/* @what is the subject of the message, such as "a packet filter". Returns a status. */
static inline int kjvm_require_grant(struct kjvm_thread *thread, enum kjvm_grant grant,
				     const char *what)
{
	if (kjvm_granted(thread->vm->sandbox, grant))
		return 0;
	return kjvm_throw(thread, KJVM_SecurityException, "%s needs the option %s", what,
			  kjvm_grant_option(grant));
}

#endif
