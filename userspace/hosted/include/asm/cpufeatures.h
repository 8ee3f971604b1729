/* SPDX-License-Identifier: GPL-2.0 */
/* The processor's instructions for cryptography, for boot_cpu_has(). */
#ifndef HOSTED_ASM_CPUFEATURES_H
#define HOSTED_ASM_CPUFEATURES_H

#define X86_FEATURE_AES		__builtin_cpu_supports("aes")
#define X86_FEATURE_PCLMULQDQ	__builtin_cpu_supports("pclmul")
#define X86_FEATURE_SHA_NI	__builtin_cpu_supports("sha")
#define X86_FEATURE_SSSE3	__builtin_cpu_supports("ssse3")
#define X86_FEATURE_XMM4_2	__builtin_cpu_supports("sse4.2")

#endif
