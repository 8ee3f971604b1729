// SPDX-License-Identifier: GPL-2.0
/*
 * Suspending and stopping a VM, and enforcing its deadlines. The reaper enforces them, so they
 * apply whatever the VM's own threads do, and whether or not a tool is still waiting.
 */

#include <linux/jiffies.h>
#include <linux/kernel.h>

#include "sandbox/resident/control.h"

#define SHORTEST_CHECK_NS	(10 * NSEC_PER_MSEC)
#define LONGEST_SLEEP_MS	(3600 * MSEC_PER_SEC)

void kjvm_reach_phase(struct kjvm_sandbox *sandbox, enum kjvm_phase phase)
{
	spin_lock(&sandbox->lock);
	if (sandbox->script.phase < KJVM_PHASE_READY)
		WRITE_ONCE(sandbox->script.phase, phase);
	spin_unlock(&sandbox->lock);
	wake_up_all(&sandbox->events);
	wake_up(&sandbox->reaper);
}

static void suspend(struct kjvm_sandbox *sandbox, bool suspended, bool even_if_stopping)
{
	spin_lock(&sandbox->lock);
	WRITE_ONCE(sandbox->script.suspended,
		   suspended && (even_if_stopping || !kjvm_is_stopping(sandbox)));
	spin_unlock(&sandbox->lock);
	wake_up_all(&sandbox->script.resumed);
}

void kjvm_set_suspended(struct kjvm_sandbox *sandbox, bool suspended)
{
	suspend(sandbox, suspended, false);
}

void kjvm_set_frozen(struct kjvm_sandbox *sandbox, bool frozen)
{
	suspend(sandbox, frozen, true);
}

bool kjvm_begin_stop(struct kjvm_sandbox *sandbox, u32 grace_ms, int status)
{
	u64 kill_ns = ktime_get_ns() + (u64)grace_ms * NSEC_PER_MSEC;
	struct kjvm_script *script = &sandbox->script;
	bool first;

	spin_lock(&sandbox->lock);
	first = !script->kill_ns;
	if (first)
		script->stop_status = status;
	if (first || kill_ns < script->kill_ns)
		WRITE_ONCE(script->kill_ns, kill_ns);
	spin_unlock(&sandbox->lock);
	kjvm_set_suspended(sandbox, false);
	wake_up(&sandbox->reaper);
	return first;
}

bool kjvm_fail_closed(struct kjvm_sandbox *sandbox)
{
	bool lives;

	spin_lock(&sandbox->lock);
	lives = !sandbox->killed;
	sandbox->script.fails_closed = lives;
	spin_unlock(&sandbox->lock);
	return lives;
}

bool kjvm_sandbox_revive(struct kjvm_sandbox *sandbox)
{
	struct kjvm_script *script = &sandbox->script;
	bool stopping;

	kjvm_input_restart(sandbox);
	spin_lock(&sandbox->lock);
	stopping = kjvm_is_stopping(sandbox);
	if (!stopping) {
		sandbox->start_ns = ktime_get_ns();
		sandbox->start_real_ns = ktime_get_real_ns();
		for (enum kjvm_stat stat = 0; stat < KJVM_NR_STATS; stat++)
			kjvm_stat_set(&sandbox->stats, stat, 0);
		WRITE_ONCE(script->suspended, false);
		WRITE_ONCE(script->phase, KJVM_PHASE_BOOTING);
		WRITE_ONCE(sandbox->killed, false);
	}
	spin_unlock(&sandbox->lock);
	return !stopping;
}

bool kjvm_is_out_of_cpu_time(struct kjvm_sandbox *sandbox)
{
	u64 limit = sandbox->options.cpu_limit_ms * NSEC_PER_MSEC;

	return limit && kjvm_sandbox_cpu_ns(sandbox) >= limit;
}

/*
 * Kills the VM if it has used up its CPU time. Returns when to check again, which is the earliest
 * time at which the VM could reach the limit, by using every CPU.
 */
static u64 check_cpu_time(struct kjvm_sandbox *sandbox, u64 now)
{
	u64 limit = sandbox->options.cpu_limit_ms * NSEC_PER_MSEC, used;
	char cause[KJVM_CAUSE_OF_DEATH_SIZE];

	if (!limit)
		return U64_MAX;
	used = kjvm_sandbox_cpu_ns(sandbox);
	if (used < limit)
		return now + max_t(u64, (limit - used) / num_possible_cpus(), SHORTEST_CHECK_NS);
	snprintf(cause, sizeof(cause), "out of time: --cpu-limit is %.20s s",
		 sandbox->options.cpu_limit_text);
	kjvm_sandbox_kill_for(sandbox, cause);
	return U64_MAX;
}

long kjvm_enforce_deadlines(struct kjvm_sandbox *sandbox, struct kjvm_watch *watch)
{
	u64 now = ktime_get_ns(), next;

	watch->kill_ns = READ_ONCE(sandbox->script.kill_ns);
	if (watch->kill_ns && now >= watch->kill_ns)
		kjvm_sandbox_kill_for(sandbox, "the VM was killed: it did not shut down in time");
	if (now >= watch->cpu_check_ns)
		watch->cpu_check_ns = check_cpu_time(sandbox, now);

	next = min_not_zero(watch->cpu_check_ns, watch->kill_ns);
	if (next == U64_MAX || kjvm_killed(sandbox))
		return MAX_SCHEDULE_TIMEOUT;
	return msecs_to_jiffies(min_t(u64, (next - now) / NSEC_PER_MSEC + 1, LONGEST_SLEEP_MS));
}
