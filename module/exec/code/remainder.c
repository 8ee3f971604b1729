// SPDX-License-Identifier: GPL-2.0
/* The remainder of two floating-point numbers. It is always exact, so integers can do it. */
#include <linux/bitops.h>
#include <linux/minmax.h>

#include "exec/code/float.h"

/* A finite number as significand * 2^exponent, with the exponent still biased. */
struct unpacked {
	u64 significand;
	int exponent;
};

static struct unpacked unpack(u64 magnitude, int fraction_bits)
{
	u64 fraction = magnitude & (BIT_ULL(fraction_bits) - 1);
	int exponent = magnitude >> fraction_bits;

	if (!exponent)
		return (struct unpacked){ fraction, 1 };
	return (struct unpacked){ fraction | BIT_ULL(fraction_bits), exponent };
}

static u64 pack(struct unpacked number, int fraction_bits)
{
	int shift;

	if (!number.significand)
		return 0;
	shift = min(fraction_bits + 1 - fls64(number.significand), number.exponent - 1);
	/* The leading bit of a normal number is added to the exponent's field, hence the - 1. */
	return ((u64)(number.exponent - shift - 1) << fraction_bits) +
	       (number.significand << shift);
}

static u64 truncated_remainder(u64 x, u64 y, int width, int fraction_bits)
{
	u64 sign_bit = BIT_ULL(width - 1), sign = x & sign_bit;
	u64 infinity = sign_bit - BIT_ULL(fraction_bits);
	struct unpacked rest, divisor;

	x &= ~sign_bit;
	y &= ~sign_bit;
	if (x >= infinity || y > infinity || !y)
		return infinity | BIT_ULL(fraction_bits - 1);
	if (x < y)
		return sign | x;

	rest = unpack(x, fraction_bits);
	divisor = unpack(y, fraction_bits);
	rest.significand %= divisor.significand;
	while (rest.exponent > divisor.exponent) {
		int shift = min(rest.exponent - divisor.exponent, 63 - fraction_bits);

		rest.significand = (rest.significand << shift) % divisor.significand;
		rest.exponent -= shift;
	}
	return sign | pack(rest, fraction_bits);
}

u32 kjvm_float_rem(u32 x, u32 y)
{
	return truncated_remainder(x, y, 32, 23);
}

u64 kjvm_double_rem(u64 x, u64 y)
{
	return truncated_remainder(x, y, 64, 52);
}
