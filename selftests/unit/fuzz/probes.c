// SPDX-License-Identifier: GPL-2.0
/*
 * What is done to fuzzed code while it runs, from wrappers that the linker puts around four of
 * the interpreter's slow paths. ASan cannot see into the Java heap, so objects are moved under
 * that code, and where they were is poisoned: a wrong reference map then shows.
 */
#include "classes.h"
#include "exec/interp/slow.h"
#include "gc/driver/collect.h"
#include "gc/safepoint.h"
#include "runtime/class/loader.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/vm.h"

/* For one input, in polls. Its own code gets errors, then loses its frames. */
#define POLLS_TO_THROW		4
#define POLLS_TO_POP		8
#define POLLS_TO_KILL		2000

/* A loop through a handler needs no jump, and so comes to no poll between instructions. */
#define THROWS_TO_POP		100

#define COLLECT_ONE_SITE_IN	4
#define MOST_COLLECTIONS	3
#define VERIFY_ONE_INPUT_IN	32

/* An input may start threads. Their races here only make the counts inexact. */
static struct counts {
	u32 seed, sites, collections, own_polls, polls, throws;
} counts;

void reset_probes(u32 seed)
{
	counts = (struct counts){ .seed = seed, .sites = seed >> 8 };
}

static bool is_in_fuzzed_code(const struct kjvm_thread *thread)
{
	const struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;

	return method && method->class->loader->kind == KJVM_LOADER_USER;
}

static void pop_fuzzed_frames(struct kjvm_thread *thread)
{
	while (is_in_fuzzed_code(thread)) {
		kjvm_unlock_frame(thread, thread->fp);
		kjvm_pop_frame(thread);
	}
}

static int collect_at_times(struct kjvm_thread *thread)
{
	struct kjvm_options *options = &thread->vm->sandbox->options;
	int status;

	if (!is_in_fuzzed_code(thread) || counts.sites++ % COLLECT_ONE_SITE_IN ||
	    counts.collections++ >= MOST_COLLECTIONS)
		return 0;
	status = kjvm_pause_begin(&thread->mutator);
	if (status)
		return status;
	options->verify_before_gc = counts.seed % VERIFY_ONE_INPUT_IN == 0;
	status = kjvm_collect_for_stress(thread->vm->heap.collector);
	options->verify_before_gc = false;
	kjvm_pause_end(&thread->mutator);
	return min(status, 0);
}

kjvm_slow_path __real_kjvm_resolve_site, __real_kjvm_resolve_call, __real_kjvm_slow_poll;
typeof(kjvm_unwind) __real_kjvm_unwind;

int __wrap_kjvm_resolve_site(struct kjvm_thread *thread)
{
	return collect_at_times(thread) ?: __real_kjvm_resolve_site(thread);
}

int __wrap_kjvm_resolve_call(struct kjvm_thread *thread)
{
	return collect_at_times(thread) ?: __real_kjvm_resolve_call(thread);
}

int __wrap_kjvm_slow_poll(struct kjvm_thread *thread)
{
	int status;

	/* A VM that is booting has no seed yet. */
	if (counts.polls++ >= POLLS_TO_KILL && counts.seed)
		kjvm_sandbox_kill(thread->vm->sandbox);
	status = __real_kjvm_slow_poll(thread) ?: collect_at_times(thread);
	if (status || !is_in_fuzzed_code(thread) || ++counts.own_polls < POLLS_TO_THROW)
		return status;
	if (counts.own_polls >= POLLS_TO_POP)
		pop_fuzzed_frames(thread);
	thread->budget = min(thread->budget, 256L);
	return kjvm_throw(thread, KJVM_Error, "out of time");
}

int __wrap_kjvm_unwind(struct kjvm_thread *thread, int status)
{
	if (++counts.throws >= THROWS_TO_POP)
		pop_fuzzed_frames(thread);
	return __real_kjvm_unwind(thread, status);
}
