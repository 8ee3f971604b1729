// SPDX-License-Identifier: GPL-2.0
/* lib/arch/crypto.h, with SSE. On other processors nothing calls these functions. */
#include <linux/kernel.h>

#include "lib/arch/crypto.h"

/* sparse does not know vector types. */
#if defined(__x86_64__) && !defined(__CHECKER__)

/* Both may lie at any address, since the kernel's stack is aligned to only eight bytes. */
typedef u32 words __attribute__((vector_size(16))) __aligned(1);
typedef u64 halves __attribute__((vector_size(16))) __aligned(1);

/* The result of an instruction that combines its second operand into its first. */
#define SSE(instruction, first, second) ({				\
	words result_ = (words)(first);					\
									\
	asm(instruction " %1, %0" : "+x"(result_) : "x"(second));	\
	result_;							\
})

static __always_inline words load(const void *from)
{
	return *(const words *)from;
}

static __always_inline void store(void *to, words value)
{
	*(words *)to = value;
}

static __always_inline words swap_each_word(words value)
{
	const words order = { 0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f };

	return SSE("pshufb", value, order);
}

static __always_inline words reverse_bytes(words value)
{
	const words order = { 0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203 };

	return SSE("pshufb", value, order);
}

u32 kjvm_crc32c(u32 sum, const u8 *bytes, u32 size)
{
	const u8 *end = bytes + size;
	u64 wide = sum;

	for (; end - bytes >= 8; bytes += 8)
		asm("crc32q %1, %0" : "+r"(wide) : "m"(*(const u8 (*)[8])bytes));
	for (sum = wide; bytes < end; bytes++)
		asm("crc32b %1, %0" : "+r"(sum) : "q"(*bytes));
	return sum;
}

/* The stage selects the rounds' function, and the instruction takes it only as a constant. */
static __always_inline words sha1_rounds(words abcd, words input, int stage)
{
	if (stage == 0)
		return SSE("sha1rnds4 $0,", abcd, input);
	if (stage == 1)
		return SSE("sha1rnds4 $1,", abcd, input);
	if (stage == 2)
		return SSE("sha1rnds4 $2,", abcd, input);
	return SSE("sha1rnds4 $3,", abcd, input);
}

/* In both digests, a step does four rounds, and @w has the message's last sixteen words. */

void kjvm_sha1_block(u32 *state, const u8 *block)
{
	words abcd = { state[3], state[2], state[1], state[0] }, e = { 0, 0, 0, state[4] };
	words w[4], before = {};

#pragma GCC unroll 20
	for (int step = 0; step < 20; step++) {
		words *next = &w[step % 4], input;

		if (step < 4) {
			*next = reverse_bytes(load(block + 16 * step));
		} else {
			*next = SSE("sha1msg1", *next, w[(step + 1) % 4]) ^ w[(step + 2) % 4];
			*next = SSE("sha1msg2", *next, w[(step + 3) % 4]);
		}
		input = step ? SSE("sha1nexte", before, *next) : e + *next;
		before = abcd;
		abcd = sha1_rounds(abcd, input, step / 5);
	}
	e = SSE("sha1nexte", before, e);
	store(state, load(state) + SSE("pshufd $0x1b,", abcd, abcd));
	state[4] = e[3];
}

static __always_inline words sha256_rounds(words cdgh, words abef, words input)
{
	asm("sha256rnds2 %2, %1, %0" : "+x"(cdgh) : "x"(abef), "Yz"(input));
	return cdgh;
}

void kjvm_sha256_block(u32 *state, const u8 *block, const u32 *constants)
{
	words abef = { state[5], state[4], state[1], state[0] };
	words cdgh = { state[7], state[6], state[3], state[2] };
	words w[4];

#pragma GCC unroll 16
	for (int step = 0; step < 16; step++) {
		words *next = &w[step % 4], input;

		if (step < 4) {
			*next = swap_each_word(load(block + 16 * step));
		} else {
			*next = SSE("sha256msg1", *next, w[(step + 1) % 4]);
			*next += SSE("palignr $4,", w[(step + 3) % 4], w[(step + 2) % 4]);
			*next = SSE("sha256msg2", *next, w[(step + 3) % 4]);
		}
		input = *next + load(constants + 4 * step);
		cdgh = sha256_rounds(cdgh, abef, input);
		abef = sha256_rounds(abef, cdgh, SSE("pshufd $0x0e,", input, input));
	}
	store(state, load(state) + (words){ abef[3], abef[2], cdgh[3], cdgh[2] });
	store(state + 4, load(state + 4) + (words){ abef[1], abef[0], cdgh[1], cdgh[0] });
}

