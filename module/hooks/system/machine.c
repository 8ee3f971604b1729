// SPDX-License-Identifier: GPL-2.0
/* kjvm.Machine: a few of the facts that /proc shows to everybody. */
#include <linux/kernel_stat.h>
#include <linux/mm.h>
#include <linux/sched/loadavg.h>
#include <linux/ktime.h>

#include "natives/natives.h"

static int total_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, (u64)totalram_pages() << PAGE_SHIFT);
}

static int free_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, (u64)global_zone_page_state(NR_FREE_PAGES) << PAGE_SHIFT);
}

static int available_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, (u64)si_mem_available() << PAGE_SHIFT);
}

static int load_in_thousandths(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 load = READ_ONCE(avenrun[(u32)args[0].i % 3]);

	return kjvm_return_long(thread, (load * 1000 + FIXED_1 / 2) >> FSHIFT);
}

static int uptime_nanos(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, ktime_get_boottime_ns());
}

static int online_cpus(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, num_online_cpus());
}

static int possible_cpus(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, nr_cpu_ids);
}

static u64 busy_ns(u32 cpu)
{
	struct kernel_cpustat stat = {};
	const u64 *ns = stat.cpustat;

	if (cpu_possible(cpu))
		kcpustat_cpu_fetch(&stat, cpu);
	return ns[CPUTIME_USER] + ns[CPUTIME_NICE] + ns[CPUTIME_SYSTEM] + ns[CPUTIME_IRQ] +
	       ns[CPUTIME_SOFTIRQ];
}

static int busy_nanos(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 cpu = args[0].i;

	if (cpu >= nr_cpu_ids)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "there is no CPU %d: the last is %u", cpu, nr_cpu_ids - 1);
	return kjvm_return_long(thread, busy_ns(cpu));
}

static const struct kjvm_native methods[] = {
	{ "availableMemory", "()J", available_memory, KJVM_NATIVE_LEAF },
	{ "busyNanos", "(I)J", busy_nanos },
	{ "freeMemory", "()J", free_memory, KJVM_NATIVE_LEAF },
	{ "loadInThousandths", "(I)J", load_in_thousandths, KJVM_NATIVE_LEAF },
	{ "onlineCpus", "()I", online_cpus, KJVM_NATIVE_LEAF },
	{ "possibleCpus", "()I", possible_cpus, KJVM_NATIVE_LEAF },
	{ "totalMemory", "()J", total_memory, KJVM_NATIVE_LEAF },
	{ "uptimeNanos", "()J", uptime_nanos, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(Machine, "kjvm/Machine", methods);

static int all_busy_nanos(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 sum = 0;

	for (u32 cpu = 0; cpu < nr_cpu_ids; cpu++)
		sum += busy_ns(cpu);
	return kjvm_return_long(thread, sum);
}

static const struct kjvm_native load_methods[] = {
	{ "machineBusyNanos", "()J", all_busy_nanos },
};

KJVM_NATIVES(MachineLoad, "com/sun/management/internal/OperatingSystemImpl", load_methods);
