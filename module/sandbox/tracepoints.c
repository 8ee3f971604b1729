// SPDX-License-Identifier: GPL-2.0
/* The one definition of the tracepoints, and the texts in their records. */
#include <linux/ctype.h>
#include <linux/kernel.h>

#define CREATE_TRACE_POINTS
#include "sandbox/tracepoints.h"

const char *kjvm_cause_text(enum kjvm_gc_cause cause)
{
#define CAUSE_TEXT(name, text) text,
	static const char *const texts[] = { KJVM_GC_CAUSES(CAUSE_TEXT) };

	return texts[cause];
}

void kjvm_traced_name(char *to, size_t size, const char *name)
{
	for (; size > 1; size--, name++)
		*to++ = *name == '/' ? '.' : isascii(*name) && isprint(*name) ? *name : '?';
	*to = '\0';
}
