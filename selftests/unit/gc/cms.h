/* SPDX-License-Identifier: GPL-2.0 */
/* Driving a CMS cycle from a case: it can be blocked at any line of its log. */
#ifndef SELFTESTS_GC_CMS_H
#define SELFTESTS_GC_CMS_H

#include "gc/collectors/cms/cms.h"
#include "mock.h"

/* Arrays of this many bytes start old. Nodes are promoted by their first young collection. */
#define LARGE 2048

/* With an old generation of 7 MiB, and no cycle but those that the case starts. */
void configure_cms(void);
void boot_cms(void);

/* Starts a cycle if there is none, and blocks it once it has logged @text. */
void run_cycle_until(const char *text);
/* Lets a blocked cycle go on, without waiting for it. */
void release_cycle(void);
/* Runs the blocked cycle, or a new one, to its end. */
void finish_cycle(void);

static inline u64 old_used(void)
{
	return counter(KJVM_STAT_OLD_USED);
}

#endif
