/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding every function of a name. The kernel's own lookup gives only the first, and knows
 * nothing of the suffixes that the compiler adds to its copies, such as ".isra.0".
 */
#ifndef KJVM_HOOKS_TRACE_FUNCTIONS_H
#define KJVM_HOOKS_TRACE_FUNCTIONS_H

#include "sandbox/sandbox.h"

struct module;

/*
 * An index of the functions in the kernel's image, without modules. It never changes. Free it with
 * kjvm_free().
 */
struct kjvm_function_index;

/**
 * struct kjvm_function_search - what to look for
 * @name: "function" or "module:function"; the function may be a pattern with wildcards
 * @found: called with the address of each match. An error ends the search, which returns that
 *	error.
 */
struct kjvm_function_search {
	const char *name;
	int (*found)(struct kjvm_function_search *search, unsigned long address);
};

static inline bool kjvm_is_pattern(const char *name)
{
	return strpbrk(name, "*?[");
}

/* The rest may sleep. */

/*
 * Slow, because it looks up the name of every function in the kernel. Returns NULL if memory is
 * short or the VM is killed.
 */
struct kjvm_function_index *kjvm_index_functions(struct kjvm_sandbox *sandbox);

/* Searches the kernel's image, and each module that has finished loading. */
int kjvm_find_functions(const struct kjvm_function_index *index,
			struct kjvm_function_search *search);

int kjvm_find_functions_of(struct module *module, struct kjvm_function_search *search);

#endif
