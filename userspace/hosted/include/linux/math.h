/* SPDX-License-Identifier: GPL-2.0 */
/* Division and rounding. */
#ifndef HOSTED_LINUX_MATH_H
#define HOSTED_LINUX_MATH_H

#include <linux/align.h>
#include <linux/types.h>

#define DIV_ROUND_UP(x, by)		(((x) + (by) - 1) / (by))
#define DIV_ROUND_UP_ULL(x, by)		DIV_ROUND_UP((u64)(x), by)
#define DIV_ROUND_CLOSEST(x, by)	(((x) + ((x) > 0 ? (by) / 2 : -((by) / 2))) / (by))
#define DIV_ROUND_CLOSEST_ULL(x, by)	(((u64)(x) + (by) / 2) / (by))
#define round_up(x, to)			ALIGN(x, to)
#define round_down(x, to)		ALIGN_DOWN(x, to)
#define roundup(x, to)			(DIV_ROUND_UP(x, to) * (to))
#define rounddown(x, to)		((x) - (x) % (to))
#define mult_frac(x, above, below) \
	((x) / (below) * (above) + (x) % (below) * (above) / (below))
#define abs(x)		({ typeof(x) _signed = (x); _signed < 0 ? -_signed : _signed; })
#define do_div(x, by)	({ u32 _by = (by), _rest = (x) % _by; (x) /= _by; _rest; })

static inline u64 div_u64(u64 x, u32 by) { return x / by; }
static inline s64 div_s64(s64 x, s32 by) { return x / by; }
static inline u64 div64_u64(u64 x, u64 by) { return x / by; }
static inline s64 div64_s64(s64 x, s64 by) { return x / by; }
static inline u64 div_u64_rem(u64 x, u32 by, u32 *rest) { *rest = x % by; return x / by; }
static inline s64 div_s64_rem(s64 x, s32 by, s32 *rest) { *rest = x % by; return x / by; }
static inline u64 div64_u64_rem(u64 x, u64 by, u64 *rest) { *rest = x % by; return x / by; }
static inline u64 mul_u32_u32(u32 a, u32 b) { return (u64)a * b; }

static inline u64 mul_u64_u64_shr(u64 a, u64 b, unsigned int shift)
{
	return (__uint128_t)a * b >> shift;
}

static inline u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 by)
{
	return (__uint128_t)a * b / by;
}

#endif
