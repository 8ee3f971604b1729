/* SPDX-License-Identifier: GPL-2.0 */
/* Per-CPU data. Restartable sequences stand in for the kernel's segment prefix. */
#ifndef HOSTED_LINUX_PERCPU_H
#define HOSTED_LINUX_PERCPU_H

#include <linux/cpumask.h>
#include <linux/gfp.h>
#include <linux/preempt.h>

/* A variable's copies lie this far apart, and its address is that of CPU 0's. */
#define HOSTED_PERCPU_SHIFT 12

void __percpu *hosted_alloc_percpu(size_t size);
void free_percpu(void __percpu *variable);

#define alloc_percpu(type)		((type __percpu *)hosted_alloc_percpu(sizeof(type)))
#define alloc_percpu_gfp(type, gfp)	alloc_percpu(type)
#define per_cpu_ptr(p, cpu)	((typeof(p))((char *)(p) + ((size_t)(cpu) << HOSTED_PERCPU_SHIFT)))

/* Where the C library keeps each thread's struct rseq, from the thread pointer. */
extern const ptrdiff_t __rseq_offset;

/* Reads cpu_id_start, which stays 0 where the kernel has no rseq. */
static __always_inline unsigned long raw_smp_processor_id(void)
{
	unsigned long cpu;

	asm volatile("movl %%fs:(%1), %k0" : "=r"(cpu) : "r"(__rseq_offset));
	return cpu;
}

/*
 * An exchange with no lock prefix, on this CPU's copy. If the thread is preempted
 * or moved between 1 and 2, the kernel resumes it at 4, behind the signature that
 * the C library registered. Without rseq, cpu_id is negative, and all threads
 * share CPU 0's copy with a locked exchange.
 */
static __always_inline u64 hosted_percpu_cmpxchg(u64 __percpu *word, u64 old, u64 new)
{
	unsigned long scratch;

	asm volatile("0:	leaq 3f(%%rip), %[scratch]\n"
		     "		movq %[scratch], %%fs:8(%[rseq])\n"	/* rseq_cs */
		     "1:	movslq %%fs:4(%[rseq]), %[scratch]\n"	/* cpu_id */
		     "		shlq %[shift], %[scratch]\n"
		     "		js 5f\n"
		     "		cmpxchgq %[new], (%[word], %[scratch])\n"
		     "2:	.pushsection .data.rel.ro.rseq, \"aw\"\n"
		     "		.balign 32\n"
		     "3:	.quad 0, 1b, 2b - 1b, 4f\n"
		     "		.popsection\n"
		     "		.pushsection .text.rseq, \"ax\"\n"
		     "		.long 0x53053053\n"
		     "4:	jmp 0b\n"
		     "5:	lock cmpxchgq %[new], (%[word])\n"
		     "		jmp 2b\n"
		     "		.popsection"
		     : "+&a"(old), [scratch] "=&r"(scratch)
		     : [rseq] "r"(__rseq_offset), [word] "r"(word), [new] "r"(new),
		       [shift] "i"(HOSTED_PERCPU_SHIFT)
		     : "memory", "cc");
	return old;
}

#define raw_cpu_ptr(p)		per_cpu_ptr(p, raw_smp_processor_id())
#define this_cpu_read(x)	READ_ONCE(*raw_cpu_ptr(&(x)))

/* These are for variables of 64 bits only. */
#define this_cpu_cmpxchg(x, old, new) ({					\
	static_assert(sizeof(x) == sizeof(u64));				\
	(typeof(x))hosted_percpu_cmpxchg((u64 *)&(x), (u64)(old), (u64)(new));	\
})
#define HOSTED_PERCPU_UPDATE(x, old, new) ({			\
	typeof(x) old;						\
								\
	do {							\
		old = this_cpu_read(x);				\
	} while (this_cpu_cmpxchg(x, old, new) != old);		\
	old;							\
})
#define this_cpu_xchg(x, value)		HOSTED_PERCPU_UPDATE(x, _was, value)
#define this_cpu_write(x, value)	((void)this_cpu_xchg(x, value))
#define this_cpu_add(x, amount)		((void)HOSTED_PERCPU_UPDATE(x, _was, _was + (amount)))
#define this_cpu_inc(x)			this_cpu_add(x, 1)

#endif
