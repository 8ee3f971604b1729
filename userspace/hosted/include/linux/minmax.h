/* SPDX-License-Identifier: GPL-2.0 */
/* Smaller, larger and in between; each argument is evaluated once. */
#ifndef HOSTED_LINUX_MINMAX_H
#define HOSTED_LINUX_MINMAX_H

#include <linux/types.h>

#define HOSTED_PICK_AS(x, y, a, op, b) \
	({ __auto_type x = (a); __auto_type y = (b); x op y ? x : y; })
#define HOSTED_PICK_NUMBERED(n, a, op, b) \
	HOSTED_PICK_AS(__PASTE(left, n), __PASTE(right, n), a, op, b)

/* Constants give a constant, as an array's size needs. */
#define HOSTED_IS_CONSTANT(x)	__same_type(1 ? (void *)((long)(x) * 0) : (int *)0, int *)
#define HOSTED_PICK(a, op, b)							\
	__builtin_choose_expr(HOSTED_IS_CONSTANT((long)(a) | (long)(b)),	\
			      ((a)op(b)) ? (a) : (b),				\
			      HOSTED_PICK_NUMBERED(__COUNTER__, (a) + 0, op, (b) + 0))

#define min(a, b)			HOSTED_PICK(a, <, b)
#define max(a, b)			HOSTED_PICK(a, >, b)
#define min3(a, b, c)			min(min(a, b), c)
#define max3(a, b, c)			max(max(a, b), c)
#define min_t(type, a, b)		((type)min((type)(a), (type)(b)))
#define max_t(type, a, b)		((type)max((type)(a), (type)(b)))
#define clamp(x, low, high)		min(max(x, low), high)
#define clamp_t(type, x, low, high)	min_t(type, max_t(type, x, low), high)
#define clamp_val(x, low, high)		clamp_t(typeof(x), x, low, high)
#define min_not_zero(a, b) \
	({ typeof(a) _a = (a); typeof(b) _b = (b); !_a ? _b : !_b ? _a : min(_a, _b); })
#define swap(a, b)	do { typeof(a) _held = (a); (a) = (b); (b) = _held; } while (0)

#endif
