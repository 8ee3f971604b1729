// SPDX-License-Identifier: GPL-2.0
/* Boxing, unboxing and widening. Floats are made with integer arithmetic alone. */
#include <linux/bitops.h>

#include "runtime/objects/access.h"
#include "runtime/objects/box.h"
#include "runtime/objects/instances.h"

#define FLOAT_FRACTION_BITS	23
#define FLOAT_BIAS		127
#define FLOAT_MAX_EXPONENT	0xff
#define DOUBLE_FRACTION_BITS	52
#define DOUBLE_BIAS		1023
#define DOUBLE_MAX_EXPONENT	0x7ffULL

#define TO_DOUBLE	BIT(KJVM_T_DOUBLE)
#define TO_FLOAT	(BIT(KJVM_T_FLOAT) | TO_DOUBLE)
#define TO_LONG		(BIT(KJVM_T_LONG) | TO_FLOAT)
#define TO_INT		(BIT(KJVM_T_INT) | TO_LONG)
#define TO_SHORT	(BIT(KJVM_T_SHORT) | TO_INT)

#define BOX(name, targets) \
	{ KJVM_##name, offsetof(struct kjvm_known_offsets, name##_value), targets }

static const struct {
	enum kjvm_known_class class;
	u16 value_field;	/* where in struct kjvm_known_offsets */
	u16 widens_to;		/* a bit for each type, its own included */
} boxes[KJVM_NR_TYPES] = {
	[KJVM_T_BOOLEAN] = BOX(Boolean, BIT(KJVM_T_BOOLEAN)),
	[KJVM_T_CHAR] = BOX(Character, BIT(KJVM_T_CHAR) | TO_INT),
	[KJVM_T_FLOAT] = BOX(Float, TO_FLOAT),
	[KJVM_T_DOUBLE] = BOX(Double, TO_DOUBLE),
	[KJVM_T_BYTE] = BOX(Byte, BIT(KJVM_T_BYTE) | TO_SHORT),
	[KJVM_T_SHORT] = BOX(Short, TO_SHORT),
	[KJVM_T_INT] = BOX(Integer, TO_INT),
	[KJVM_T_LONG] = BOX(Long, TO_LONG),
};

union kjvm_slot kjvm_load_value(enum kjvm_type type, const void *address)
{
	union kjvm_slot value = {};

	switch (type) {
	case KJVM_T_BOOLEAN:
		value.i = !!READ_ONCE(*(const u8 *)address);
		break;
	case KJVM_T_BYTE:
		value.i = READ_ONCE(*(const s8 *)address);
		break;
	case KJVM_T_CHAR:
		value.i = READ_ONCE(*(const u16 *)address);
		break;
	case KJVM_T_SHORT:
		value.i = READ_ONCE(*(const s16 *)address);
		break;
	case KJVM_T_LONG:
	case KJVM_T_DOUBLE:
		value.j = READ_ONCE(*(const s64 *)address);
		break;
	default:
		value.i = READ_ONCE(*(const s32 *)address);
	}
	return value;
}

void kjvm_store_value(enum kjvm_type type, void *address, union kjvm_slot value)
{
	switch (kjvm_type_size(type)) {
	case 1:
		WRITE_ONCE(*(u8 *)address, type == KJVM_T_BOOLEAN ? value.u & 1 : value.u);
		break;
	case 2:
		WRITE_ONCE(*(u16 *)address, value.u);
		break;
	case 4:
		WRITE_ONCE(*(u32 *)address, value.u);
		break;
	default:
		WRITE_ONCE(*(u64 *)address, value.bits);
	}
}

static void *value_in(struct kjvm_thread *thread, jref box, enum kjvm_type type)
{
	const u16 *offset = (void *)&thread->vm->offsets + boxes[type].value_field;

	return kjvm_at(thread, box, *offset);
}

jref kjvm_box(struct kjvm_thread *thread, enum kjvm_type type, union kjvm_slot value)
{
	jref box = kjvm_new_known(thread, boxes[type].class);

	if (box) {
		kjvm_store_value(type, value_in(thread, box, type), value);
		/*
		 * The field is final, so a thread that gets the box through a data race must see
		 * its value. The barrier orders the value before any later store that publishes the
		 * box; readers are ordered by their dependency on the reference.
		 */
		smp_wmb();
	}
	return box;
}

enum kjvm_type kjvm_unbox(struct kjvm_thread *thread, jref box, union kjvm_slot *value)
{
	const struct kjvm_class *class;

	if (!box)
		return KJVM_T_NONE;
	class = kjvm_class(thread, box);
	for (enum kjvm_type type = KJVM_T_LONG; type >= KJVM_T_BOOLEAN; type--) {
		if (class == READ_ONCE(thread->vm->known[boxes[type].class])) {
			*value = kjvm_load_value(type, value_in(thread, box, type));
			return type;
		}
	}
	return KJVM_T_NONE;
}

/* The exponent and fraction nearest to @magnitude, ties to even. */
static u64 round_to_format(u64 magnitude, u32 fraction_bits, u32 bias)
{
	u32 top;
	u64 significand, lost;

	if (!magnitude)
		return 0;
	top = fls64(magnitude) - 1;
	magnitude <<= 63 - top;
	significand = magnitude >> (63 - fraction_bits);
	lost = magnitude << (fraction_bits + 1);
	if (lost > BIT_ULL(63) || (lost == BIT_ULL(63) && (significand & 1)))
		significand++;
	/* The leading bit, and any carry out of the fraction, add to the exponent. */
	return ((u64)(top + bias - 1) << fraction_bits) + significand;
}

static u64 float_to_double(u32 bits)
{
	const u32 shift = DOUBLE_FRACTION_BITS - FLOAT_FRACTION_BITS;
	u64 exponent = bits >> FLOAT_FRACTION_BITS & FLOAT_MAX_EXPONENT;
	u64 fraction = bits & (BIT(FLOAT_FRACTION_BITS) - 1);
	u64 sign = (u64)(bits >> 31) << 63;

	if (!exponent)
		return sign | round_to_format(fraction, DOUBLE_FRACTION_BITS,
					      DOUBLE_BIAS - (FLOAT_BIAS - 1) - FLOAT_FRACTION_BITS);
	if (exponent == FLOAT_MAX_EXPONENT) {
		exponent = DOUBLE_MAX_EXPONENT;
		/* As in hardware, a NaN comes out quiet. */
		if (fraction)
			fraction |= BIT(FLOAT_FRACTION_BITS - 1);
	} else {
		exponent += DOUBLE_BIAS - FLOAT_BIAS;
	}
	return sign | exponent << DOUBLE_FRACTION_BITS | fraction << shift;
}

static u64 integer_as(enum kjvm_type type, s64 integer)
{
	u64 negative = integer < 0;
	u64 magnitude = negative ? -(u64)integer : integer;

	if (type == KJVM_T_FLOAT)
		return negative << 31 | round_to_format(magnitude, FLOAT_FRACTION_BITS, FLOAT_BIAS);
	if (type == KJVM_T_DOUBLE)
		return negative << 63 |
		       round_to_format(magnitude, DOUBLE_FRACTION_BITS, DOUBLE_BIAS);
	return type == KJVM_T_LONG ? integer : (u32)integer;
}

bool kjvm_widen(enum kjvm_type from, enum kjvm_type to, union kjvm_slot *value)
{
	if (!(boxes[from].widens_to & BIT(to)))
		return false;
	if (from == to)
		return true;
	if (from == KJVM_T_FLOAT)
		value->bits = float_to_double(value->u);
	else
		value->bits = integer_as(to, from == KJVM_T_LONG ? value->j : value->i);
	return true;
}
