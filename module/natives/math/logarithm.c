// SPDX-License-Identifier: GPL-2.0
/*
 * Logarithms. A number is 2^k (1 + f) with 1 + f near 1, and the logarithm of that is an
 * odd series in f / (2 + f).
 *
 * The algorithms and constants are those of fdlibm's e_log.c, e_log10.c and s_log1p.c. Its
 * notices are in natives/math/math.h.
 */
#include "natives/math/math.h"

#define HIGH_FRACTION_MASK 0xfffff

static const double series[] = {
	6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01,
	2.222219843214978396e-01, 1.818357216161805012e-01, 1.531383769920937332e-01,
	1.479819860511658591e-01,
};

static double log_of_special(double x)
{
	return x == 0 ? -KJVM_INFINITY : x > 0 ? x : KJVM_NAN;
}

static bool is_positive_and_finite(double x)
{
	return x > 0 && x < KJVM_INFINITY;
}

int kjvm_normalize(double *x)
{
	int boost = kjvm_exponent(*x) == -KJVM_EXPONENT_BIAS ? 54 : 0, power;

	*x *= kjvm_scale(1, boost);
	power = kjvm_exponent(*x);
	*x = kjvm_scale(*x, -power);
	return power - boost;
}

/* The same series as kjvm_log1p()'s, in two halves, which round differently. */
static double split_series(double square)
{
	double w = square * square;

	return square * (series[0] + w * (series[2] + w * (series[4] + w * series[6]))) +
	       w * (series[1] + w * (series[3] + w * series[5]));
}

double kjvm_ln(double x)
{
	double f, s, sum, low, deficit;
	s32 fraction;
	int power;

	if (!is_positive_and_finite(x))
		return log_of_special(x);
	power = kjvm_normalize(&x);
	fraction = kjvm_high(x) & HIGH_FRACTION_MASK;
	if (fraction >= 0x6a09c) {
		x /= 2;
		power++;
	}
	f = x - 1;
	s = f / (2 + f);
	sum = split_series(s * s);
	low = power * KJVM_LN2_LOW;

	if (((fraction + 2) & HIGH_FRACTION_MASK) < 3)
		deficit = f * f * (0.5 - 0.33333333333333333 * f) - low;
	else if (fraction >= 0x6147a && fraction <= 0x6b851)
		deficit = 0.5 * f * f - (s * (0.5 * f * f + sum) + low);
	else
		deficit = s * (f - sum) - low;
	return power * KJVM_LN2_HIGH - (deficit - f);
}

double kjvm_log10(double x)
{
	int power;

	if (!is_positive_and_finite(x))
		return log_of_special(x);
	power = kjvm_normalize(&x);
	if (power < 0) {
		x /= 2;
		power++;
	}
	return (power * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * kjvm_ln(x)) +
	       power * 3.01029995663611771306e-01;
}

/* log(2^@power (1 + @f)) + @lost, where a @tiny @f needs only three terms. */
static double assemble_log1p(double f, int power, double lost, bool tiny)
{
	double half_square = 0.5 * f * f, s = f / (2 + f), square = s * s, deficit;
	double low = power ? power * KJVM_LN2_LOW + lost : 0;

	if (tiny)
		deficit = half_square * (1 - 0.66666666666666666 * f) - low;
	else
		deficit = half_square -
			  (s * (half_square + square * kjvm_polynomial(square, series)) + low);
	return power * KJVM_LN2_HIGH - (deficit - f);
}

double kjvm_log1p(double x)
{
	double sum = x, lost = 0;
	s32 fraction;
	int power;

	if (!(x > -1 && x < KJVM_INFINITY))
		return log_of_special(x + 1);
	if (kjvm_exponent(x) < -29)
		return kjvm_exponent(x) < -54 ? x : x - x * x * 0.5;
	if (kjvm_high(x) < (x > 0 ? 0x3fda827a : 0x3fd2bec4))
		return assemble_log1p(x, 0, 0, false);

	if (kjvm_exponent(x) < 53) {
		sum = 1 + x;
		lost = (sum >= 2 ? 1 - (sum - x) : x - (sum - 1)) / sum;
	}
	power = kjvm_normalize(&sum);
	fraction = kjvm_high(sum) & HIGH_FRACTION_MASK;
	if (fraction < 0x6a09e)
		return assemble_log1p(sum - 1, power, lost, !fraction);
	return assemble_log1p(sum / 2 - 1, power + 1, lost, fraction > HIGH_FRACTION_MASK - 3);
}
