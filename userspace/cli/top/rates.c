// SPDX-License-Identifier: GPL-2.0
/* The figures that kjvm top derives from a VM's counters. */
#include "top.h"

static double rate_of(struct change vm, uint64_t now, uint64_t before)
{
	uint64_t elapsed = vm.now->stats[KJVM_STAT_UPTIME] -
			   (vm.before ? vm.before->stats[KJVM_STAT_UPTIME] : 0);

	return elapsed && now > before ? (now - before) * 1e9 / elapsed : 0;
}

double stat_rate(struct change vm, enum kjvm_stat stat)
{
	return rate_of(vm, vm.now->stats[stat], vm.before ? vm.before->stats[stat] : 0);
}

double allocation_rate(struct change vm, uint32_t cpu)
{
	return rate_of(vm, vm.now->allocated[cpu], vm.before ? vm.before->allocated[cpu] : 0);
}

double call_rate(struct change vm, const struct libkjvm_hook *hook)
{
	for (uint32_t i = 0; vm.before && i < vm.before->nr_hooks; i++)
		if (vm.before->hooks[i].id == hook->id)
			return rate_of(vm, hook->calls, vm.before->hooks[i].calls);
	return rate_of(vm, hook->calls, 0);
}

double cpu_percent(struct change vm)
{
	return stat_rate(vm, KJVM_STAT_CPU_TIME) / 1e7;
}

double gc_percent(struct change vm)
{
	double collecting = stat_rate(vm, KJVM_STAT_YOUNG_GC_TIME) +
			    stat_rate(vm, KJVM_STAT_FULL_GC_TIME) +
			    stat_rate(vm, KJVM_STAT_CONCURRENT_GC_TIME);

	return MIN(collecting / 1e7, 100);
}

uint64_t heap_used(const struct reading *vm)
{
	return vm->stats[KJVM_STAT_EDEN_USED] + vm->stats[KJVM_STAT_S0_USED] +
	       vm->stats[KJVM_STAT_S1_USED] + vm->stats[KJVM_STAT_OLD_USED];
}

uint64_t heap_capacity(const struct reading *vm)
{
	return vm->stats[KJVM_STAT_EDEN_CAPACITY] + vm->stats[KJVM_STAT_S0_CAPACITY] +
	       vm->stats[KJVM_STAT_S1_CAPACITY] + vm->stats[KJVM_STAT_OLD_CAPACITY];
}
