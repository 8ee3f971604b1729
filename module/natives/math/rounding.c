// SPDX-License-Identifier: GPL-2.0
/* Rounding to whole numbers, and the IEEE remainder. All of these are exact. */
#include "natives/math/math.h"

/* From here up, every double is whole. */
#define TWO_TO_52 4503599627370496.0

double kjvm_rint(double x)
{
	if (kjvm_exponent(x) >= KJVM_FRACTION_BITS)
		return x;
	return kjvm_signed_like((kjvm_abs(x) + TWO_TO_52) - TWO_TO_52, x);
}

double kjvm_floor(double x)
{
	double nearest = kjvm_rint(x);

	return nearest > x ? nearest - 1 : nearest;
}

double kjvm_ceil(double x)
{
	return -kjvm_floor(-x);
}

/* A finite magnitude is this times 2 to the power of ulp_exponent(). */
static u64 mantissa(double x)
{
	bool normal = kjvm_exponent(x) > -KJVM_EXPONENT_BIAS;

	return (kjvm_bits(x) & KJVM_FRACTION_MASK) | (u64)normal << KJVM_FRACTION_BITS;
}

static int ulp_exponent(double x)
{
	return max(kjvm_exponent(x), 1 - KJVM_EXPONENT_BIAS) - KJVM_FRACTION_BITS;
}

/* Of two positive numbers, by long division, as many bits at a time as fit. */
static double modulo(double x, double y)
{
	int shift = ulp_exponent(x) - ulp_exponent(y);
	u64 divisor = mantissa(y), rest;

	if (x < y)
		return x;
	for (rest = mantissa(x) % divisor; shift > 0; shift -= 11)
		rest = (rest << min(shift, 11)) % divisor;
	return (s64)rest * (y / (s64)divisor);
}

double kjvm_remainder(double x, double y)
{
	double rest;

	y = kjvm_abs(y);
	if (kjvm_high(x) >= KJVM_HIGH_INFINITY || !(y > 0))
		return KJVM_NAN;

	/* Modulo 2y, so that a tie can go to the even multiple. Doubling may give infinity. */
	rest = modulo(kjvm_abs(x), y + y);
	if (rest + rest > y) {
		rest -= y;
		if (rest + rest >= y)
			rest -= y;
	}
	return kjvm_signed_like(rest, x);
}
