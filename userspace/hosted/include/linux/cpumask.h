/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of CPUs. */
#ifndef HOSTED_LINUX_CPUMASK_H
#define HOSTED_LINUX_CPUMASK_H

#include <linux/bitmap.h>

#define NR_CPUS 1024

struct cpumask {
	DECLARE_BITMAP(bits, NR_CPUS);
};

typedef struct cpumask cpumask_var_t[1];

extern unsigned int nr_cpu_ids;

#define zalloc_cpumask_var(mask, gfp)	(bitmap_zero((*(mask))->bits, NR_CPUS), true)
#define free_cpumask_var(mask)		((void)(mask))
#define cpumask_copy(to, from)		((void)(*(to) = *(from)))
#define cpumask_weight(mask)		bitmap_weight((mask)->bits, NR_CPUS)
#define cpumask_and(to, a, b)		bitmap_and((to)->bits, (a)->bits, (b)->bits, NR_CPUS)
#define cpumask_test_cpu(cpu, mask)	test_bit(cpu, (mask)->bits)
#define for_each_cpu(cpu, mask)		for_each_set_bit(cpu, (mask)->bits, nr_cpu_ids)
#define for_each_possible_cpu(cpu)	for ((cpu) = 0; (cpu) < nr_cpu_ids; (cpu)++)
#define num_possible_cpus()		nr_cpu_ids

/* The CPUs that the process was started on. */
extern struct cpumask hosted_cpus;

#define cpu_online_mask			(&hosted_cpus)
#define num_online_cpus()		cpumask_weight(cpu_online_mask)

#endif
