/* SPDX-License-Identifier: GPL-2.0 */
/* The hosted build behaves like a kernel that was booted with its default mitigations. */
#ifndef HOSTED_LINUX_CPU_H
#define HOSTED_LINUX_CPU_H

#define cpu_mitigations_off() false

#endif
