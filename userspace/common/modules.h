/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the JDK's modules may run in the kernel. */
#ifndef KJVM_MODULES_H
#define KJVM_MODULES_H

#include <stdint.h>

#include "buffer.h"

/* A set of modules has one bit for each allowed module. No VM can do without the basic ones. */
#define BASIC_MODULES	7u
#define ALL_MODULES	UINT32_MAX

/* Adds the modules of a comma-separated list to @set. One that is not allowed is refused. */
int modules_add(uint32_t *set, const char *names);

/* Returns the set for one module, or 0 if it is not allowed. */
uint32_t modules_named(const char *name);

/* Adds the names in @set to @names, java.base first. */
void modules_list(uint32_t set, struct strings *names);
void modules_join(uint32_t set, const char *separator, struct buffer *text);

#endif
