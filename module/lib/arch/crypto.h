/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The processor's instructions for digests and ciphers. The kernel's own routines for them do not
 * fit: they keep keys and states in structures of their own, which differ between its versions,
 * whereas the class library keeps them in Java arrays between any two blocks.
 *
 * Each function may be called only if the kjvm_has_*() above it is true. All but kjvm_crc32c() need
 * an FPU section.
 */
#ifndef KJVM_LIB_ARCH_CRYPTO_H
#define KJVM_LIB_ARCH_CRYPTO_H

#include <linux/types.h>

#ifdef __x86_64__
#include <asm/cpufeature.h>
#include <asm/cpufeatures.h>

#define KJVM_CPU_HAS(feature) \
	(boot_cpu_has(X86_FEATURE_##feature) && boot_cpu_has(X86_FEATURE_SSSE3))
#else
#define KJVM_CPU_HAS(feature) false
#endif

#define kjvm_has_crc32c()	KJVM_CPU_HAS(XMM4_2)

/* Without the inversions before and after. */
u32 kjvm_crc32c(u32 sum, const u8 *bytes, u32 size);

#define kjvm_has_sha()		KJVM_CPU_HAS(SHA_NI)

/* Each adds one block of 64 bytes to @state. @constants are those of SHA-256's 64 rounds. */
void kjvm_sha1_block(u32 *state, const u8 *block);
void kjvm_sha256_block(u32 *state, const u8 *block, const u32 *constants);

#define kjvm_has_ghash()	KJVM_CPU_HAS(PCLMULQDQ)

/* Adds @count blocks of 16 bytes to @state. It and @key are two words each, the higher first. */
void kjvm_ghash(u64 *state, const u64 *key, const u8 *blocks, u32 count);

#define kjvm_has_aes()		KJVM_CPU_HAS(AES)

#define KJVM_AES_BLOCK		16
#define KJVM_AES_MAX_ROUNDS	14

enum kjvm_aes_mode {
	KJVM_AES_ENCRYPT, KJVM_AES_DECRYPT, KJVM_AES_CBC_ENCRYPT, KJVM_AES_CBC_DECRYPT, KJVM_AES_CTR
};

/**
 * struct kjvm_aes - a key, as com.sun.crypto.provider.AESCrypt has expanded it
 * @words: four for each round and four more, in the processor's byte order. For decryption, those
 *	of the last round come first.
 * @rounds: 10, 12 or 14
 */
struct kjvm_aes {
	const u32 *words;
	u32 rounds;
};

/* Processes @count blocks. @chain is CBC's last block of ciphertext or CTR's counter, or NULL. */
void kjvm_aes(struct kjvm_aes key, enum kjvm_aes_mode mode, u8 *chain, const u8 *in, u8 *out,
	      u32 count);

#endif
