/* SPDX-License-Identifier: GPL-2.0 */
/* A process always has its FPU; what remains is the rule that a section must not sleep or nest. */
#ifndef HOSTED_ASM_FPU_API_H
#define HOSTED_ASM_FPU_API_H

#include <linux/preempt.h>

extern __thread bool hosted_in_fpu_section;

static inline bool irq_fpu_usable(void) { return !HOSTED_CHECKS || !hosted_in_fpu_section; }

static inline void kernel_fpu_begin(void)
{
	preempt_disable();
	WARN_ON(HOSTED_CHECKS && xchg(&hosted_in_fpu_section, true));
}

static inline void kernel_fpu_end(void)
{
	WARN_ON(HOSTED_CHECKS && !xchg(&hosted_in_fpu_section, false));
	preempt_enable();
}

#define KFPU_387			BIT(0)
#define KFPU_MXCSR			BIT(1)
#define kernel_fpu_begin_mask(mask)	kernel_fpu_begin()

#endif
