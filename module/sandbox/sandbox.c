// SPDX-License-Identifier: GPL-2.0
/* Making and freeing a sandbox, and the counters that it keeps itself. */

#include <linux/gfp.h>
#include <linux/sched.h>

#include "options/flags.h"
#include "sandbox/io/questions.h"
#include "sandbox/resident/handover.h"
#include "sandbox/sandbox.h"
#include "sandbox/threads/placement.h"

static_assert(KJVM_STAT_MEMORY_INTERNAL - KJVM_STAT_MEMORY_HEAP == KJVM_NR_USES - 1,
	      "each use of memory has a counter, in the same order");

int kjvm_sandbox_init(struct kjvm_sandbox *sandbox, const struct kjvm_options *options,
		      struct kjvm_library *library, struct kjvm_quota *quota)
{
	sandbox->options = *options;
	sandbox->library = kjvm_library_get(library);
	sandbox->start_ns = ktime_get_ns();
	sandbox->start_real_ns = ktime_get_real_ns();
	kjvm_account_init(&sandbox->account, options->memory_limit);
	sandbox->account.quota = quota;
	if (options->max_metaspace_size)
		sandbox->account.class_limit = options->max_metaspace_size;
	kjvm_stats_init(&sandbox->stats);
	kjvm_desks_init(&sandbox->desks);
	init_waitqueue_head(&sandbox->oom_watch.changed);
	init_waitqueue_head(&sandbox->events);
	init_waitqueue_head(&sandbox->reaper);
	init_waitqueue_head(&sandbox->script.resumed);
	spin_lock_init(&sandbox->lock);
	INIT_LIST_HEAD(&sandbox->threads.running);
	INIT_LIST_HEAD(&sandbox->threads.finished);

	/*
	 * kjvm_sandbox_destroy() copes with parts that are still zeroed, so one error path serves
	 * all of these.
	 */
	sandbox->script.inline_ns = alloc_percpu_gfp(u64, GFP_KERNEL_ACCOUNT);
	if (!sandbox->script.inline_ns ||
	    !zalloc_cpumask_var(&sandbox->placement.cpus, GFP_KERNEL) ||
	    kjvm_output_init(sandbox) || kjvm_input_init(sandbox) ||
	    kjvm_files_init(&sandbox->files, &sandbox->account) ||
	    kjvm_files_graft(&sandbox->files, &library->files, library->java_home)) {
		kjvm_sandbox_destroy(sandbox);
		return -ENOMEM;
	}
	kjvm_placement_note_caller(sandbox);
	return 0;
}

void kjvm_sandbox_destroy(struct kjvm_sandbox *sandbox)
{
	kjvm_placement_destroy(sandbox);
	kjvm_handover_destroy(sandbox);
	kjvm_files_destroy(&sandbox->files);
	kjvm_input_destroy(sandbox);
	kjvm_output_destroy(sandbox);
	free_cpumask_var(sandbox->placement.cpus);
	free_percpu(sandbox->script.inline_ns);
	kjvm_account_destroy(&sandbox->account);
	kjvm_library_put(sandbox->library);
}

void kjvm_sandbox_update_own_stats(struct kjvm_sandbox *sandbox)
{
	struct kjvm_account *account = &sandbox->account;
	struct kjvm_stats *stats = &sandbox->stats;
	u64 metaspace = atomic64_read(&account->used[KJVM_USE_CLASS]);

	kjvm_stat_set(stats, KJVM_STAT_UPTIME, kjvm_uptime_ns(sandbox));
	kjvm_stat_set(stats, KJVM_STAT_START_TIME, sandbox->start_real_ns);
	kjvm_stat_set(stats, KJVM_STAT_MODE, kjvm_options_mode(&sandbox->options));
	kjvm_stat_set(stats, KJVM_STAT_METASPACE_USED, metaspace);
	kjvm_stat_set(stats, KJVM_STAT_METASPACE_CAPACITY, metaspace);
	kjvm_stat_set(stats, KJVM_STAT_METASPACE_MAX, account->class_limit);
	kjvm_stat_set(stats, KJVM_STAT_MEMORY_USED, atomic64_read(&account->total));
	kjvm_stat_set(stats, KJVM_STAT_MEMORY_PEAK, atomic64_read(&account->peak));
	kjvm_stat_set(stats, KJVM_STAT_MEMORY_LIMIT, account->limit);
	for (int use = 0; use < KJVM_NR_USES; use++)
		kjvm_stat_set(stats, KJVM_STAT_MEMORY_HEAP + use,
			      atomic64_read(&account->used[use]));
}

void kjvm_sandbox_update_stats(struct kjvm_sandbox *sandbox)
{
	kjvm_stat_set(&sandbox->stats, KJVM_STAT_CPU_TIME, kjvm_sandbox_cpu_ns(sandbox));
	kjvm_sandbox_update_own_stats(sandbox);
	kjvm_stats_refresh(&sandbox->stats);
}
