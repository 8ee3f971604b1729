/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turning eBPF into native code, with the kernel's own code generator. The kernel's verifier does
 * not see these programs, so each must have passed exec/bpf/checker.h.
 */
#ifndef KJVM_EXEC_BPF_PROGRAM_H
#define KJVM_EXEC_BPF_PROGRAM_H

#include <linux/filter.h>
#include <linux/types.h>

/*
 * Returns -EOPNOTSUPP if the kernel has no JIT for eBPF or net.core.bpf_jit_enable is 0, and
 * -ENOMEM if it cannot tell. May sleep.
 */
int kjvm_check_bpf_jit(void);

/**
 * kjvm_bpf_load() - have the kernel compile a program
 * @insns: its instructions, which are copied
 * @count: how many
 * @stack_bytes: how much it uses below r10; at most MAX_BPF_STACK
 *
 * The current memory cgroup pays. The caller charges kjvm_bpf_size() to the VM's account.
 *
 * Context: May sleep.
 * Return: The program, whose bpf_func() is native code. ERR_PTR(-ENOMEM) if memory is short or the
 * module's max_compiled_mb is reached. ERR_PTR(-EOPNOTSUPP) if the kernel did not compile it: its
 * JIT is off, net.core.bpf_jit_limit is reached, or blinding the constants made a jump too long.
 */
struct bpf_prog *kjvm_bpf_load(const struct bpf_insn *insns, u32 count, u32 stack_bytes);

/*
 * The code is overwritten without any grace period, so no CPU may be running it or be about to.
 * Accepts NULL. Any context.
 */
void kjvm_bpf_free(struct bpf_prog *program);

/* All the memory that it takes, in bytes. */
size_t kjvm_bpf_size(const struct bpf_prog *program);

/* Finds the immediate of a BPF_CALL to @function. Returns false if it is out of reach. */
bool kjvm_bpf_call_offset(const void *function, s32 *imm);

#endif
