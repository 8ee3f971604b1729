// SPDX-License-Identifier: GPL-2.0
/* Running a trace to its end, through any number of overflows. */
#include "gc/trace/trace.h"

#include "gc/heap/collector.h"
#include "gc/workers/gang.h"

/* After an overflow, fewer recovered entries than this are not worth waking the helpers for. */
#define MIN_ENTRIES_TO_SHARE 16

int kjvm_trace_run(struct kjvm_collector *gc, struct kjvm_job *job, bool shared)
{
	struct kjvm_gang *gang = gc->gang;
	bool with_helpers = shared;

	do {
		if (kjvm_gang_run(gc, job, with_helpers))
			return -EINTR;
		/*
		 * All stacks are empty now, so any object that is still grey in the bitmap has
		 * overflowed.
		 */
		for (u32 i = 1; i < gang->size; i++)
			kjvm_grey_adopt_overflow(&gc->grey, gang->workers[i]->grey);
		if (kjvm_grey_refill(gc))
			return -EINTR;
		with_helpers = shared && gc->grey.depth >= MIN_ENTRIES_TO_SHARE;
	} while (gc->grey.depth);
	return 0;
}
