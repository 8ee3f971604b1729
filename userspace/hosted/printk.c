// SPDX-License-Identifier: GPL-2.0
/* The kernel's log, and its warnings. */

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <linux/kernel.h>

int printk(const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vfprintf(stderr, format, arguments);
	va_end(arguments);
	return length;
}

#if HOSTED_CHECKS
#include <sanitizer/common_interface_defs.h>

#define dump_stack() __sanitizer_print_stack_trace()
#else
static void dump_stack(void)
{
	void *frames[32];

	backtrace_symbols_fd(frames, backtrace(frames, ARRAY_SIZE(frames)), STDERR_FILENO);
}
#endif

void hosted_bug(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "kjvm: WARNING at %s:%d: ", file, line);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	dump_stack();
	abort();
}
