// SPDX-License-Identifier: GPL-2.0
/* The inner loops of java.math. A number is an int[] of 32-bit digits, the highest first. */
#include <linux/bitops.h>

#include "lib/compat.h"
#include "natives/intrinsics/intrinsics.h"

/* The most digit multiplications in one call. This many take some tens of microseconds. */
#define MAX_PRODUCTS SZ_32K

static u32 *digits(struct kjvm_thread *thread, jref array, s32 offset, s32 count)
{
	return count <= MAX_PRODUCTS ? range(thread, array, offset, count, sizeof(u32)) : NULL;
}

/* Adds @factor times @from to @to, and returns the digit that is carried out. */
static u32 add_multiple(u32 *to, const u32 *from, size_t count, u32 factor)
{
	u64 carry = 0;

	while (count--) {
		carry += (u64)from[count] * factor + to[count];
		to[count] = carry;
		carry >>= 32;
	}
	return carry;
}

/* (out, in, offset, count, factor), where the offset is from the end of out. */
static int multiply_and_add(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 count = args[3].u, first = length_of(thread, args[0].ref) - args[2].u - count;
	const u32 *from = digits(thread, args[1].ref, 0, count);
	u32 *to = digits(thread, args[0].ref, first, count);

	if (!from || !to)
		return -KJVM_DECLINED;
	return kjvm_return_int(thread, add_multiple(to, from, count, args[4].u));
}

/* A factor is two slots: an array and a count. The product goes into the array in @product. */
static int multiply(struct kjvm_thread *thread, const union kjvm_slot *x, const union kjvm_slot *y,
		    jref product)
{
	u32 x_count = x[1].u, y_count = y[1].u;
	const u32 *x_digits = digits(thread, x->ref, 0, x_count);
	const u32 *y_digits = digits(thread, y->ref, 0, y_count);
	u32 *to = digits(thread, product, 0, x_count + y_count);

	if (!x_digits || !y_digits || !to || to == x_digits || to == y_digits || !x_count ||
	    !y_count || x_count * y_count > MAX_PRODUCTS)
		return -KJVM_DECLINED;
	memset(to + x_count, 0, y_count * sizeof(*to));
	for (size_t i = x_count; i--;)
		to[i] = add_multiple(to + i + 1, y_digits, y_count, x_digits[i]);
	thread->budget -= x_count * y_count / 2;
	return kjvm_return_ref(thread, product);
}

/* (x, count, y, count, product), where a product that is null or too short is made anew. */
static int multiply_to_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 count = (u64)args[1].u + args[3].u;
	jref product = args[4].ref;

	if (count > MAX_PRODUCTS)
		return -KJVM_DECLINED;
	if (length_of(thread, product) < count) {
		product = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_INT], count);
		if (!product)
			return -KJVM_THROWN;
	}
	return multiply(thread, &args[0], &args[2], product);
}

/* (x, count, product, product's count). Declines unless the square fills the product exactly. */
static int square_to_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (args[3].u != 2 * args[1].u || args[3].i != length_of(thread, args[2].ref))
		return -KJVM_DECLINED;
	return multiply(thread, &args[0], &args[0], args[2].ref);
}

/* Montgomery's product works on limbs of two digits, from the lowest. This is 4,096 bits. */
#define MAX_LIMBS 64

/* @end is the address after a number's lowest digit. */
static __always_inline u64 limb(const u32 *end, size_t index)
{
	return rol64(get_unaligned_le64(end - 2 * index - 2), 32);
}

/*
 * Adds @factor times @x to @sum, then adds the multiple of @modulus that clears the lowest limb,
 * and drops that limb. @sum has one limb more than the other two.
 */
