// SPDX-License-Identifier: GPL-2.0
/* java.lang.StrictMath, and the methods of java.lang.Math that only call it. */
#include "natives/math/math.h"
#include "natives/natives.h"

/* X(Java's name, the function, whether StrictMath has bytecode for it) */
#define UNARY_FUNCTIONS(X) \
	X(acos, kjvm_acos, false) \
	X(asin, kjvm_asin, false) \
	X(atan, kjvm_atan, false) \
	X(ceil, kjvm_ceil, true) \
	X(cos, kjvm_cos, false) \
	X(cosh, kjvm_cosh, false) \
	X(exp, kjvm_exp, true) \
	X(expm1, kjvm_expm1, false) \
	X(floor, kjvm_floor, true) \
	X(log, kjvm_ln, false) \
	X(log10, kjvm_log10, false) \
	X(log1p, kjvm_log1p, false) \
	X(rint, kjvm_rint, true) \
	X(sin, kjvm_sin, false) \
	X(sinh, kjvm_sinh, false) \
	X(sqrt, kjvm_sqrt, false) \
	X(tan, kjvm_tan, false) \
	X(tanh, kjvm_tanh, false)

#define BINARY_FUNCTIONS(X) \
	X(IEEEremainder, kjvm_remainder, false) \
	X(atan2, kjvm_atan2, false) \
	X(pow, kjvm_pow, true)

#define DEFINE_UNARY(name, function, has_bytecode) \
static int call_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
{ \
	return kjvm_return_long(thread, kjvm_bits(function(kjvm_double(args[0].bits)))); \
}

#define DEFINE_BINARY(name, function, has_bytecode) \
static int call_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
{ \
	return kjvm_return_long(thread, kjvm_bits(function(kjvm_double(args[0].bits), \
							   kjvm_double(args[2].bits)))); \
}

UNARY_FUNCTIONS(DEFINE_UNARY)
BINARY_FUNCTIONS(DEFINE_BINARY)

#define ROW(name, descriptor, has_bytecode) \
	{ #name, descriptor, call_##name, \
	  KJVM_NATIVE_FPU | ((has_bytecode) ? KJVM_NATIVE_INTRINSIC : 0) },

#define STRICT_UNARY(name, function, has_bytecode) ROW(name, "(D)D", has_bytecode)
#define STRICT_BINARY(name, function, has_bytecode) ROW(name, "(DD)D", has_bytecode)

static const struct kjvm_native strict_methods[] = {
	UNARY_FUNCTIONS(STRICT_UNARY)
	BINARY_FUNCTIONS(STRICT_BINARY)
};

KJVM_NATIVES(StrictMath, "java/lang/StrictMath", strict_methods);

#define PLAIN_UNARY(name, function, has_bytecode) ROW(name, "(D)D", true)
#define PLAIN_BINARY(name, function, has_bytecode) ROW(name, "(DD)D", true)

static const struct kjvm_native plain_methods[] = {
	UNARY_FUNCTIONS(PLAIN_UNARY)
	BINARY_FUNCTIONS(PLAIN_BINARY)
};

KJVM_NATIVES(MathFunctions, "java/lang/Math", plain_methods);
