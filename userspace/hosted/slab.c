// SPDX-License-Identifier: GPL-2.0
/* kmalloc() and per-CPU memory, from malloc(), so that the sanitizers see them. */

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/percpu.h>
#include <linux/sizes.h>
#include <linux/slab.h>

unsigned int nr_cpu_ids;
struct cpumask hosted_cpus;

/* Faulting the class library in by small pages would take longer than Hello World. */
static void prefer_huge_pages(char *memory, size_t size)
{
	char *start = PTR_ALIGN(memory, SZ_2M);

	madvise(start, PTR_ALIGN_DOWN(memory + size, SZ_2M) - start, MADV_HUGEPAGE);
}

void *kmalloc(size_t size, gfp_t gfp)
{
	void *memory;

	/*
	 * Refuse a size that the machine cannot have: malloc() might overcommit, and ASan aborts.
	 */
	if (size > SZ_1G && PFN_DOWN(size) > sysconf(_SC_PHYS_PAGES))
		return NULL;
	if (hosted_allocation_fails())
		return NULL;
	memory = gfp & __GFP_ZERO ? calloc(1, size) : malloc(size);
	if (memory && size >= SZ_4M)
		prefer_huge_pages(memory, size);
	return memory;
}

void kfree(const void *memory)
{
	free((void *)memory);
}

__attribute__((constructor)) static void count_cpus(void)
{
	nr_cpu_ids = sysconf(_SC_NPROCESSORS_CONF);
	if (sched_getaffinity(0, sizeof(hosted_cpus), (cpu_set_t *)&hosted_cpus))
		bitmap_fill(hosted_cpus.bits, NR_CPUS);
	else
		nr_cpu_ids = max_t(u32, nr_cpu_ids, find_last_bit(hosted_cpus.bits, NR_CPUS) + 1);
}

void __percpu *hosted_alloc_percpu(size_t size)
{
	WARN_ON(size > BIT(HOSTED_PERCPU_SHIFT) - L1_CACHE_BYTES);
	return kzalloc((size_t)nr_cpu_ids << HOSTED_PERCPU_SHIFT, GFP_KERNEL);
}

void free_percpu(void __percpu *variable)
{
	kfree(variable);
}
