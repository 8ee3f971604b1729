// SPDX-License-Identifier: GPL-2.0
/*
 * x to the power of y, as 2 to the power of y log2(x), with that product in twice the
 * precision.
 *
 * The algorithms and constants are those of fdlibm's e_pow.c. Its notices are in
 * natives/math/math.h.
 */
#include "natives/math/math.h"

/* @high + @low, split anew so that products of the high part are exact. */
static struct kjvm_wide resplit(double high, double low)
{
	double head = kjvm_head(high + low);

	return (struct kjvm_wide){ head, low - (head - high) };
}

/* For an x within 2^-20 of 1. */
static struct kjvm_wide log2_near_one(double x)
{
	double f = x - 1, deficit = f * f * (0.5 - f * (0.3333333333333333 - f * 0.25));

	return resplit(1.44269502162933349609e+00 * f,
		       f * 1.92596299112661746887e-08 - deficit * 1.44269504088896338700e+00);
}

/* Near @x + @base, in few bits: the high words are averaged, and the result doubled. */
static double rough_sum(double x, double base)
{
	return 2 * kjvm_double((u64)(kjvm_high(x) / 2 + kjvm_high(base) / 2) << 32);
}

/* 3/2 ln(@x / @base) = s (3 + s^2 + ...), where s is their difference over their sum. */
static struct kjvm_wide log_series(double x, double base)
{
	static const double coefficients[] = {
		5.99999999999994648725e-01, 4.28571428578550184252e-01,
		3.33333329818377432918e-01, 2.72728123808534006489e-01,
		2.30660745775561754067e-01, 2.06975017800338417784e-01,
	};
	double reciprocal = 1 / (x + base), s = (x - base) * reciprocal, head = kjvm_head(s);
	double sum_high = rough_sum(x, base), sum_low = x - (sum_high - base);
	double tail = reciprocal * (((x - base) - head * sum_high) - head * sum_low);
	double square = s * s, rest, factor_high, factor_low;

	rest = square * square * kjvm_polynomial(square, coefficients) + tail * (head + s);
	factor_high = kjvm_head(3 + head * head + rest);
	factor_low = rest - ((factor_high - 3) - head * head);
	return resplit(head * factor_high, tail * factor_high + factor_low * s);
}

static struct kjvm_wide wide_log2(double x)
{
	struct kjvm_wide series, offset = { 0, 0 };
	int power = kjvm_normalize(&x);
	double base = 1, high, low, head;

	if (kjvm_high(x) >= 0x3ffbb67a) {
		x /= 2;
		power++;
	} else if (kjvm_high(x) > 0x3ff3988e) {
		base = 1.5;
		offset = (struct kjvm_wide){ 5.84962487220764160156e-01,
					     1.35003920212974897128e-08 };
	}
	series = log_series(x, base);

	/* Times 2 / (3 ln 2). */
	high = 9.61796700954437255859e-01 * series.high;
	low = -7.02846165095275826516e-09 * series.high + series.low * 9.61796693925975554329e-01 +
	      offset.low;
	head = kjvm_head(((high + low) + offset.high) + power);
	return (struct kjvm_wide){ head, low - (((head - power) - offset.high) - high) };
}

static double wide_exp2(double high, double low)
{
	double sum = low + high, x, lost, bend, result;
	struct kjvm_wide fraction;
	int doublings = 0;

	if (sum > 1024 || (sum == 1024 && low + 8.0085662595372944372e-17 > sum - high))
		return KJVM_INFINITY;
	if (sum < -1075 || (sum == -1075 && low <= sum - high))
		return 0;
	if (kjvm_high(sum) > KJVM_HIGH_HALF)
		doublings = kjvm_head(sum) + kjvm_signed_like(0.5, sum);
	fraction = resplit(high - doublings, low);

	/* Times ln 2. */
	high = fraction.high * 6.93147182464599609375e-01;
	low = fraction.low * 6.93147180559945286227e-01 +
	      fraction.high * -1.90465429995776804525e-09;
	x = high + low;
	lost = low - (x - high);
	bend = kjvm_exp_bend(x);
	result = 1 - ((x * bend / (bend - 2) - (lost + x * lost)) - x);
	if (doublings >= -1021)
		return kjvm_scale(result, doublings);
	return kjvm_scale(result, doublings + 1000) * kjvm_scale(1, -1000);
}

static double positive_power(double x, double y)
{
	bool huge = kjvm_high(y) > 0x41e00000;
	struct kjvm_wide log;

	if (x == 1)
		return 1;
	if (x == 0 || x == KJVM_INFINITY || kjvm_abs(y) == KJVM_INFINITY ||
	    (huge && (kjvm_high(x) < KJVM_HIGH_ONE - 1 || kjvm_high(x) > KJVM_HIGH_ONE)))
		return (x > 1) == (y > 0) ? KJVM_INFINITY : 0;
	log = huge ? log2_near_one(x) : wide_log2(x);
	return wide_exp2(kjvm_head(y) * log.high, (y - kjvm_head(y)) * log.high + y * log.low);
}

double kjvm_pow(double x, double y)
{
	bool whole = kjvm_rint(y) == y;
	double magnitude;

	if (y == 0)
		return 1;
	if (kjvm_is_nan(x) || kjvm_is_nan(y) || (kjvm_abs(x) == 1 && kjvm_abs(y) == KJVM_INFINITY))
		return KJVM_NAN;
	if (y == 2)
		return x * x;
	if (kjvm_abs(y) == 1)
		return y > 0 ? x : 1 / x;
	if (x < 0 && x > -KJVM_INFINITY && !whole)
		return KJVM_NAN;
	if (y == 0.5)
		return kjvm_sqrt(kjvm_abs(x));

	magnitude = positive_power(kjvm_abs(x), y);
	return whole && kjvm_rint(y / 2) != y / 2 ? kjvm_signed_like(magnitude, x) : magnitude;
}
