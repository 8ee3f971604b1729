/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel's x86 code generator for eBPF needs in order to run in a process. The build puts
 * this header before the parts of the kernel's source that scripts/cut-bpf-jit keeps.
 */
#ifndef HOSTED_BPF_GENERATOR_H
#define HOSTED_BPF_GENERATOR_H

#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/slab.h>

/* The code is that of Debian's 6.12 on a current processor, which needs no thunks. */
#define CONFIG_X86_KERNEL_IBT		1
#define CONFIG_MITIGATION_SLS		1
#define IS_ENABLED(CONFIG_option)	(CONFIG_option)
#define X86_FEATURE_BMI2		"bmi2"
#define boot_cpu_has(feature)		__builtin_cpu_supports(feature)
#define cpu_wants_rethunk()		false
#define x86_return_thunk		NULL
#define x86_call_depth_emit_accounting(...) 0
#define ENDBR_INSN_SIZE			4
#define gen_endbr()			0xfa1e0ff3
#define emit_cfi(code, hash)		((void)(*(code) = emit_code(*(code), gen_endbr(), 4)))
#define cfi_get_offset()		0
#define ASM_NOP_MAX			5

extern const u8 x86_nops[ASM_NOP_MAX + 1][ASM_NOP_MAX];

/* Instructions and registers that the system's header lacks. */
#define BPF_REG_AX			MAX_BPF_REG
#define MAX_BPF_JIT_REG			(BPF_REG_AX + 1)
#define BPF_TAIL_CALL			0xf0
#define BPF_PROBE_MEM			0x20
#define BPF_PROBE_MEMSX			0x40
#define BPF_PROBE_MEM32			0xa0
#define BPF_PROBE_ATOMIC		0xe0
#ifndef BPF_MEMSX
#define BPF_MEMSX			0x80
#endif

/* Our programs have no tail calls, subprograms, arenas, per-CPU addresses or loads that fault. */
#define MAX_TAIL_CALL_CNT		0
#define emit_bpf_tail_call_direct(...)		BUG()
#define emit_bpf_tail_call_indirect(...)	BUG()
#define bpf_tail_call_direct_fixup(program)	((void)0)
#define bpf_is_subprog(program)		false
#define bpf_prog_was_classic(program)	false
#define emit_spectre_bhb_barrier(...)	0
#define ns_capable_noaudit(...)		true
#define bpf_arena_get_kern_vm_start(arena) 0
#define bpf_arena_get_user_vm_start(arena) 0
#define insn_is_cast_user(insn)		false
#define insn_is_mov_percpu_addr(insn)	false
#define TASK_SIZE_MAX			0UL
#define VSYSCALL_ADDR			0UL
#define EX_TYPE_BPF			0

struct exception_table_entry {
	int insn, fixup, data;
};

struct pt_regs {
	unsigned long ax, bx, cx, dx, si, di, r8, r13, r14, r15;
};

/* Nothing is blinded, dumped or given line numbers. */
#define bpf_jit_enable				1
#define bpf_jit_blind_constants(program)	(program)
#define bpf_jit_prog_release_other(...)		((void)0)
#define bpf_jit_dump(...)			((void)0)
#define bpf_prog_fill_jited_linfo(...)		((void)0)

#define kvmalloc_array(count, size, gfp)	kvmalloc((count) * (size), gfp)

/* The code follows its header. It is always writable, so it needs no second copy. */
struct bpf_binary_header {
	u32 size;
} __aligned(16);

struct bpf_binary_header *hosted_alloc_code(size_t size);
void hosted_free_code(struct bpf_binary_header *header);

#define bpf_jit_binary_pack_alloc(size, image, alignment, rw_header, rw_image, ...) ({	\
	*(rw_header) = hosted_alloc_code(size);						\
	*(image) = *(rw_image) = *(rw_header) ? (u8 *)(*(rw_header) + 1) : NULL;	\
	*(rw_header);									\
})
#define bpf_jit_binary_pack_finalize(...)		0
#define bpf_jit_binary_pack_free(header, rw_header)	hosted_free_code(header)
#define bpf_arch_text_copy(...)				((void)0)

struct bpf_prog *bpf_int_jit_compile(struct bpf_prog *program);

#endif
