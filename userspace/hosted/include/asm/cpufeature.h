/* SPDX-License-Identifier: GPL-2.0 */
/* The processor's features. Here it is the build that decides on retpolines. */
#ifndef HOSTED_ASM_CPUFEATURE_H
#define HOSTED_ASM_CPUFEATURE_H

#ifndef X86_FEATURE_RETPOLINE
#define X86_FEATURE_RETPOLINE		0
#endif
#define X86_FEATURE_RETPOLINE_LFENCE	0
#define X86_FEATURE_UNRET		0
#define X86_FEATURE_SRSO		0
#define X86_FEATURE_SRSO_ALIAS		0

#define boot_cpu_has(feature) (feature)

#endif
