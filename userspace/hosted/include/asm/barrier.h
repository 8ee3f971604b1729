/* SPDX-License-Identifier: GPL-2.0 */
/* Memory ordering, as x86-64 has it. */
#ifndef HOSTED_ASM_BARRIER_H
#define HOSTED_ASM_BARRIER_H

#include <linux/compiler.h>

#define smp_mb()			asm volatile("lock addl $0, -4(%%rsp)" ::: "memory", "cc")
#define smp_rmb()			barrier()
#define smp_wmb()			barrier()
#define smp_mb__before_atomic()		barrier()
#define smp_mb__after_atomic()		barrier()
#define smp_mb__after_spinlock()	barrier()
#define smp_acquire__after_ctrl_dep()	barrier()
#define smp_store_mb(x, value)		((void)__atomic_exchange_n(&(x), value, __ATOMIC_SEQ_CST))
#define smp_store_release(p, value)	do { barrier(); WRITE_ONCE(*(p), value); } while (0)
#define smp_load_acquire(p)	({ __auto_type _loaded = READ_ONCE(*(p)); barrier(); _loaded; })
#define cpu_relax()			asm volatile("pause" ::: "memory")

#endif
