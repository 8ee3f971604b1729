// SPDX-License-Identifier: GPL-2.0
/*
 * The exponential, and the hyperbolic functions that are made from it.
 *
 * The algorithms and constants are those of fdlibm's e_exp.c, s_expm1.c, e_sinh.c, e_cosh.c
 * and s_tanh.c. Its notices are in natives/math/math.h.
 */
#include "natives/math/math.h"

#define LARGEST_EXPONENT	7.09782712893383973096e+02
#define SMALLEST_EXPONENT	(-7.45133219101941108420e+02)
#define HIGH_HALF_LN2		0x3fd62e42
#define HIGH_22			0x40360000

/* Takes the nearest multiple of ln 2 from @x, and returns which. What is left is high - low. */
static int reduce(double x, struct kjvm_wide *rest)
{
	int doublings;

	if (kjvm_high(x) <= HIGH_HALF_LN2)
		doublings = 0;
	else if (kjvm_high(x) < 0x3ff0a2b2)
		doublings = x < 0 ? -1 : 1;
	else
		doublings = 1.44269504088896338700e+00 * x + kjvm_signed_like(0.5, x);
	rest->high = x - doublings * KJVM_LN2_HIGH;
	rest->low = doublings * KJVM_LN2_LOW;
	return doublings;
}

double kjvm_exp_bend(double x)
{
	static const double coefficients[] = {
		1.66666666666666019037e-01, -2.77777777770155933842e-03,
		6.61375632143793436117e-05, -1.65339022054652515390e-06,
		4.13813679705723846039e-08,
	};
	double square = x * x;

	return x - square * kjvm_polynomial(square, coefficients);
}

double kjvm_exp(double x)
{
	double bend, result;
	struct kjvm_wide rest;
	int doublings;

	if (kjvm_is_nan(x))
		return x;
	if (x > LARGEST_EXPONENT || x < SMALLEST_EXPONENT)
		return x > 0 ? KJVM_INFINITY : 0;
	if (kjvm_exponent(x) < -28)
		return 1 + x;

	doublings = reduce(x, &rest);
	x = rest.high - rest.low;
	bend = kjvm_exp_bend(x);
	result = 1 - ((rest.low - x * bend / (2 - bend)) - rest.high);
	if (doublings >= -1021)
		return kjvm_scale(result, doublings);
	return kjvm_scale(result, doublings + 1000) * kjvm_scale(1, -1000);
}

/* 2^@doublings * (1 + @x - @error) - 1, in whichever order loses least. */
static double scale_less_one(double x, double error, int doublings)
{
	if (doublings == -1)
		return 0.5 * (x - error) - 0.5;
	if (doublings == 1)
		return x < -0.25 ? -2 * (error - (x + 0.5)) : 1 + 2 * (x - error);
	if (doublings < 0 || doublings > 56)
		return kjvm_scale(1 - (error - x), doublings) - 1;
	if (doublings < 20)
		return kjvm_scale((1 - kjvm_scale(1, -doublings)) - (error - x), doublings);
	return kjvm_scale((x - (error + kjvm_scale(1, -doublings))) + 1, doublings);
}

double kjvm_expm1(double x)
{
	static const double coefficients[] = {
		1, -3.33333333333331316428e-02, 1.58730158725481460165e-03,
		-7.93650757867487942473e-05, 4.00821782732936239552e-06,
		-2.01099218183624371326e-07,
	};
	double half_square, series, t, error, lost;
	struct kjvm_wide rest;
	int doublings;

	if (kjvm_is_nan(x) || kjvm_exponent(x) < -54)
		return x;
	if (x > LARGEST_EXPONENT)
		return KJVM_INFINITY;
	if (x < 0 && kjvm_high(x) >= 0x4043687a)
		return -1;

	doublings = reduce(x, &rest);
	x = rest.high - rest.low;
	half_square = x * (0.5 * x);
	series = kjvm_polynomial(half_square, coefficients);
	t = 3 - series * (0.5 * x);
	error = half_square * ((series - t) / (6 - x * t));
	if (!doublings)
		return x - (x * error - half_square);
	lost = (rest.high - x) - rest.low;
	return scale_less_one(x, (x * (error - lost) - lost) - half_square, doublings);
}

/* e^@x / 2 from 22 up, where e^-@x no longer counts, and where e^@x alone may overflow. */
static double half_exp(double x)
{
	double root;

	if (kjvm_high(x) < kjvm_high(LARGEST_EXPONENT))
		return 0.5 * kjvm_exp(x);
	if (kjvm_bits(x) > 0x408633ce8fb9f87d)
		return x * KJVM_INFINITY;
	root = kjvm_exp(0.5 * x);
	return 0.5 * root * root;
}

double kjvm_sinh(double x)
{
	double growth;

	if (kjvm_exponent(x) < -28)
		return x;
	if (kjvm_high(x) >= HIGH_22)
		return kjvm_signed_like(half_exp(kjvm_abs(x)), x);
	growth = kjvm_expm1(kjvm_abs(x));
	if (kjvm_high(x) < KJVM_HIGH_ONE)
		return kjvm_signed_like(0.5, x) * (2 * growth - growth * growth / (growth + 1));
	return kjvm_signed_like(0.5, x) * (growth + growth / (growth + 1));
}

double kjvm_cosh(double x)
{
	double growth, power;

	x = kjvm_abs(x);
	if (kjvm_high(x) >= HIGH_22)
		return half_exp(x);
	if (kjvm_high(x) > HIGH_HALF_LN2) {
		power = kjvm_exp(x);
		return 0.5 * power + 0.5 / power;
	}
	growth = kjvm_expm1(x);
	power = 1 + growth;
	return 1 + growth * growth / (power + power);
}

double kjvm_tanh(double x)
{
	double growth;

	if (kjvm_is_nan(x) || kjvm_exponent(x) < -55)
		return x;
	if (kjvm_high(x) >= HIGH_22)
		return kjvm_signed_like(1, x);
	if (kjvm_high(x) >= KJVM_HIGH_ONE)
		return kjvm_signed_like(1 - 2 / (kjvm_expm1(2 * kjvm_abs(x)) + 2), x);
	growth = kjvm_expm1(-2 * kjvm_abs(x));
	return kjvm_signed_like(-growth / (growth + 2), x);
}
