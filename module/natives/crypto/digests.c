// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of MD5, SHA-1 and SHA-2 that add one block to a digest's state. The compiler does badly
 * on their bytecode, because eBPF has no rotation and few registers.
 */
#include <linux/bitops.h>

#include "lib/arch/crypto.h"
#include "lib/compat.h"
#include "natives/crypto/fields.h"

/* The first 32 bits of the sines of 1 to 64, without their signs. */
static const u32 md5_constants[64] = {
	0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
	0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193,
	0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
	0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
	0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122,
	0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
	0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244,
	0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
	0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
	0xeb86d391,
};

/* The first bits of the fractions of the cube roots of the first primes. */
static const u32 sha256_constants[64] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
	0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
	0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
	0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
	0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
	0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
	0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
	0xc67178f2,
};

static const u64 sha512_constants[80] = {
	0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
	0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
	0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
	0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
	0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
	0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
	0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
	0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
	0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
	0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
	0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
	0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
	0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
	0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
	0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
	0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
	0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
	0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
	0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
	0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

/*
 * Each round renames the working variables. The loops are unrolled, so that @v is an array only in
 * the source, and this index into it is a constant.
 */
#define V(index) v[((index) + 80 - round) % ARRAY_SIZE(v)]

/* The word of the message's schedule that is @back rounds old. */
#define W(back) w[(round + 16 - (back)) % 16]

#define CHOOSE(x, y, z)		((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z)	(((x) & (y)) | ((z) & ((x) | (y))))

static void md5_block(u32 *state, const u8 *block)
{
	static const u8 shifts[4][4] = {
		{ 7, 12, 17, 22 }, { 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 }
	};
	static const u8 first_word[4] = { 0, 1, 5, 0 }, word_step[4] = { 1, 5, 3, 7 };
	u32 v[4] = { state[0], state[1], state[2], state[3] };

#pragma GCC unroll 64
	for (int round = 0; round < 64; round++) {
		int stage = round / 16, word = (first_word[stage] + word_step[stage] * round) % 16;
		u32 b = V(1), c = V(2), d = V(3);
		u32 mixed = stage == 0 ? CHOOSE(b, c, d) : stage == 1 ? CHOOSE(d, b, c) :
			    stage == 2 ? b ^ c ^ d : c ^ (b | ~d);

		V(0) += md5_constants[round] + get_unaligned_le32(block + 4 * word);
		V(0) = b + rol32(V(0) + mixed, shifts[stage][round % 4]);
	}
	for (int i = 0; i < 4; i++)
		state[i] += v[i];
}

static void sha1_block(u32 *state, const u8 *block)
{
	static const u32 constants[4] = { 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6 };
	u32 v[5], w[16];

	if (kjvm_has_sha()) {
		kjvm_sha1_block(state, block);
		return;
	}
	memcpy(v, state, sizeof(v));
#pragma GCC unroll 80
	for (int round = 0; round < 80; round++) {
		u32 b = V(1), c = V(2), d = V(3), stage = round / 20;

		W(0) = round < 16 ? get_unaligned_be32(block + 4 * round) :
				    rol32(W(3) ^ W(8) ^ W(14) ^ W(16), 1);
		V(4) += rol32(V(0), 5) + constants[stage] + W(0);
		V(4) += stage == 0 ? CHOOSE(b, c, d) : stage == 2 ? MAJORITY(b, c, d) : b ^ c ^ d;
		V(1) = rol32(b, 30);
	}
	for (int i = 0; i < 5; i++)
		state[i] += v[i];
}

/* SHA-256 and SHA-512 differ only in their words, their constants and these distances. */
struct sha2_distances {
	u8 of_a[3], of_e[3], of_older[3], of_newer[3];
};

#define SPREAD(bits, x, by) (ror##bits(x, (by)[0]) ^ ror##bits(x, (by)[1]) ^ ror##bits(x, (by)[2]))
#define EXPAND(bits, x, by) (ror##bits(x, (by)[0]) ^ ror##bits(x, (by)[1]) ^ (x) >> (by)[2])

#define SHA2_BLOCK(bits, state, block, constants, distances) do {				\
	u##bits v[8], w[16];									\
												\
	memcpy(v, state, sizeof(v));								\
	for (int round = 0; round < 16; round++)						\
		W(0) = get_unaligned_be##bits((block) + (bits) / 8 * round);			\
	for (int first = 0; first < ARRAY_SIZE(constants); first += 16) {			\
		_Pragma("GCC unroll 16")							\
		for (int round = 0; round < 16; round++) {					\
			if (first)								\
				W(0) += EXPAND(bits, W(15), (distances).of_older) + W(7) +	\
					EXPAND(bits, W(2), (distances).of_newer);		\
			V(7) += (constants)[first + round] + W(0) + CHOOSE(V(4), V(5), V(6)) +	\
				SPREAD(bits, V(4), (distances).of_e);				\
			V(3) += V(7);								\
			V(7) += SPREAD(bits, V(0), (distances).of_a) +				\
				MAJORITY(V(0), V(1), V(2));					\
		}										\
	}											\
	for (int i = 0; i < 8; i++)								\
		(state)[i] += v[i];								\
} while (0)

static void sha256_block(u32 *state, const u8 *block)
{
	static const struct sha2_distances distances = {
		{ 2, 13, 22 }, { 6, 11, 25 }, { 7, 18, 3 }, { 17, 19, 10 }
	};

	if (kjvm_has_sha())
		kjvm_sha256_block(state, block, sha256_constants);
	else
		SHA2_BLOCK(32, state, block, sha256_constants, distances);
}

static void sha512_block(u64 *state, const u8 *block)
{
	static const struct sha2_distances distances = {
		{ 28, 34, 39 }, { 14, 18, 41 }, { 1, 8, 7 }, { 19, 61, 6 }
	};

	SHA2_BLOCK(64, state, block, sha512_constants, distances);
}

/* Defines the table of one class, for implCompress0(byte[] bytes, int offset). */
#define DIGEST(name, word, descriptor, nr_words, flags)						\
static int compress_##name(struct kjvm_thread *thread, union kjvm_slot *args)			\
{												\
	void *state = own_array(thread, args, "state", descriptor, nr_words, sizeof(word));	\
	const u8 *block = range(thread, args[1].ref, args[2].u, 16 * sizeof(word), 1);		\
												\
	if (!state || !block)									\
		return -KJVM_DECLINED;								\
	name##_block(state, block);								\
	return 0;										\
}												\
												\
static const struct kjvm_native name##_methods[] = {						\
	{ "implCompress0", "([BI)V", compress_##name, flags },					\
}

DIGEST(md5, u32, "[I", 4, INTRINSIC);
DIGEST(sha1, u32, "[I", 5, FPU_INTRINSIC);
DIGEST(sha256, u32, "[I", 8, FPU_INTRINSIC);
DIGEST(sha512, u64, "[J", 8, INTRINSIC);

KJVM_NATIVES(MD5, "sun/security/provider/MD5", md5_methods);
KJVM_NATIVES(SHA, "sun/security/provider/SHA", sha1_methods);
KJVM_NATIVES(SHA2, "sun/security/provider/SHA2", sha256_methods);
KJVM_NATIVES(SHA5, "sun/security/provider/SHA5", sha512_methods);
