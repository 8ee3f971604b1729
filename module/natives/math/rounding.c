// SPDX-License-Identifier: GPL-2.0
/* Rounding to whole numbers, and the IEEE remainder. All of these are exact. */
#include "exec/code/float.h"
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

double kjvm_remainder(double x, double y)
{
	double rest;

	y = kjvm_abs(y);
	if (kjvm_high(x) >= KJVM_HIGH_INFINITY || !(y > 0))
		return KJVM_NAN;

	/* Modulo 2y, so that a tie can go to the even multiple. Doubling may give infinity. */
	rest = kjvm_double(kjvm_double_rem(kjvm_bits(kjvm_abs(x)), kjvm_bits(y + y)));
	if (rest + rest > y) {
		rest -= y;
		if (rest + rest >= y)
			rest -= y;
	}
	return kjvm_signed_like(rest, x);
}
