// SPDX-License-Identifier: GPL-2.0
/* Each float routine of compiled code gives what C gives for its expression. */

#include "kselftest_harness.h"

#include <linux/kernel.h>

#include "exec/bpf/floats.h"

struct routine {
	u64 (*run)(u64 a, u64 b, u64 c, u64 d);
};

#define DEFINE_CHECK(type, bits_type)								\
static type apply_##type(u8 op, type x, type y)						\
{												\
	return op == KJVM_FLOAT_ADD ? x + y : op == KJVM_FLOAT_SUB ? x - y :			\
	       op == KJVM_FLOAT_MUL ? x * y : x / y;						\
}												\
												\
static bool agrees_##type(enum kjvm_float_shape shape, const u8 *ops, const double *operands)	\
{												\
	const struct routine routine = { kjvm_float_routine(sizeof(type) == 8, shape, ops) };	\
	union { u64 word; bits_type bits; type value; } in[4], want, got;			\
												\
	for (int i = 0; i < 4; i++) {								\
		in[i].word = U64_MAX;								\
		in[i].value = operands[i];							\
	}											\
	want.value = apply_##type(ops[0], in[0].value, in[1].value);				\
	if (shape == KJVM_SHAPE_LEFT || shape == KJVM_SHAPE_CHAIN)				\
		want.value = apply_##type(ops[1], want.value, in[2].value);			\
	if (shape == KJVM_SHAPE_RIGHT)								\
		want.value = apply_##type(ops[1], in[2].value, want.value);			\
	if (shape == KJVM_SHAPE_PAIR)								\
		in[3].value = apply_##type(ops[1], in[2].value, in[3].value);			\
	if (shape == KJVM_SHAPE_PAIR || shape == KJVM_SHAPE_CHAIN)				\
		want.value = apply_##type(ops[2], want.value, in[3].value);			\
	for (int i = 0; i < 4; i++)								\
		in[i].value = operands[i];							\
	got.word = routine.run(in[0].word, in[1].word, in[2].word, in[3].word);			\
	return __builtin_isnan(want.value) ? __builtin_isnan(got.value) : got.word == want.bits;\
}

DEFINE_CHECK(float, u32)
DEFINE_CHECK(double, u64)

TEST(every_routine_computes_its_expression)
{
	static const double operands[][4] = {
		{ 0.1, 3.7, -11.3, 0.007 }, { -0.0, 0.0, -0.0, 1 }, { 1e38, 1e38, 1e-40, 1e308 },
	};

	for (enum kjvm_float_shape shape = 0; shape <= KJVM_SHAPE_CHAIN; shape++) {
		for (u32 choice = 0; choice < 64; choice++) {
			const u8 ops[] = { choice & 3, choice >> 2 & 3, choice >> 4 };

			for (size_t i = 0; i < ARRAY_SIZE(operands); i++) {
				ASSERT_TRUE(agrees_float(shape, ops, operands[i]));
				ASSERT_TRUE(agrees_double(shape, ops, operands[i]));
			}
		}
	}
}

TEST_HARNESS_MAIN
