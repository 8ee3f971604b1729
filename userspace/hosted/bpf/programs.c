// SPDX-License-Identifier: GPL-2.0
/* The life of an eBPF program, and executable memory for its code. */

#include <sys/mman.h>

#include <linux/bitmap.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>

#include "generator.h"

#define CODE_SPACE	SZ_256M
#define CHUNK_SIZE	64
#define NR_CHUNKS	(CODE_SPACE / CHUNK_SIZE)
#define INT3		0xcc

const u8 x86_nops[ASM_NOP_MAX + 1][ASM_NOP_MAX] = {
	[1] = { 0x90 },
	[2] = { 0x66, 0x90 },
	[3] = { 0x0f, 0x1f, 0x00 },
	[4] = { 0x0f, 0x1f, 0x40, 0x00 },
	[5] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 },
};

/* As in the kernel, programs share pages. The lock guards the mapping and the bitmap. */
static DEFINE_SPINLOCK(space_lock);
static u8 *space = MAP_FAILED;
static DECLARE_BITMAP(used_chunks, NR_CHUNKS);

/* Returns the first of @count free chunks in a row, or NR_CHUNKS. */
static u32 find_chunks(u32 count)
{
	u32 start, end = 0;

	do {
		start = find_next_zero_bit(used_chunks, NR_CHUNKS, end);
		if (start + count > NR_CHUNKS)
			return NR_CHUNKS;
		end = find_next_bit(used_chunks, start + count, start);
	} while (end < start + count);
	return start;
}

struct bpf_binary_header *hosted_alloc_code(size_t size)
{
	u32 count = DIV_ROUND_UP(sizeof(struct bpf_binary_header) + size, CHUNK_SIZE), first;
	struct bpf_binary_header *header = NULL;

	spin_lock(&space_lock);
	/* The code calls our functions directly, so it must lie within 2 GiB of them. */
	if (space == MAP_FAILED)
		space = mmap(NULL, CODE_SPACE, PROT_READ | PROT_WRITE | PROT_EXEC,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT, -1, 0);
	first = find_chunks(count);
	if (space != MAP_FAILED && first < NR_CHUNKS) {
		bitmap_set(used_chunks, first, count);
		header = (void *)space + first * CHUNK_SIZE;
		header->size = count * CHUNK_SIZE;
	}
	spin_unlock(&space_lock);
	return header;
}

void hosted_free_code(struct bpf_binary_header *header)
{
	u32 size = header->size;

	/* A thread that still runs this code will trap, as it would in the kernel. */
	memset(header, INT3, size);
	spin_lock(&space_lock);
	bitmap_clear(used_chunks, ((u8 *)header - space) / CHUNK_SIZE, size / CHUNK_SIZE);
	spin_unlock(&space_lock);
}

struct bpf_prog *bpf_prog_alloc(unsigned int size, gfp_t gfp)
{
	struct bpf_prog *program = kzalloc(size + sizeof(struct bpf_prog_aux), gfp);

	if (program) {
		program->pages = PFN_UP(size);
		program->jit_requested = true;
		program->aux = (void *)program + size;
	}
	return program;
}

/* The prologue pushes each of r6 to r9 that the program mentions. */
static u32 pushed_bytes(const struct bpf_prog *program)
{
	u32 mentioned = 0;

	for (u32 i = 0; i < program->len; i++)
		mentioned |= BIT(program->insnsi[i].dst_reg) | BIT(program->insnsi[i].src_reg);
	return sizeof(u64) * __builtin_popcount(mentioned & GENMASK(BPF_REG_9, BPF_REG_6));
}

struct bpf_prog *bpf_prog_select_runtime(struct bpf_prog *program, int *err)
{
	u32 pushed = pushed_bytes(program);

	/* The kernel aligns its stack to 8 bytes, but the C library needs 16. */
	program->aux->stack_depth = ALIGN(program->aux->stack_depth + pushed, 16) - pushed;
	*err = 0;
	return bpf_int_jit_compile(program);
}

void bpf_prog_free(struct bpf_prog *program)
{
	if (program->jited)
		hosted_free_code((struct bpf_binary_header *)program->bpf_func - 1);
	kfree(program);
}

u64 __bpf_call_base(u64 r1, u64 r2, u64 r3, u64 r4, u64 r5)
{
	return 0;
}
