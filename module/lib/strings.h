/* SPDX-License-Identifier: GPL-2.0 */
/* The device's string lists: strings end to end, each followed by a NUL. */
#ifndef KJVM_LIB_STRINGS_H
#define KJVM_LIB_STRINGS_H

#include <linux/string.h>
#include <linux/types.h>

/* UTF-8 by convention, but nobody has checked that. The last byte, if any, is a NUL. */
struct kjvm_strings {
	const char *bytes;
	u32 size;
	u32 count;
};

#define kjvm_strings_for_each(string, strings)					\
	for (string = (strings)->bytes; string - (strings)->bytes < (strings)->size;	\
	     string += strlen(string) + 1)

/* Replaces all but printable ASCII, so that a program's text cannot forge a line of a log. */
void kjvm_make_printable(char *text);

#endif
