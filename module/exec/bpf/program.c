// SPDX-License-Identifier: GPL-2.0
/* Handing eBPF to the kernel's code generator, and taking it back. */

#include <linux/atomic.h>
#include <linux/capability.h>
#include <linux/cpumask.h>
#include <linux/cred.h>
#include <linux/gfp.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "exec/bpf/program.h"

/* A full cgroup refuses the program, and nobody is killed for it. */
#define PROGRAM_GFP		(__GFP_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN)

/* The kernel packs native code in chunks of this size, with a header and some padding. */
#define CHUNK_SIZE		64
#define CODE_OVERHEAD		24

/* The kernel keeps statistics for each program on each CPU. */
#define BYTES_FOR_EACH_CPU	40

/*
 * Our code counts against net.core.bpf_jit_limit, and once that is reached, users without
 * privileges can load no seccomp or socket filter. So all VMs together take only a part of it.
 */
static unsigned int max_compiled_mb = 256;
module_param(max_compiled_mb, uint, 0644);
MODULE_PARM_DESC(max_compiled_mb, "Most MiB of native code for all VMs; 0 for no limit");

static atomic64_t native_bytes;

/* The setting is not exported, but the kernel copies it into each new program. */
int kjvm_check_bpf_jit(void)
{
	struct bpf_prog *program = bpf_prog_alloc(bpf_prog_size(1), PROGRAM_GFP);
	int err;

	if (!program)
		return -ENOMEM;
	err = program->jit_requested ? 0 : -EOPNOTSUPP;
	bpf_prog_free(program);
	return err;
}

static size_t native_size(const struct bpf_prog *program)
{
	return ALIGN(program->jited_len + CODE_OVERHEAD, CHUNK_SIZE);
}

/*
 * A Java program chooses the constants in our code, whoever started it. So we compile without
 * capabilities. The kernel then treats the code like that of any user without privileges: it blinds
 * the constants if net.core.bpf_jit_harden is 1, and it enforces net.core.bpf_jit_limit.
 */
static struct bpf_prog *compile(const struct bpf_insn *insns, u32 count, u32 stack_bytes)
{
	struct bpf_prog *program;
	int err = 0;

	program = bpf_prog_alloc(bpf_prog_size(count), PROGRAM_GFP);
	if (!program)
		return ERR_PTR(-ENOMEM);

	/* A program without a type would be compiled as a converted classic filter. */
	program->type = BPF_PROG_TYPE_SOCKET_FILTER;
	program->len = count;
	program->aux->stack_depth = stack_bytes;
	memcpy(program->insnsi, insns, count * sizeof(*insns));
	if (program->jit_requested)
		program = bpf_prog_select_runtime(program, &err);

	/* A kernel that has an interpreter for eBPF reports no error when its JIT fails. */
	if (!err && program->jited)
		return program;
	bpf_prog_free(program);
	return ERR_PTR(err == -ENOMEM ? -ENOMEM : -EOPNOTSUPP);
}

struct bpf_prog *kjvm_bpf_load(const struct bpf_insn *insns, u32 count, u32 stack_bytes)
{
	u64 limit = (u64)READ_ONCE(max_compiled_mb) * SZ_1M;
	const struct cred *own_cred;
	struct bpf_prog *program;
	struct cred *cred;

	if (WARN_ON_ONCE(!count || stack_bytes > MAX_BPF_STACK))
		return ERR_PTR(-EOPNOTSUPP);
	cred = prepare_creds();
	if (!cred)
		return ERR_PTR(-ENOMEM);
	cap_clear(cred->cap_effective);
	own_cred = override_creds(cred);
	program = compile(insns, count, stack_bytes);
	revert_creds(own_cred);
	put_cred(cred);
	if (IS_ERR(program))
		return program;

	if (atomic64_add_return(native_size(program), &native_bytes) > limit && limit) {
		kjvm_bpf_free(program);
		return ERR_PTR(-ENOMEM);
	}
	return program;
}

/* The kernel finishes this later, but runs none of our code then, so the module may be gone. */
void kjvm_bpf_free(struct bpf_prog *program)
{
	if (!program)
		return;
	atomic64_sub(native_size(program), &native_bytes);
	bpf_prog_free(program);
}

size_t kjvm_bpf_size(const struct bpf_prog *program)
{
	return program->pages * PAGE_SIZE + roundup_pow_of_two(sizeof(*program->aux)) +
	       nr_cpu_ids * BYTES_FOR_EACH_CPU + native_size(program);
}

bool kjvm_bpf_call_offset(const void *function, s32 *imm)
{
	long offset = (unsigned long)function - (unsigned long)__bpf_call_base;

	*imm = offset;
	return offset && offset == *imm;
}
