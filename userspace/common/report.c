// SPDX-License-Identifier: GPL-2.0
/* Error texts, one for each thread, and warnings. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "libkjvm.h"
#include "report.h"

#define TEXT_SIZE 2048

static __thread char last_error[TEXT_SIZE];

static void print_warning(const char *text, void *context)
{
	fprintf(stderr, "kjvm: warning: %s\n", text);
}

static libkjvm_warning_fn warning_handler = print_warning;
static void *warning_context;

const char *libkjvm_error(void)
{
	return last_error;
}

void libkjvm_on_warning(libkjvm_warning_fn handler, void *context)
{
	warning_handler = handler;
	warning_context = context;
}

int fail(int error, const char *format, ...)
{
	char text[TEXT_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	memcpy(last_error, text, strlen(text) + 1);
	return error;
}

int fail_errno(const char *format, ...)
{
	int number = errno ?: EIO;
	char text[TEXT_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	return fail(-number, "%s: %s", text, strerror(number));
}

int fail_no_memory(void)
{
	return fail(-ENOMEM, "out of memory");
}

void warning(const char *format, ...)
{
	char text[TEXT_SIZE];
	va_list arguments;

	if (!warning_handler)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	warning_handler(text, warning_context);
}
