// SPDX-License-Identifier: GPL-2.0
/* AES, its modes CBC and CTR, and GCM's hash, on the processor's own instructions. */
#include "lib/arch/crypto.h"
#include "natives/crypto/fields.h"
#include "runtime/thread/fpu.h"

/* Returns a key without words unless @cipher is an AESCrypt that has one. */
static struct kjvm_aes key_of(struct kjvm_thread *thread, jref cipher)
{
	const struct kjvm_class *class = cipher ? kjvm_class(thread, cipher) : NULL;
	jref words;
	u32 count;

	if (!class || !kjvm_is_boot_class(class) ||
	    !kjvm_name_is(class->name, "com/sun/crypto/provider/AESCrypt"))
		return (struct kjvm_aes){};
	words = ref_in(field_of(thread, class, cipher, "K", "[I"));
	count = length_of(thread, words);
	if (count != 44 && count != 52 && count != 60)
		return (struct kjvm_aes){};
	return (struct kjvm_aes){ range(thread, words, 0, count, sizeof(u32)), count / 4 - 1 };
}

/* (this, in, offset, out, offset) */
static int one_block(struct kjvm_thread *thread, union kjvm_slot *args, enum kjvm_aes_mode mode)
{
	const u8 *in = range(thread, args[1].ref, args[2].u, KJVM_AES_BLOCK, 1);
	u8 *out = range(thread, args[3].ref, args[4].u, KJVM_AES_BLOCK, 1);
	struct kjvm_aes key = key_of(thread, args[0].ref);

	if (!kjvm_has_aes() || !in || !out || !key.words)
		return -KJVM_DECLINED;
	kjvm_aes(key, mode, NULL, in, out, 1);
	return 0;
}

static int encrypt_block(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return one_block(thread, args, KJVM_AES_ENCRYPT);
}

static int decrypt_block(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return one_block(thread, args, KJVM_AES_DECRYPT);
}

static const struct kjvm_native aes_methods[] = {
	{ "implDecryptBlock", "([BI[BI)V", decrypt_block, FPU_INTRINSIC },
	{ "implEncryptBlock", "([BI[BI)V", encrypt_block, FPU_INTRINSIC },
};

KJVM_NATIVES(AESCrypt, "com/sun/crypto/provider/AESCrypt", aes_methods);

/* The most that is processed between two polls. */
#define PIECE SZ_64K

#define LONG_INTRINSIC (KJVM_NATIVE_ATOMIC | KJVM_NATIVE_INTRINSIC)

/*
 * Processes @size bytes, starting @done bytes into the input. Returns false, having changed
 * nothing, if the arguments or the receiver's fields do not suit.
 */
typedef bool piece_fn(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size);

/*
 * A borrowed thread would run the intrinsic again after a poll, which is not harmless once the
 * cipher's state has moved on. So a call that needs several pieces is parked before the first.
 */
static __always_inline int in_pieces(struct kjvm_thread *thread, union kjvm_slot *args, u32 size,
				     piece_fn *process)
{
	int status = size > PIECE ? kjvm_may_sleep(thread) : 0;

	for (u32 done = 0; !status; done += PIECE) {
		bool fits = kjvm_try_open_fpu(thread) &&
			    process(thread, args, done, min_t(u32, size - done, PIECE));

		kjvm_close_fpu(thread);
		if (!fits)
			return done ? kjvm_throw(thread, KJVM_IllegalStateException,
						 "another thread has changed the cipher") :
				      -KJVM_DECLINED;
		if (size - done <= PIECE)
			return kjvm_return_int(thread, size);
		status = kjvm_work(thread, 0);
	}
	return status;
}

/* @place is two arguments: an array and an offset. */
static bool has_bytes(struct kjvm_thread *thread, const union kjvm_slot *place, u32 size)
{
	return place[0].ref && kjvm_in_bounds(thread, place[0].ref, place[1].i, size);
}

static u8 *bytes_at(struct kjvm_thread *thread, const union kjvm_slot *place, u32 done, u32 size)
{
	return range(thread, place[0].ref, place[1].u + done, size, 1);
}

/* The arguments of a mode's method. */
enum { MODE, IN, SIZE = IN + 2, OUT };

struct piece {
	struct kjvm_aes key;
	const u8 *in;
	u8 *out, *chain;
};

/* @chain names the mode's field for the block that it carries from one call to the next. */
static __always_inline bool find_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done,
				       u32 size, const char *chain, struct piece *piece)
{
	jref cipher = ref_in(field_of(thread, own_class(args)->super, args[MODE].ref,
				      "embeddedCipher", "Lcom/sun/crypto/provider/SymmetricCipher;"));

	piece->key = key_of(thread, cipher);
	if (!piece->key.words)
		return false;
	piece->in = bytes_at(thread, args + IN, done, size);
	piece->out = bytes_at(thread, args + OUT, done, size);
	piece->chain = own_array(thread, args, chain, "[B", KJVM_AES_BLOCK, 1);
	return piece->in && piece->out && piece->chain;
}

