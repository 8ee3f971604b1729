// SPDX-License-Identifier: GPL-2.0
/*
 * When a CPU goes offline, as all but one do in a system suspend, perf detaches that CPU's events
 * permanently. So this file opens them again whenever a CPU comes online.
 */
#include <linux/cpuhotplug.h>
#include <linux/cpumask.h>

#include "hooks/trace/cpus.h"
#include "lib/compat.h"

#define PATIENCE (3 * HZ)

/*
 * Guards the two variables below, and the events of each set. The hotplug state is registered while
 * the list is not empty.
 */
static DEFINE_MUTEX(lock);
static LIST_HEAD(sets);
static enum cpuhp_state hotplug_state;

static int open_on(struct kjvm_cpu_events *set, u32 cpu)
{
	struct perf_event *old = set->events[cpu], *new;

	if (old && READ_ONCE(old->attach_state) & PERF_ATTACH_CONTEXT)
		return 0;
	new = perf_event_create_kernel_counter(&set->attr, cpu, NULL, set->handler, set->probe);
	/* This CPU is on its way down, or on its way up and yet to reach on_cpu_online(). */
	if (new == ERR_PTR(-ENODEV))
		return 0;
	if (IS_ERR(new))
		return PTR_ERR(new);
	set->events[cpu] = new;
	if (old)
		perf_event_release_kernel(old);
	return 0;
}

/*
 * How many CPUs have come online, and how many of those a finished catch_up() has covered. They are
 * counted because a run can finish after its waiter has given up, and must not then end the wait
 * for a later CPU.
 */
static atomic_t arrivals, covered;
static DECLARE_WAIT_QUEUE_HEAD(caught_up);

static void catch_up(struct work_struct *work)
{
	int arrived = atomic_read_acquire(&arrivals);
	struct kjvm_cpu_events *set;
	int cpu;

	mutex_lock(&lock);
	list_for_each_entry(set, &sets, node) {
		for_each_online_cpu(cpu) {
			int err = open_on(set, cpu);

			if (err)
				kjvm_probe_report_gap(set->probe, "a CPU that came online", err);
		}
		cond_resched();
	}
	mutex_unlock(&lock);
	atomic_set_release(&covered, arrived);
	wake_up(&caught_up);
}

static DECLARE_WORK(catch_up_work, catch_up);

/*
 * No program runs on the new CPU until this returns, so waiting here for its events to be opened
 * loses nothing. But our caller holds the hotplug lock, and opening an event takes mutexes whose
 * owner may be waiting for that lock. To avoid a deadlock, a work item opens the events, and this
 * waits for it only until a timeout.
 */
static int on_cpu_online(unsigned int cpu)
{
	int arrival = atomic_inc_return(&arrivals);

	queue_work(system_dfl_wq, &catch_up_work);
	wait_event_timeout(caught_up, atomic_read_acquire(&covered) == arrival, PATIENCE);
	return 0;
}

static int add_set(struct kjvm_cpu_events *set)
{
	lockdep_assert_held(&lock);
	if (list_empty(&sets)) {
		int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "kjvm/trace:online",
						      on_cpu_online, NULL);

		if (state < 0)
			return state;
		hotplug_state = state;
	}
	list_add_tail(&set->node, &sets);
	return 0;
}

int kjvm_open_on_all_cpus(struct kjvm_cpu_events *set)
{
	int cpu, err = kjvm_probe_charge(set->probe, nr_cpu_ids * sizeof(struct perf_event));

	if (err)
		return err;
	set->events = kjvm_alloc_array(&set->probe->hook.sandbox->account, KJVM_USE_INTERNAL,
				       nr_cpu_ids, sizeof(*set->events));
	if (!set->events)
		return -ENOMEM;
	INIT_LIST_HEAD(&set->node);
	mutex_lock(&lock);
	err = add_set(set);
	for_each_online_cpu(cpu)
		err = err ?: open_on(set, cpu);
	mutex_unlock(&lock);
	if (err)
		kjvm_close_on_all_cpus(set);
	return err;
}

void kjvm_close_on_all_cpus(struct kjvm_cpu_events *set)
{
	mutex_lock(&lock);
	if (list_is_singular(&sets) && !list_empty(&set->node))
		cpuhp_remove_state_nocalls(hotplug_state);
	list_del(&set->node);
	mutex_unlock(&lock);
	/*
	 * The module may be unloaded once the last set is closed, so the work must not be left
	 * running.
	 */
	flush_work(&catch_up_work);

	for (u32 cpu = 0; cpu < nr_cpu_ids; cpu++)
		if (set->events[cpu])
			perf_event_release_kernel(set->events[cpu]);
	kjvm_free(set->events);
}
