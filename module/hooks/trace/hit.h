/* SPDX-License-Identifier: GPL-2.0 */
/* A hit is what a probe of any kind knows at the moment when it fires. */
#ifndef KJVM_HOOKS_TRACE_HIT_H
#define KJVM_HOOKS_TRACE_HIT_H

#include "hooks/trace/peek.h"

/*
 * The data of a call is its first six arguments, and these words after them. Only a return has a
 * result, and only a function's return has a duration. A kernel function may have up to six more
 * arguments. The last word of a kprobe's data is the function's address.
 */
#define KJVM_PROBE_ARGS 6
enum { KJVM_PROBE_RESULT = KJVM_PROBE_ARGS, KJVM_PROBE_DURATION, KJVM_PROBE_MORE_ARGS };

/* A string that was copied from @address earlier. @size is the result of kjvm_peek_string(). */
struct kjvm_saved_string {
	unsigned long address;
	int size;
	char bytes[KJVM_STRING_SIZE];
};

/**
 * struct kjvm_hit - the facts of one firing
 * @data: a call's arguments, or a tracepoint's record
 * @size: of @data, in bytes. The memory up to the end of its last word can be read too.
 * @strings: a bit for each argument of a system call that is a string to record
 * @is_exec: this is a system call that starts a program
 * @begins_user_function: the process is at a function's first instruction, so that has no frame yet
 * @place: the number of the system call, or the address of the function
 * @argv: the array of arguments that an exec was given, or NULL if it has replaced the program
 * @path: set if an exec has replaced the memory that @data points into. Only this string is left.
 */
struct kjvm_hit {
	const void *data;
	u32 size;
	u8 strings;
	bool is_exec, begins_user_function;
	u64 place;
	const u64 *argv;
	const struct kjvm_saved_string *path;
};

#endif
