/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of StrictMath. Java specifies their results bit for bit, as those of the
 * algorithms in fdlibm 5.3, Sun's Freely Distributable Math Library. The code in this folder was
 * written for kjvm, but its methods, coefficients and thresholds are fdlibm's, and so is the
 * order in which it rounds. None of those may change; only exact steps may be rearranged.
 * Thresholds are given as the high word of a magnitude, since that is all that the algorithms
 * compare.
 *
 * fdlibm's files carry one of these two notices:
 *
 *   Copyright (C) 1993 by Sun Microsystems, Inc. All rights reserved.
 *
 *   Developed at SunSoft, a Sun Microsystems, Inc. business.
 *   Permission to use, copy, modify, and distribute this
 *   software is freely granted, provided that this notice
 *   is preserved.
 *
 *   Copyright (C) 2004 by Sun Microsystems, Inc. All rights reserved.
 *
 *   Permission to use, copy, modify, and distribute this
 *   software is freely granted, provided that this notice
 *   is preserved.
 *
 * Context: Inside an FPU section, and only for files that are built with floats.
 */
#ifndef KJVM_NATIVES_MATH_MATH_H
#define KJVM_NATIVES_MATH_MATH_H

#include <linux/kernel.h>

#include "lib/arch.h"

#define KJVM_FRACTION_BITS	52
#define KJVM_FRACTION_MASK	((1ULL << KJVM_FRACTION_BITS) - 1)
#define KJVM_EXPONENT_BIAS	1023
#define KJVM_SIGN_BIT		(1ULL << 63)

#define KJVM_HIGH_HALF		0x3fe00000
#define KJVM_HIGH_ONE		0x3ff00000
#define KJVM_HIGH_INFINITY	0x7ff00000

#define KJVM_INFINITY		kjvm_double(0x7ff0000000000000)
#define KJVM_NAN		kjvm_double(0x7ff8000000000000)

/* ln 2 in two parts; a small multiple of the first is exact. */
#define KJVM_LN2_HIGH		6.93147180369123816490e-01
#define KJVM_LN2_LOW		1.90821492927058770002e-10

union kjvm_double_bits {
	double value;
	u64 bits;
};

static __always_inline u64 kjvm_bits(double x)
{
	union kjvm_double_bits both = { .value = x };

	return both.bits;
}

static __always_inline double kjvm_double(u64 bits)
{
	union kjvm_double_bits both = { .bits = bits };

	return both.value;
}

static __always_inline bool kjvm_is_negative(double x)
{
	return kjvm_bits(x) & KJVM_SIGN_BIT;
}

static __always_inline double kjvm_abs(double x)
{
	return kjvm_double(kjvm_bits(x) & ~KJVM_SIGN_BIT);
}

static __always_inline bool kjvm_is_nan(double x)
{
	return kjvm_bits(kjvm_abs(x)) > kjvm_bits(KJVM_INFINITY);
}

/* @x, negated if @sign is negative. */
static __always_inline double kjvm_signed_like(double x, double sign)
{
	return kjvm_double(kjvm_bits(x) ^ (kjvm_bits(sign) & KJVM_SIGN_BIT));
}

/* The high word of the magnitude. */
static __always_inline s32 kjvm_high(double x)
{
	return kjvm_bits(kjvm_abs(x)) >> 32;
}

static __always_inline int kjvm_exponent(double x)
{
	return (kjvm_high(x) >> 20) - KJVM_EXPONENT_BIAS;
}

/* The first 21 bits, whose products are exact. */
static __always_inline double kjvm_head(double x)
{
	return kjvm_double(kjvm_bits(x) >> 32 << 32);
}

/* @x times 2 to the @power, where neither it nor the result is subnormal. */
static __always_inline double kjvm_scale(double x, int power)
{
	return kjvm_double(kjvm_bits(x) + ((u64)power << KJVM_FRACTION_BITS));
}

static __always_inline double kjvm_sqrt(double x)
{
	kjvm_sqrt_in_place(x);
	return x;
}

static __always_inline double kjvm_horner(double x, const double *coefficients, int count)
{
	double sum = coefficients[--count];

	while (count--)
		sum = coefficients[count] + x * sum;
	return sum;
}

/* c[0] + x * (c[1] + x * (...)) */
#define kjvm_polynomial(x, c) kjvm_horner(x, c, ARRAY_SIZE(c))

/* A number with twice the precision. */
struct kjvm_wide {
	double high, low;
};

/* Takes the nearest multiple of pi/2 from a finite @x above pi/4. Returns which, modulo 4. */
unsigned int kjvm_reduce_angle(double x, struct kjvm_wide *rest);

double kjvm_sin(double x);
double kjvm_cos(double x);
double kjvm_tan(double x);

double kjvm_asin(double x);
double kjvm_acos(double x);
double kjvm_atan(double x);
double kjvm_atan2(double y, double x);

/* Of an x up to ln(2)/2, the b for which e^x = 1 + x + x b / (2 - b). */
double kjvm_exp_bend(double x);

double kjvm_exp(double x);
double kjvm_expm1(double x);
double kjvm_sinh(double x);
double kjvm_cosh(double x);
double kjvm_tanh(double x);

/* Brings a positive, finite @x into [1, 2), and returns the power of 2 that it took out. */
int kjvm_normalize(double *x);

double kjvm_ln(double x);
double kjvm_log10(double x);
double kjvm_log1p(double x);
double kjvm_pow(double x, double y);

double kjvm_floor(double x);
double kjvm_ceil(double x);
double kjvm_rint(double x);
double kjvm_remainder(double x, double y);

#endif
