// SPDX-License-Identifier: GPL-2.0
/* This is compiled as the hosted build is, and is all that the tool sees of the module's parser. */

#include "options/flags.h"
#include "options/check.h"

const char *module_check_options(const char *options, size_t size, bool as_a_whole)
{
	const struct kjvm_strings list = { .bytes = options, .size = size };
	static struct kjvm_error error;
	struct kjvm_options parsed;

	if (as_a_whole)
		return kjvm_options_parse(&parsed, &list, &error) ? error.text : NULL;
	return kjvm_options_read(&parsed, &list, &error) ? error.text : NULL;
}

int module_mode_of_options(const char *options, size_t size)
{
	const struct kjvm_strings list = { .bytes = options, .size = size };
	struct kjvm_options parsed;
	struct kjvm_error error;

	kjvm_options_read(&parsed, &list, &error);
	return kjvm_options_mode(&parsed);
}