static int run_mode(struct kjvm_thread *thread, union kjvm_slot *args, u32 unit, piece_fn *process)
{
	u32 size = args[SIZE].u;

	if (size % unit || !has_bytes(thread, args + IN, size) ||
	    !has_bytes(thread, args + OUT, size))
		return -KJVM_DECLINED;
	return in_pieces(thread, args, size, process);
}

static bool chain_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size,
			enum kjvm_aes_mode mode)
{
	struct piece piece;

	if (!kjvm_has_aes() || !find_piece(thread, args, done, size, "r", &piece))
		return false;
	kjvm_aes(piece.key, mode, piece.chain, piece.in, piece.out, size / KJVM_AES_BLOCK);
	return true;
}

static bool encrypt_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size)
{
	return chain_piece(thread, args, done, size, KJVM_AES_CBC_ENCRYPT);
}

static bool decrypt_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size)
{
	return chain_piece(thread, args, done, size, KJVM_AES_CBC_DECRYPT);
}

static int encrypt_chained(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return run_mode(thread, args, KJVM_AES_BLOCK, encrypt_piece);
}

static int decrypt_chained(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return run_mode(thread, args, KJVM_AES_BLOCK, decrypt_piece);
}

static const struct kjvm_native chaining_methods[] = {
	{ "implDecrypt", "([BII[BI)I", decrypt_chained, LONG_INTRINSIC },
	{ "implEncrypt", "([BII[BI)I", encrypt_chained, LONG_INTRINSIC },
};

KJVM_NATIVES(CipherBlockChaining, "com/sun/crypto/provider/CipherBlockChaining", chaining_methods);

/*
 * A piece may begin and end within a block. The rest of that block's key stream waits in the field
 * encryptedCounter, and the field "used" tells how much of it is spent.
 */
static bool count_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size)
{
	static const u8 zeros[KJVM_AES_BLOCK];
	u8 *stream = own_array(thread, args, "encryptedCounter", "[B", KJVM_AES_BLOCK, 1);
	u32 *used_field = field_of(thread, own_class(args), args[MODE].ref, "used", "I");
	u32 used = used_field ? READ_ONCE(*used_field) : U32_MAX;
	struct piece piece;

	if (!kjvm_has_aes() || !stream || used > KJVM_AES_BLOCK ||
	    !find_piece(thread, args, done, size, "counter", &piece))
		return false;
	for (size_t at = 0; at < size;) {
		u32 count = (size - at) / KJVM_AES_BLOCK;

		if (used < KJVM_AES_BLOCK) {
			piece.out[at] = piece.in[at] ^ stream[used++ % KJVM_AES_BLOCK];
			at++;
		} else if (count) {
			kjvm_aes(piece.key, KJVM_AES_CTR, piece.chain, piece.in + at,
				 piece.out + at, count);
			at += count * KJVM_AES_BLOCK;
		} else {
			kjvm_aes(piece.key, KJVM_AES_CTR, piece.chain, zeros, stream, 1);
			used = 0;
		}
	}
	WRITE_ONCE(*used_field, used);
	return true;
}

static int crypt_counted(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return run_mode(thread, args, 1, count_piece);
}

static const struct kjvm_native counter_methods[] = {
	{ "implCrypt", "([BII[BI)I", crypt_counted, LONG_INTRINSIC },
};

KJVM_NATIVES(CounterMode, "com/sun/crypto/provider/CounterMode", counter_methods);

/* The arguments of GHASH.processBlocks(). */
enum { BLOCKS, NR_BLOCKS = BLOCKS + 2, STATE, HASH_KEY };

static bool hash_piece(struct kjvm_thread *thread, union kjvm_slot *args, u32 done, u32 size)
{
	const u64 *key = range(thread, args[HASH_KEY].ref, 0, 2, sizeof(u64));
	u64 *state = range(thread, args[STATE].ref, 0, 2, sizeof(u64));
	const u8 *blocks = bytes_at(thread, args + BLOCKS, done, size);

	if (!kjvm_has_ghash() || !blocks || !state || !key)
		return false;
	kjvm_ghash(state, key, blocks, size / KJVM_AES_BLOCK);
	return true;
}

static int hash_blocks(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 size = args[NR_BLOCKS].u * KJVM_AES_BLOCK;

	if (size / KJVM_AES_BLOCK != args[NR_BLOCKS].u || !has_bytes(thread, args + BLOCKS, size))
		return -KJVM_DECLINED;
	return in_pieces(thread, args, size, hash_piece);
}

static const struct kjvm_native hash_methods[] = {
	{ "processBlocks", "([BII[J[J)V", hash_blocks, LONG_INTRINSIC },
};

KJVM_NATIVES(GHASH, "com/sun/crypto/provider/GHASH", hash_methods);
