// SPDX-License-Identifier: GPL-2.0
/*
 * The inverses of sine, cosine and tangent.
 *
 * The algorithms and constants are those of fdlibm's e_asin.c, e_acos.c, s_atan.c and
 * e_atan2.c. Its notices are in natives/math/math.h.
 */
#include "natives/math/math.h"

#define PI		3.14159265358979311600e+00
#define PI_LOW		1.22464679914735317720e-16
#define HALF_PI		(PI / 2)
#define HALF_PI_LOW	(PI_LOW / 2)
#define QUARTER_PI	(PI / 4)

/* asin(x) / x - 1, given the square of an x up to 1/2. */
static double arcsine_ratio(double square)
{
	static const double numerator[] = {
		1.66666666666666657415e-01, -3.25565818622400915405e-01,
		2.01212532134862925881e-01, -4.00555345006794114027e-02,
		7.91534994289814532176e-04, 3.47933107596021167570e-05,
	};
	static const double denominator[] = {
		1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
		-6.88283971605453293030e-01, 7.70381505559019352791e-02,
	};

	return square * kjvm_polynomial(square, numerator) / kjvm_polynomial(square, denominator);
}

/* What the head of @root, which is the square root of @square, lacks. */
static double root_tail(double square, double root)
{
	double head = kjvm_head(root);

	return (square - head * head) / (root + head);
}

/* From 1/2 up, asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)). */
static double large_arcsine(double x)
{
	double square = (1 - x) * 0.5, root = kjvm_sqrt(square), ratio = arcsine_ratio(square);
	double small;

	if (kjvm_high(x) >= 0x3fef3333)
		return HALF_PI - (2 * (root + root * ratio) - HALF_PI_LOW);
	small = 2 * root * ratio - (HALF_PI_LOW - 2 * root_tail(square, root));
	return QUARTER_PI - (small - (QUARTER_PI - 2 * kjvm_head(root)));
}

double kjvm_asin(double x)
{
	if (!(kjvm_abs(x) <= 1))
		return KJVM_NAN;
	if (kjvm_exponent(x) < -27)
		return x;
	if (kjvm_high(x) < KJVM_HIGH_HALF)
		return x + x * arcsine_ratio(x * x);
	return kjvm_signed_like(large_arcsine(kjvm_abs(x)), x);
}

double kjvm_acos(double x)
{
	double square, root, excess;

	if (!(kjvm_abs(x) < 1))
		return x == 1 ? 0 : x == -1 ? PI : KJVM_NAN;
	if (kjvm_high(x) <= 0x3c600000)
		return HALF_PI;
	if (kjvm_high(x) < KJVM_HIGH_HALF)
		return HALF_PI - (x - (HALF_PI_LOW - x * arcsine_ratio(x * x)));

	square = (1 - kjvm_abs(x)) * 0.5;
	root = kjvm_sqrt(square);
	excess = arcsine_ratio(square) * root;
	if (x < 0)
		return PI - 2 * (root + (excess - HALF_PI_LOW));
	return 2 * (kjvm_head(root) + (excess + root_tail(square, root)));
}

/* x - atan(x), for an x up to 7/16. */
static double arctangent_deficit(double x)
{
	static const double even[] = {
		3.33333333333329318027e-01, 1.42857142725034663711e-01,
		9.09088713343650656196e-02, 6.66107313738753120669e-02,
		4.97687799461593236017e-02, 1.62858201153657823623e-02,
	};
	static const double odd[] = {
		-1.99999999998764832476e-01, -1.11111104054623557880e-01,
		-7.69187620504482999495e-02, -5.83357013379057348645e-02,
		-3.65315727442169155270e-02,
	};
	double square = x * x, fourth = square * square;

	return x * (square * kjvm_polynomial(fourth, even) + fourth * kjvm_polynomial(fourth, odd));
}

/* The angle @high + @low, and then one whose tangent is @x. */
static double arctangent_from(double high, double low, double x)
{
	return high - ((arctangent_deficit(x) - low) - x);
}

/* It starts from the arctangent of 0, 1/2, 1, 3/2 or infinity. */
static double positive_arctangent(double x)
{
	s32 high = kjvm_high(x);

	if (kjvm_exponent(x) < -29)
		return x;
	if (high < 0x3fdc0000)
		return x - arctangent_deficit(x);
	if (high < 0x3fe60000)
		return arctangent_from(4.63647609000806093515e-01, 2.26987774529616870924e-17,
				       (2 * x - 1) / (2 + x));
	if (high < 0x3ff30000)
		return arctangent_from(QUARTER_PI, PI_LOW / 4, (x - 1) / (x + 1));
	if (high < 0x40038000)
		return arctangent_from(9.82793723247329054082e-01, 1.39033110312309984516e-17,
				       (x - 1.5) / (1 + 1.5 * x));
	return kjvm_exponent(x) < 66 ? arctangent_from(HALF_PI, HALF_PI_LOW, -1 / x) : HALF_PI;
}

double kjvm_atan(double x)
{
	return kjvm_is_nan(x) ? x : kjvm_signed_like(positive_arctangent(kjvm_abs(x)), x);
}

/* The angle of a point that is not below the axis. */
static double upper_angle(double y, double x)
{
	int steepness = (kjvm_high(y) - kjvm_high(x)) >> 20;
	bool leftward = kjvm_is_negative(x);
	double angle;

	if (y == 0)
		return leftward ? PI : 0;
	if (kjvm_abs(x) == KJVM_INFINITY && y == KJVM_INFINITY)
		return leftward ? 3 * QUARTER_PI : QUARTER_PI;
	if (kjvm_abs(x) == KJVM_INFINITY)
		return leftward ? PI : 0;
	if (x == 0 || y == KJVM_INFINITY)
		return HALF_PI;

	if (steepness > 60)
		angle = HALF_PI;
	else if (steepness < -60 && leftward)
		angle = 0;
	else
		angle = positive_arctangent(kjvm_abs(y / x));
	return leftward ? PI - (angle - PI_LOW) : angle;
}

double kjvm_atan2(double y, double x)
{
	if (kjvm_is_nan(x) || kjvm_is_nan(y))
		return KJVM_NAN;
	return x == 1 ? kjvm_atan(y) : kjvm_signed_like(upper_angle(kjvm_abs(y), x), y);
}
