// SPDX-License-Identifier: GPL-2.0
/*
 * Sine, cosine and tangent: polynomials for angles up to pi/4, and symmetry for the rest.
 *
 * The algorithms and constants are those of fdlibm's k_sin.c, k_cos.c and k_tan.c. Its
 * notices are in natives/math/math.h.
 */
#include "natives/math/math.h"

#define HIGH_QUARTER_PI	0x3fe921fb
#define QUARTER_PI	7.85398163397448278999e-01
#define QUARTER_PI_LOW	3.06161699786838301793e-17

/* Of an angle that needed no reduction, and so has no @low part, the sum is rounded otherwise. */
static double small_sine(struct kjvm_wide angle, bool reduced)
{
	static const double first = -1.66666666666666324348e-01;
	static const double others[] = {
		8.33333333332248946124e-03, -1.98412698298579493134e-04,
		2.75573137070700676789e-06, -2.50507602534068634195e-08,
		1.58969099521155010221e-10,
	};
	double x = angle.high, square = x * x, cube = square * x, series;

	if (kjvm_exponent(x) < -27)
		return x;
	series = kjvm_polynomial(square, others);
	if (!reduced)
		return x + cube * (first + square * series);
	return x - ((square * (0.5 * angle.low - cube * series) - angle.low) - cube * first);
}

static double small_cosine(struct kjvm_wide angle)
{
	static const double coefficients[] = {
		4.16666666666666019037e-02, -1.38888888888741095749e-03,
		2.48015872894767294178e-05, -2.75573143513906633035e-07,
		2.08757232129817482790e-09, -1.13596475577881948265e-11,
	};
	double x = angle.high, square = x * x, series, shift = 0;

	if (kjvm_exponent(x) < -27)
		return 1;
	series = square * kjvm_polynomial(square, coefficients);
	/* Taken exactly from both 1 and x^2/2, so that less is rounded away. */
	if (kjvm_high(x) > 0x3fe90000)
		shift = 0.28125;
	else if (kjvm_high(x) >= 0x3fd33333)
		shift = kjvm_head(kjvm_abs(x)) / 4;
	return (1 - shift) - ((0.5 * square - shift) - (square * series - x * angle.low));
}

/* -1 / (@x + @tail), with a Newton step against the error of the division. */
static double negative_reciprocal(double x, double tail)
{
	double sum = x + tail, head = kjvm_head(sum);
	double quotient = -1 / sum, estimate = kjvm_head(quotient);

	return estimate + quotient * ((1 + estimate * head) + estimate * (tail - (head - x)));
}

/* tan(@x + @low) - @x */
static double tangent_tail(double x, double low)
{
	static const double first = 3.33333333333334091986e-01;
	static const double odd[] = {
		1.33333333333201242699e-01, 2.18694882948595424599e-02,
		3.59207910759131235356e-03, 5.88041240820264096874e-04,
		7.81794442939557092300e-05, -1.85586374855275456654e-05,
	};
	static const double even[] = {
		5.39682539762260521377e-02, 8.86323982359930005737e-03,
		1.45620945432529025516e-03, 2.46463134818469906812e-04,
		7.14072491382608190305e-05, 2.59073051863633712884e-05,
	};
	double square = x * x, cube = square * x, fourth = square * square;
	double series = kjvm_polynomial(fourth, odd) + square * kjvm_polynomial(fourth, even);

	return (low + square * (cube * series + low)) + first * cube;
}

/* With @turned, the tangent of the angle plus pi/2. */
static double small_tangent(struct kjvm_wide angle, bool turned)
{
	double x = angle.high, one = turned ? -1 : 1, tail, sum;

	if (kjvm_exponent(x) < -28)
		return turned ? negative_reciprocal(x, angle.low) : x;
	if (kjvm_high(x) < 0x3fe59428) {
		tail = tangent_tail(x, angle.low);
		return turned ? negative_reciprocal(x, tail) : x + tail;
	}

	/* Near pi/4 the series is too slow, so take the tangent of the distance to there. */
	x = (QUARTER_PI - kjvm_abs(x)) + (QUARTER_PI_LOW - kjvm_signed_like(angle.low, x));
	tail = tangent_tail(x, 0);
	sum = x + tail;
	return kjvm_signed_like(one - 2 * (x - (sum * sum / (sum + one) - tail)), angle.high);
}

/* The sine of |@x| plus so many quarter turns. */
static double turned_sine(double x, unsigned int quadrant)
{
	struct kjvm_wide angle = { kjvm_abs(x), 0 };
	bool reduced = kjvm_high(x) > HIGH_QUARTER_PI;
	double result;

	if (kjvm_high(x) >= KJVM_HIGH_INFINITY)
		return KJVM_NAN;
	if (reduced)
		quadrant += kjvm_reduce_angle(angle.high, &angle);
	result = quadrant & 1 ? small_cosine(angle) : small_sine(angle, reduced);
	return quadrant & 2 ? -result : result;
}

double kjvm_sin(double x)
{
	return kjvm_signed_like(turned_sine(x, 0), x);
}

double kjvm_cos(double x)
{
	return turned_sine(x, 1);
}

double kjvm_tan(double x)
{
	struct kjvm_wide angle = { kjvm_abs(x), 0 };
	unsigned int quadrant = 0;

	if (kjvm_high(x) >= KJVM_HIGH_INFINITY)
		return KJVM_NAN;
	if (kjvm_high(x) > HIGH_QUARTER_PI)
		quadrant = kjvm_reduce_angle(angle.high, &angle);
	return kjvm_signed_like(small_tangent(angle, quadrant & 1), x);
}
