// SPDX-License-Identifier: GPL-2.0
/* java.lang.StrictMath, and the methods of java.lang.Math that only call it. */
#include "natives/math/math.h"
#include "natives/natives.h"

/* X(Java's name, the function) */
#define UNARY_FUNCTIONS(X) \
	X(acos, kjvm_acos) \
	X(asin, kjvm_asin) \
	X(atan, kjvm_atan) \
	X(ceil, kjvm_ceil) \
	X(cos, kjvm_cos) \
	X(cosh, kjvm_cosh) \
	X(exp, kjvm_exp) \
	X(expm1, kjvm_expm1) \
	X(floor, kjvm_floor) \
	X(log, kjvm_ln) \
	X(log10, kjvm_log10) \
	X(log1p, kjvm_log1p) \
	X(rint, kjvm_rint) \
	X(sin, kjvm_sin) \
	X(sinh, kjvm_sinh) \
	X(sqrt, kjvm_sqrt) \
	X(tan, kjvm_tan) \
	X(tanh, kjvm_tanh)

#define BINARY_FUNCTIONS(X) \
	X(IEEEremainder, kjvm_remainder) \
	X(atan2, kjvm_atan2) \
	X(pow, kjvm_pow)

#define DEFINE_UNARY(name, function) \
static int call_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
{ \
	return kjvm_return_long(thread, kjvm_bits(function(kjvm_double(args[0].bits)))); \
}

#define DEFINE_BINARY(name, function) \
static int call_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
{ \
	return kjvm_return_long(thread, kjvm_bits(function(kjvm_double(args[0].bits), \
							   kjvm_double(args[2].bits)))); \
}

UNARY_FUNCTIONS(DEFINE_UNARY)
BINARY_FUNCTIONS(DEFINE_BINARY)

/* Java 17 declares most of them native in StrictMath. Later releases have bytecode for all. */
#define ROW(name, descriptor) \
	{ #name, descriptor, call_##name, KJVM_NATIVE_FPU | KJVM_NATIVE_INTRINSIC },

#define UNARY_ROW(name, function) ROW(name, "(D)D")
#define BINARY_ROW(name, function) ROW(name, "(DD)D")

static const struct kjvm_native methods[] = {
	UNARY_FUNCTIONS(UNARY_ROW)
	BINARY_FUNCTIONS(BINARY_ROW)
};

KJVM_NATIVES(StrictMath, "java/lang/StrictMath", methods);
KJVM_NATIVES(MathFunctions, "java/lang/Math", methods);
