// SPDX-License-Identifier: GPL-2.0
/* Random numbers, and the hash that is keyed with them. */

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/kernel.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/unaligned.h>

void get_random_bytes(void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		long got = syscall(SYS_getrandom, bytes + done, size - done, 0);

		WARN(got < 0 && errno != EINTR, "getrandom: %m");
		done += max(got, 0L);
	}
}

u64 get_random_u64(void)
{
	static __thread u64 batch[32];
	static __thread unsigned int left;

	if (!left) {
		get_random_bytes(batch, sizeof(batch));
		left = ARRAY_SIZE(batch);
	}
	return batch[--left];
}

static __always_inline void half_round(u64 *a, u64 *b, u64 *c, u64 *d, int b_turn, int d_turn)
{
	*a += *b;
	*c += *d;
	*b = rol64(*b, b_turn) ^ *a;
	*d = rol64(*d, d_turn) ^ *c;
	*a = rol64(*a, 32);
}

static __always_inline void mix(u64 v[4], int rounds)
{
	while (rounds--) {
		half_round(&v[0], &v[1], &v[2], &v[3], 13, 16);
		half_round(&v[2], &v[1], &v[0], &v[3], 17, 21);
	}
}

static __always_inline void absorb(u64 v[4], u64 word, int rounds)
{
	v[3] ^= word;
	mix(v, rounds);
	v[0] ^= word;
}

static __always_inline u64 hash(const u8 *at, size_t size, u64 key0, u64 key1, int rounds,
				int final_rounds)
{
	u64 v[4] = {
		key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d,
		key0 ^ 0x6c7967656e657261, key1 ^ 0x7465646279746573,
	};
	u64 last = (u64)size << 56;

	for (; size >= 8; size -= 8, at += 8)
		absorb(v, get_unaligned_le64(at), rounds);
	while (size--)
		last |= (u64)at[size] << 8 * size;
	absorb(v, last, rounds);
	v[2] ^= 0xff;
	mix(v, final_rounds);
	return v[0] ^ v[1] ^ v[2] ^ v[3];
}

u32 hsiphash(const void *bytes, size_t size, const hsiphash_key_t *key)
{
	return hash(bytes, size, key->key[0], key->key[1], 1, 3);
}

u64 siphash_2u64(u64 a, u64 b, const siphash_key_t *key)
{
	u64 words[] = { a, b };

	return hash((const u8 *)words, sizeof(words), key->key[0], key->key[1], 2, 4);
}
