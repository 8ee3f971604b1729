// SPDX-License-Identifier: GPL-2.0
/*
 * Taking multiples of pi/2 from an angle, without losing its precision.
 *
 * The algorithms and constants are those of fdlibm's e_rem_pio2.c and k_rem_pio2.c. Its
 * notices are in natives/math/math.h.
 */
#include "natives/math/math.h"

#define HALF_PI		1.57079632679489655800e+00
#define TWO_OVER_PI	6.36619772367581382433e-01

/* pi/2 in parts of 33 bits, each with all that follows it. */
static const struct kjvm_wide half_pi_parts[] = {
	{ 1.57079632673412561417e+00, 6.07710050650619224932e-11 },
	{ 6.07710050630396597660e-11, 2.02226624879595063154e-21 },
	{ 2.02226624871116645580e-21, 8.47842766036889956997e-32 },
};

/* Below 3pi/4. */
static unsigned int reduce_once(double x, struct kjvm_wide *rest)
{
	double left = x - half_pi_parts[0].high, tail = half_pi_parts[0].low;

	if (kjvm_high(x) == kjvm_high(HALF_PI)) {
		left -= half_pi_parts[1].high;
		tail = half_pi_parts[1].low;
	}
	rest->high = left - tail;
	rest->low = (left - rest->high) - tail;
	return 1;
}

/* Up to 2^20 times pi/2: another part is used whenever too many bits have cancelled. */
static unsigned int reduce_by_parts(double x, struct kjvm_wide *rest)
{
	static const int bits_to_spare[] = { 16, 49 };
	int turns = x * TWO_OVER_PI + 0.5, i;
	double left = x - turns * half_pi_parts[0].high, tail = turns * half_pi_parts[0].low;
	bool may_cancel = turns >= 32 || kjvm_high(x) == kjvm_high(turns * HALF_PI);

	for (i = 0; may_cancel && i < ARRAY_SIZE(bits_to_spare); i++) {
		double before = left, part = turns * half_pi_parts[i + 1].high;

		if (kjvm_exponent(x) - kjvm_exponent(left - tail) <= bits_to_spare[i])
			break;
		left = before - part;
		tail = turns * half_pi_parts[i + 1].low - ((before - left) - part);
	}
	rest->high = left - tail;
	rest->low = (left - rest->high) - tail;
	return turns;
}

/* Larger angles are multiplied by 2/pi in integers, in digits of 24 bits. */
#define DIGIT_BITS	24
#define DIGIT_MASK	((1U << DIGIT_BITS) - 1)

/* No double comes nearer to a multiple of pi/2 than 2^-62, so few leading digits are zero. */
#define MAX_DIGITS	14
#define GUARD_DIGITS	4

static const u32 two_over_pi[] = {
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041,
	0xfe5163, 0xabdebb, 0xc561b7, 0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c,
	0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c, 0x7026b4, 0x5f7e41,
	0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f,
	0xef2f11, 0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d,
	0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7, 0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08,
	0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e, 0xe61b08,
};

static const double half_pi_digits[GUARD_DIGITS + 1] = {
	1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
	3.28200341580791294123e-22, 1.27065575308067607349e-29,
};

/**
 * struct quadrants - an angle in units of pi/2
 * @whole: the nearest whole number, modulo 4
 * @negative: the angle lies below it
 * @power: @digits[0] counts in units of 2 to this power
 * @count: how many @digits are wanted
 * @digits: the distance from @whole, most significant first
 */
struct quadrants {
	unsigned int whole;
	bool negative;
	int power, count;
	u32 digits[MAX_DIGITS];
};

static void multiply(double x, struct quadrants *product)
{
	u64 mantissa = (kjvm_bits(x) & KJVM_FRACTION_MASK) | 1ULL << KJVM_FRACTION_BITS;
	const u64 pieces[] = { mantissa >> 29, mantissa >> 5 & DIGIT_MASK, (mantissa & 31) << 19 };
	int scale = kjvm_exponent(x) - (DIGIT_BITS - 1);
	/* Earlier digits of 2/pi only add whole turns. */
	int first = max((scale - 3) / DIGIT_BITS, 0);
	int i, j, fraction_bits;
	u64 sum = 0, head;

	for (i = product->count - 1; i > 0; i--) {
		for (j = 0; j < ARRAY_SIZE(pieces) && j < first + i; j++)
			sum += pieces[j] * two_over_pi[first + i - 1 - j];
		product->digits[i] = sum & DIGIT_MASK;
		sum >>= DIGIT_BITS;
	}
	product->power = scale - DIGIT_BITS * first;

	/* The binary point lies within the first three digits. */
	head = sum << 2 * DIGIT_BITS | (u64)product->digits[1] << DIGIT_BITS | product->digits[2];
	fraction_bits = 2 * DIGIT_BITS - product->power;
	product->negative = head >> (fraction_bits - 1) & 1;
	product->whole = (head >> fraction_bits) + product->negative;
	if (product->negative) {
		u32 borrow = 0;

		for (i = product->count - 1; i > 2; i--) {
			product->digits[i] = -(product->digits[i] + borrow) & DIGIT_MASK;
			borrow |= product->digits[i] != 0;
		}
		head = -(head + borrow);
	}
	head &= (1ULL << fraction_bits) - 1;
	for (i = 2; i >= 0; i--, head >>= DIGIT_BITS)
		product->digits[i] = head & DIGIT_MASK;
}

/* Multiplies the digits from @lead on by pi/2, and adds the terms from the smallest up. */
static void to_radians(const struct quadrants *angle, int lead, struct kjvm_wide *rest)
{
	double digits[MAX_DIGITS], terms[MAX_DIGITS] = {}, high = 0, low;
	int count = angle->count - lead, i, j;

	for (i = 0; i < count; i++) {
		digits[i] = (s32)angle->digits[lead + i] *
			    kjvm_scale(1, angle->power - DIGIT_BITS * (lead + i));
		for (j = 0; j <= min(i, GUARD_DIGITS); j++)
			terms[i] += half_pi_digits[j] * digits[i - j];
	}
	for (i = count - 1; i >= 0; i--)
		high += terms[i];
	low = terms[0] - high;
	for (i = 1; i < count; i++)
		low += terms[i];
	rest->high = angle->negative ? -high : high;
	rest->low = angle->negative ? -low : low;
}

static unsigned int reduce_by_digits(double x, struct kjvm_wide *rest)
{
	struct quadrants angle;
	int lead = 1;

	do {
		angle.count = lead + 1 + GUARD_DIGITS;
		multiply(x, &angle);
		for (lead = 0; lead < MAX_DIGITS - 1 - GUARD_DIGITS && lead < angle.count - 1;
		     lead++)
			if (angle.digits[lead])
				break;
	} while (lead + 1 + GUARD_DIGITS > angle.count);
	to_radians(&angle, lead, rest);
	return angle.whole;
}

unsigned int kjvm_reduce_angle(double x, struct kjvm_wide *rest)
{
	if (kjvm_high(x) < 0x4002d97c)
		return reduce_once(x, rest);
	if (kjvm_high(x) <= 0x413921fb)
		return reduce_by_parts(x, rest) % 4;
	return reduce_by_digits(x, rest) % 4;
}
