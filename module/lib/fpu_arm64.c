// SPDX-License-Identifier: GPL-2.0
/* FPU sections on arm64. As on x86-64, a task cannot be preempted inside one. */

#ifdef CONFIG_ARM64

#include <linux/percpu.h>
#include <linux/preempt.h>
#include <asm/neon.h>
#include <asm/sysreg.h>

#include "lib/arch.h"
#include "lib/compat.h"

/*
 * A softirq that interrupts a task's section keeps that task's registers here. Softirqs do not
 * nest, so one place for each CPU is enough. A task that cannot be preempted needs none.
 */
static DEFINE_PER_CPU(struct user_fpsimd_state, interrupted);

static struct user_fpsimd_state *saved_registers(void)
{
	return in_serving_softirq() ? this_cpu_ptr(&interrupted) : NULL;
}

void kjvm_fpu_begin(void)
{
	preempt_disable();
	kjvm_neon_begin(saved_registers());
	/*
	 * The control register still has the rounding mode of the last user program. Zero selects
	 * IEEE's default.
	 */
	write_sysreg(0, fpcr);
}

void kjvm_fpu_end(void)
{
	kjvm_neon_end(saved_registers());
	preempt_enable();
}

#endif
