// SPDX-License-Identifier: GPL-2.0
/* Float and Double. A slot holds a float as its bits, so nothing is converted. */
#include "natives/natives.h"

static int same_32_bits(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, args[0].i);
}

static int same_64_bits(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, args[0].j);
}

static const struct kjvm_native float_methods[] = {
	{ "floatToRawIntBits", "(F)I", same_32_bits, KJVM_NATIVE_LEAF },
	{ "intBitsToFloat", "(I)F", same_32_bits, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(FloatBits, "java/lang/Float", float_methods);

static const struct kjvm_native double_methods[] = {
	{ "doubleToRawLongBits", "(D)J", same_64_bits, KJVM_NATIVE_LEAF },
	{ "longBitsToDouble", "(J)D", same_64_bits, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(DoubleBits, "java/lang/Double", double_methods);