static void add_and_reduce(u64 *sum, const u32 *x, u64 factor, const u32 *modulus, u64 inverse,
			   size_t count)
{
	__uint128_t product = (__uint128_t)limb(x, 0) * factor + sum[0];
	u64 multiple = (u64)product * inverse;
	__uint128_t reduced = (__uint128_t)limb(modulus, 0) * multiple + (u64)product;

	for (size_t i = 1; i < count; i++) {
		product = (__uint128_t)limb(x, i) * factor + sum[i] + (u64)(product >> 64);
		reduced = (__uint128_t)limb(modulus, i) * multiple + (u64)product +
			  (u64)(reduced >> 64);
		sum[i - 1] = reduced;
	}
	reduced = (reduced >> 64) + (product >> 64) + sum[count];
	sum[count - 1] = reduced;
	sum[count] = reduced >> 64;
}

/* @rest is (modulus, count, long inverse, product). Both factors are below the modulus. */
static int montgomery(struct kjvm_thread *thread, jref x_array, jref y_array,
		      const union kjvm_slot *rest)
{
	u32 length = rest[1].u, count = min_t(u32, length / 2, MAX_LIMBS);
	const u32 *x = digits(thread, x_array, 0, 2 * count);
	const u32 *y = digits(thread, y_array, 0, 2 * count);
	const u32 *modulus = digits(thread, rest[0].ref, 0, 2 * count);
	u32 *to = digits(thread, rest[4].ref, 0, 2 * count);
	u64 sum[MAX_LIMBS + 1] = {}, borrow = 0, mask;

	/* The bytecode relies on its caller's checks, and could loop for ever without them. */
	if (!x || !y || !modulus || !to || !count || length % 2)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	if (length != 2 * count)
		return -KJVM_DECLINED;
	/* Limbs are counted from a number's end, so speculation must not pass this check. */
	kjvm_speculation_barrier();
	for (size_t i = 0; i < count; i++)
		add_and_reduce(sum, x + length, limb(y + length, i), modulus + length, rest[2].bits,
			       count);

	/* The sum is below twice the modulus. Subtract that, unless the difference is negative. */
	for (size_t i = 0; i < count; i++)
		borrow = ((__uint128_t)sum[i] - limb(modulus + length, i) - borrow) >> 127;
	mask = borrow > sum[count] ? 0 : U64_MAX;
	borrow = 0;
	for (size_t i = 0; i < count; i++) {
		__uint128_t difference =
			(__uint128_t)sum[i] - (limb(modulus + length, i) & mask) - borrow;

		put_unaligned_le64(rol64(difference, 32), to + length - 2 * i - 2);
		borrow = difference >> 127;
	}
	thread->budget -= count * count;
	return kjvm_return_ref(thread, rest[4].ref);
}

static int montgomery_multiply(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return montgomery(thread, args[0].ref, args[1].ref, args + 2);
}

static int montgomery_square(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return montgomery(thread, args[0].ref, args[0].ref, args + 1);
}

static const struct kjvm_native methods[] = {
	{ "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply, INTRINSIC },
	{ "implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square, INTRINSIC },
	{ "implMulAdd", "([I[IIII)I", multiply_and_add, INTRINSIC },
	{ "implMultiplyToLen", "([II[II[I)[I", multiply_to_length, ALLOCATING },
	{ "implSquareToLen", "([II[II)[I", square_to_length, INTRINSIC },
};

KJVM_NATIVES(BigInteger, "java/math/BigInteger", methods);

/* (this, to, from, factor, count, offset): one step of a long division. Returns the borrow. */
static int multiply_and_subtract(struct kjvm_thread *thread, union kjvm_slot *args)
{
	size_t count = args[4].u;
	u32 *to = digits(thread, args[1].ref, args[5].u + 1, count);
	const u32 *from = digits(thread, args[2].ref, 0, count);
	u64 borrow = 0;

	if (!from || !to)
		return -KJVM_DECLINED;
	while (count--) {
		u64 product = (u64)from[count] * args[3].u + borrow;

		borrow = (product >> 32) + (to[count] < (u32)product);
		to[count] -= product;
	}
	return kjvm_return_int(thread, borrow);
}

static const struct kjvm_native mutable_methods[] = {
	{ "mulsub", "([I[IIII)I", multiply_and_subtract, INTRINSIC },
};

KJVM_NATIVES(MutableBigInteger, "java/math/MutableBigInteger", mutable_methods);
