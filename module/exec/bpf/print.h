/* SPDX-License-Identifier: GPL-2.0 */
/* Listing eBPF, for -XX:CompileCommand=print. */
#ifndef KJVM_EXEC_BPF_PRINT_H
#define KJVM_EXEC_BPF_PRINT_H

#include <linux/filter.h>

struct kjvm_sandbox;

/*
 * Writes to the VM's log. It leaves out calls' targets and 64-bit constants, which are addresses.
 */
void kjvm_bpf_print(struct kjvm_sandbox *sandbox, const struct bpf_insn *insns, u32 count);

#endif
