/* SPDX-License-Identifier: GPL-2.0 */
/* The text of an error, for a person to read. */
#ifndef KJVM_LIB_ERROR_H
#define KJVM_LIB_ERROR_H

#include <linux/compiler.h>
#include <linux/types.h>

#define KJVM_ERROR_SIZE 512

/* Too large for the kernel stack: keep it in the structure that does the work. */
struct kjvm_error {
	char text[KJVM_ERROR_SIZE];
};

/* Sets the text and returns @code, for "return kjvm_fail(error, -EINVAL, ...)". */
__printf(3, 4) int kjvm_fail(struct kjvm_error *error, int code, const char *format, ...);

#endif
