/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding every function of a name. The kernel's own lookup gives only the first, and knows
 * nothing of the suffixes that the compiler adds to its copies, such as ".isra.0".
 */
#ifndef KJVM_HOOKS_TRACE_FUNCTIONS_H
#define KJVM_HOOKS_TRACE_FUNCTIONS_H

#include "sandbox/sandbox.h"

struct module;

/* The functions of the kernel's image, without its modules. Constant, and for kjvm_free(). */
struct kjvm_function_index;

/**
 * struct kjvm_function_search - what to look for
 * @name: "function" or "module:function"
 * @found: gets each one's address. An error ends the search, and is its result.
 */
struct kjvm_function_search {
	const char *name;
	int (*found)(struct kjvm_function_search *search, unsigned long address);
};

/* All of these may sleep. */

/* Slow: it names each of the kernel's functions. NULL for lack of memory, or after a kill. */
struct kjvm_function_index *kjvm_index_functions(struct kjvm_sandbox *sandbox);

/* Searches the kernel's image, and each module that has finished loading. */
int kjvm_find_functions(const struct kjvm_function_index *index,
			struct kjvm_function_search *search);

int kjvm_find_functions_of(struct module *module, struct kjvm_function_search *search);

#endif
