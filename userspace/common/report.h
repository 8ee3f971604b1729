/* SPDX-License-Identifier: GPL-2.0 */
/* How libkjvm and the tool report errors and warnings. */
#ifndef KJVM_REPORT_H
#define KJVM_REPORT_H

#define PRINTF_LIKE(string, first) __attribute__((__format__(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

/*
 * Sets the text that libkjvm_error() gives, and returns @error, a negative errno value. It is safe
 * to pass libkjvm_error() as an argument, to add to the current text.
 */
PRINTF_LIKE(2, 3) int fail(int error, const char *format, ...);

/* Fails with the current errno, whose description follows the text. */
PRINTF_LIKE(1, 2) int fail_errno(const char *format, ...);

int fail_no_memory(void);

PRINTF_LIKE(1, 2) void warning(const char *format, ...);

#define OLD_MODULE_CURE "upgrade the module, and when its scripts may stop: rmmod kjvm && modprobe kjvm"

#endif
