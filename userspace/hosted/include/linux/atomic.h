/* SPDX-License-Identifier: GPL-2.0 */
/* Atomic operations. On x86-64 each locked one is a full barrier. */
#ifndef HOSTED_LINUX_ATOMIC_H
#define HOSTED_LINUX_ATOMIC_H

#include <asm/barrier.h>
#include <linux/types.h>

#define xchg(p, value)		__atomic_exchange_n(p, value, __ATOMIC_SEQ_CST)
#define try_cmpxchg(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define cmpxchg(p, old, new) \
	({ typeof(((void)0, *(p))) _seen = (old); try_cmpxchg(p, &_seen, new); _seen; })

#define xchg_relaxed		xchg
#define xchg_acquire		xchg
#define xchg_release		xchg
#define cmpxchg64		cmpxchg
#define cmpxchg_relaxed		cmpxchg
#define cmpxchg_acquire		cmpxchg
#define cmpxchg_release		cmpxchg
#define try_cmpxchg64		try_cmpxchg
#define try_cmpxchg_relaxed	try_cmpxchg
#define try_cmpxchg_acquire	try_cmpxchg
#define try_cmpxchg_release	try_cmpxchg

#define HOSTED_ATOMIC_OP(a, atom, type, op)						\
static inline type a##_fetch_##op(type n, atom *v)					\
{ return __atomic_fetch_##op(&v->counter, n, __ATOMIC_SEQ_CST); }			\
static inline void a##_##op(type n, atom *v) { a##_fetch_##op(n, v); }

#define HOSTED_ATOMIC_OPS(a, atom, type)						\
HOSTED_ATOMIC_OP(a, atom, type, add)							\
HOSTED_ATOMIC_OP(a, atom, type, sub)							\
HOSTED_ATOMIC_OP(a, atom, type, and)							\
HOSTED_ATOMIC_OP(a, atom, type, or)							\
HOSTED_ATOMIC_OP(a, atom, type, xor)							\
static inline type a##_read(const atom *v) { return READ_ONCE(v->counter); }		\
static inline type a##_read_acquire(const atom *v) { return smp_load_acquire(&v->counter); } \
static inline void a##_set(atom *v, type n) { WRITE_ONCE(v->counter, n); }		\
static inline void a##_set_release(atom *v, type n) { smp_store_release(&v->counter, n); } \
static inline void a##_andnot(type n, atom *v) { a##_and(~n, v); }			\
static inline type a##_fetch_andnot(type n, atom *v) { return a##_fetch_and(~n, v); }	\
static inline void a##_inc(atom *v) { a##_add(1, v); }					\
static inline void a##_dec(atom *v) { a##_sub(1, v); }					\
static inline type a##_fetch_inc(atom *v) { return a##_fetch_add(1, v); }		\
static inline type a##_fetch_dec(atom *v) { return a##_fetch_sub(1, v); }		\
static inline type a##_add_return(type n, atom *v) { return a##_fetch_add(n, v) + n; }	\
static inline type a##_sub_return(type n, atom *v) { return a##_fetch_sub(n, v) - n; }	\
static inline type a##_inc_return(atom *v) { return a##_add_return(1, v); }		\
static inline type a##_dec_return(atom *v) { return a##_sub_return(1, v); }		\
static inline bool a##_dec_and_test(atom *v) { return !a##_dec_return(v); }		\
static inline bool a##_sub_and_test(type n, atom *v) { return !a##_sub_return(n, v); }	\
static inline type a##_xchg(atom *v, type n) { return xchg(&v->counter, n); }		\
static inline type a##_cmpxchg(atom *v, type old, type new)				\
{ return cmpxchg(&v->counter, old, new); }						\
static inline bool a##_try_cmpxchg(atom *v, type *old, type new)			\
{ return try_cmpxchg(&v->counter, old, new); }						\
static inline bool a##_add_unless(atom *v, type n, type unless)				\
{											\
	type old = a##_read(v);								\
											\
	while (old != unless && !a##_try_cmpxchg(v, &old, old + n))			\
		;									\
	return old != unless;								\
}											\
static inline bool a##_inc_not_zero(atom *v) { return a##_add_unless(v, 1, 0); }

HOSTED_ATOMIC_OPS(atomic, atomic_t, int)
HOSTED_ATOMIC_OPS(atomic64, atomic64_t, s64)
HOSTED_ATOMIC_OPS(atomic_long, atomic_long_t, long)

#define atomic_try_cmpxchg_acquire	atomic_try_cmpxchg
#define atomic_try_cmpxchg_release	atomic_try_cmpxchg
#define atomic_try_cmpxchg_relaxed	atomic_try_cmpxchg
#define atomic_cmpxchg_acquire		atomic_cmpxchg
#define atomic_cmpxchg_release		atomic_cmpxchg

#endif