/*
 * GHASH numbers a word's bits from the highest. So the product of two polynomials comes out one bit
 * too low, and it is the product's low words that must be reduced by x^128 + x^7 + x^2 + x + 1.
 */
static __always_inline halves ghash_multiply(halves x, halves key)
{
	halves low = (halves)SSE("pclmulqdq $0x00,", x, key);
	halves high = (halves)SSE("pclmulqdq $0x11,", x, key);
	halves middle = (halves)SSE("pclmulqdq $0x01,", x, key);
	u64 p[4];

	middle ^= (halves)SSE("pclmulqdq $0x10,", x, key);
	low[1] ^= middle[0];
	high[0] ^= middle[1];
	p[0] = low[0] << 1;
	p[1] = low[1] << 1 | low[0] >> 63;
	p[2] = high[0] << 1 | low[1] >> 63;
	p[3] = high[1] << 1 | high[0] >> 63;
#pragma GCC unroll 2
	for (int i = 0; i < 2; i++) {
		p[i + 1] ^= p[i] << 63 ^ p[i] << 62 ^ p[i] << 57;
		p[i + 2] ^= p[i] ^ p[i] >> 1 ^ p[i] >> 2 ^ p[i] >> 7;
	}
	return (halves){ p[2], p[3] };
}

void kjvm_ghash(u64 *state, const u64 *key, const u8 *blocks, u32 count)
{
	halves sum = { state[1], state[0] }, factor = { key[1], key[0] };

	for (size_t i = 0; i < count; i++)
		sum = ghash_multiply(sum ^ (halves)reverse_bytes(load(blocks + 16 * i)), factor);
	state[0] = sum[1];
	state[1] = sum[0];
}

static __always_inline words encrypt(const words *keys, u32 rounds, words block)
{
	block ^= keys[0];
	for (u32 i = 1; i < rounds; i++)
		block = SSE("aesenc", block, keys[i]);
	return SSE("aesenclast", block, keys[rounds]);
}

static __always_inline words decrypt(const words *keys, u32 rounds, words block)
{
	block ^= keys[1];
	for (u32 i = 2; i <= rounds; i++)
		block = SSE("aesdec", block, keys[i]);
	return SSE("aesdeclast", block, keys[0]);
}

static __always_inline words next_counter(words counter)
{
	halves number = (halves)reverse_bytes(counter);

	number += (halves){ 1, number[0] == U64_MAX };
	return reverse_bytes((words)number);
}

void kjvm_aes(struct kjvm_aes key, enum kjvm_aes_mode mode, u8 *chain, const u8 *in, u8 *out,
	      u32 count)
{
	u32 rounds = min_t(u32, key.rounds, KJVM_AES_MAX_ROUNDS);
	words keys[KJVM_AES_MAX_ROUNDS + 1];
	words link = chain ? load(chain) : (words){};

	for (u32 i = 0; i <= rounds; i++)
		keys[i] = swap_each_word(load(key.words + 4 * i));
	for (size_t at = 0; at < (size_t)count * KJVM_AES_BLOCK; at += KJVM_AES_BLOCK) {
		words block = load(in + at), result;

		if (mode == KJVM_AES_CTR) {
			result = block ^ encrypt(keys, rounds, link);
			link = next_counter(link);
		} else if (mode == KJVM_AES_ENCRYPT || mode == KJVM_AES_CBC_ENCRYPT) {
			result = encrypt(keys, rounds, block ^ link);
			link = chain ? result : link;
		} else {
			result = decrypt(keys, rounds, block) ^ link;
			link = chain ? block : link;
		}
		store(out + at, result);
	}
	if (chain)
		store(chain, link);
}

#endif
