// SPDX-License-Identifier: GPL-2.0
/* Setting the text of an error. */

#include <linux/kernel.h>

#include "lib/error.h"

int kjvm_fail(struct kjvm_error *error, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->text, sizeof(error->text), format, arguments);
	va_end(arguments);
	return code;
}
