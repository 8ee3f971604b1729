/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the tool's parts share. */
#ifndef KJVM_SELFTESTS_TOOL_H
#define KJVM_SELFTESTS_TOOL_H

#include "kselftest_harness.h"

#include "common/buffer.h"
#include "libkjvm.h"

/* Empties a list, and returns what it held as "[first][second]". */
static inline const char *drain(struct strings *list)
{
	static char text[8192];
	size_t length = 0;

	text[0] = '\0';
	for (size_t i = 0; i < list->count && length < sizeof(text); i++)
		length += snprintf(text + length, sizeof(text) - length, "[%s]", list->item[i]);
	strings_free(list);
	return text;
}

#define EXPECT_TEXT_HAS(text, part) \
	EXPECT_NE(NULL, strstr(text, part)) TH_LOG("\"%s\" lacks \"%s\"", text, part)

#endif
