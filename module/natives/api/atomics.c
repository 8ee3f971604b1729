// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm.internal.Atomics, on which kjvm.util is built. Each method also has bytecode, which takes a
 * lock and is meant for other JVMs. The versions here never sleep, so a packet handler can use
 * them. They decline bad arguments, and the bytecode then throws.
 */
#include <linux/percpu.h>
#include <linux/ktime.h>

#include "natives/natives.h"

#define LOCK_FREE	(KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC)
#define STRIDE		8	/* longs in a cache line, as in Atomics */

static bool has_element(struct kjvm_thread *thread, jref array, s32 index)
{
	return array && (u32)index < kjvm_length(thread, array);
}

static atomic64_t *cell(struct kjvm_thread *thread, jref array, u32 index)
{
	return kjvm_element_address(kjvm_objects(thread), array, index, sizeof(atomic64_t));
}

static int cpu_limit(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, nr_cpu_ids);
}

static int coarse_nanos(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, ktime_get_coarse_ns());
}

/*
 * Each CPU has a cell, but the addition must still be atomic: the caller may migrate or be
 * interrupted by a softirq, and two CPUs may share a cell.
 */
static int add_on_cpu(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref cells = args[0].ref;
	u32 mask;

	if (!has_element(thread, cells, 0))
		return -KJVM_DECLINED;
	mask = kjvm_length(thread, cells) - 1;
	atomic64_add(args[1].j, cell(thread, cells, raw_smp_processor_id() * STRIDE & mask));
	return 0;
}

static int add_and_get(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!has_element(thread, args[0].ref, args[1].i))
		return -KJVM_DECLINED;
	return kjvm_return_long(thread, atomic64_add_return(args[2].j,
							    cell(thread, args[0].ref, args[1].i)));
}

static int add_to_both(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!has_element(thread, args[0].ref, args[1].i) || !has_element(thread, args[4].ref, 0))
		return -KJVM_DECLINED;
	atomic64_add(args[2].j, cell(thread, args[0].ref, args[1].i));
	atomic64_add(args[5].j, cell(thread, args[4].ref, 0));
	return 0;
}

static int get(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!has_element(thread, args[0].ref, args[1].i))
		return -KJVM_DECLINED;
	return kjvm_return_long(thread, atomic64_read(cell(thread, args[0].ref, args[1].i)));
}

static int take(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!has_element(thread, args[0].ref, args[1].i))
		return -KJVM_DECLINED;
	return kjvm_return_long(thread, atomic64_xchg(cell(thread, args[0].ref, args[1].i), 0));
}

/* Handles only arrays whose class is exactly Object[], since those need no store check. */
static int compare_and_set(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref array = args[0].ref, found;

	if (!has_element(thread, array, args[1].i) ||
	    kjvm_class(thread, array) != thread->vm->arrays[KJVM_T_REF])
		return -KJVM_DECLINED;
	found = kjvm_cmpxchg_ref(&thread->mutator, array,
				 KJVM_ELEMENTS_OFFSET + args[1].i * sizeof(jref), args[2].ref,
				 args[3].ref);
	return kjvm_return_int(thread, found == args[2].ref);
}

static const struct kjvm_native methods[] = {
	{ "addAndGet", "([JIJ)J", add_and_get, LOCK_FREE },
	{ "addOnCpu", "([JJ)V", add_on_cpu, LOCK_FREE },
	{ "addToBoth", "([JIJ[JJ)V", add_to_both, LOCK_FREE },
	{ "coarseNanos", "()J", coarse_nanos, LOCK_FREE },
	{ "compareAndSet", "([Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;)Z",
	  compare_and_set, LOCK_FREE },
	{ "cpuLimit", "()I", cpu_limit, LOCK_FREE },
	{ "get", "([JI)J", get, LOCK_FREE },
	{ "take", "([JI)J", take, LOCK_FREE },
};

KJVM_NATIVES(Atomics, "kjvm/internal/Atomics", methods);
