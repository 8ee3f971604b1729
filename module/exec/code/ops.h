/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The internal instruction set. Documentation/interpreter.md explains it.
 *
 * An instruction that writes slot a leaves the same value in the accumulator, a
 * register. Each operation has two opcodes: the even one loads slot b into the
 * accumulator and falls into the odd one, which the translator picks when the
 * value is there already. Clearing KJVM_ACC is thus always right.
 */
#ifndef KJVM_EXEC_CODE_OPS_H
#define KJVM_EXEC_CODE_OPS_H

#include "exec/code/fused.h"
#include "gc/heap.h"
#include "runtime/code.h"

#define KJVM_ACC 1

/*
 * a = b OP c, and NAME_K for a = b OP constant.
 * X(name, type of x and y, result, the operation with its operands swapped)
 */
#define KJVM_INTEGER_OPS(X) \
	X(IADD,  u32, x + y,			IADD) \
	X(ISUB,  u32, x - y,			IRSUB) \
	X(IRSUB, u32, y - x,			ISUB) \
	X(IMUL,  u32, x * y,			IMUL) \
	X(IAND,  u32, x & y,			IAND) \
	X(IOR,   u32, x | y,			IOR) \
	X(IXOR,  u32, x ^ y,			IXOR) \
	X(ISHL,  u32, x << (y & 31),		IRSHL) \
	X(IRSHL, u32, y << (x & 31),		ISHL) \
	X(ISHR,  u32, (u32)((s32)x >> (y & 31)), NONE) \
	X(IUSHR, u32, x >> (y & 31),		NONE) \
	X(LADD,  u64, x + y,			LADD) \
	X(LSUB,  u64, x - y,			LRSUB) \
	X(LRSUB, u64, y - x,			LSUB) \
	X(LMUL,  u64, x * y,			LMUL) \
	X(LAND,  u64, x & y,			LAND) \
	X(LOR,   u64, x | y,			LOR) \
	X(LXOR,  u64, x ^ y,			LXOR) \
	X(LSHL,  u64, x << (y & 63),		LRSHL) \
	X(LRSHL, u64, y << (x & 63),		LSHL) \
	X(LSHR,  u64, (s64)x >> (y & 63),	NONE) \
	X(LUSHR, u64, x >> (y & 63),		NONE) \
	X(LCMP,  s64, (x > y) - (x < y),	NONE) \
	X(FREM,  u32, kjvm_float_rem(x, y),	NONE) \
	X(DREM,  u64, kjvm_double_rem(x, y),	NONE)

/* The same, after a check of y for zero. The hardware would trap on MIN_VALUE / -1. */
#define KJVM_DIVISION_OPS(X) \
	X(IDIV, s32, (u32)(y == -1 ? -(u32)x : x / y),	NONE) \
	X(IREM, s32, (u32)(y == -1 ? 0 : x % y),	NONE) \
	X(LDIV, s64, y == -1 ? -(u64)x : x / y,		NONE) \
	X(LREM, s64, y == -1 ? 0 : x % y,		NONE)

/* The same, inside an FPU section. */
#define KJVM_FLOAT_OPS(X) \
	X(FADD,  u64, kjvm_float_op(add, x, y),	FADD) \
	X(FSUB,  u64, kjvm_float_op(sub, x, y),	FRSUB) \
	X(FRSUB, u64, kjvm_float_op(sub, y, x),	FSUB) \
	X(FMUL,  u64, kjvm_float_op(mul, x, y),	FMUL) \
	X(FDIV,  u64, kjvm_float_op(div, x, y),	FRDIV) \
	X(FRDIV, u64, kjvm_float_op(div, y, x),	FDIV) \
	X(DADD,  u64, kjvm_double_op(add, x, y),	DADD) \
	X(DSUB,  u64, kjvm_double_op(sub, x, y),	DRSUB) \
	X(DRSUB, u64, kjvm_double_op(sub, y, x),	DSUB) \
	X(DMUL,  u64, kjvm_double_op(mul, x, y),	DMUL) \
	X(DDIV,  u64, kjvm_double_op(div, x, y),	DRDIV) \
	X(DRDIV, u64, kjvm_double_op(div, y, x),	DDIV) \
	X(FCMPL, u64, kjvm_order_sign(kjvm_float_order(x, y), -1),	NONE) \
	X(FCMPG, u64, kjvm_order_sign(kjvm_float_order(x, y), 1),	NONE) \
	X(DCMPL, u64, kjvm_order_sign(kjvm_double_order(x, y), -1),	NONE) \
	X(DCMPG, u64, kjvm_order_sign(kjvm_double_order(x, y), 1),	NONE)

/* a = OP b. X(name, result from the bits x) */
#define KJVM_UNARY_OPS(X) \
	X(MOVE,	x) \
	X(INEG,	-(u32)x) \
	X(LNEG,	-x) \
	X(FNEG,	x ^ BIT_ULL(31)) \
	X(DNEG,	x ^ BIT_ULL(63)) \
	X(I2L,	(s32)x) \
	X(I2B,	(s8)x) \
	X(I2C,	(u16)x) \
	X(I2S,	(s16)x)

#define KJVM_FLOAT_UNARY_OPS(X) \
	X(I2F,	kjvm_long_to_float((s32)x)) \
	X(I2D,	kjvm_long_to_double((s32)x)) \
	X(L2F,	kjvm_long_to_float(x)) \
	X(L2D,	kjvm_long_to_double(x)) \
	X(F2D,	kjvm_float_to_double(x)) \
	X(D2F,	kjvm_double_to_float(x)) \
	X(F2I,	kjvm_double_to_int(kjvm_float_to_double(x))) \
	X(F2L,	kjvm_double_to_long(kjvm_float_to_double(x))) \
	X(D2I,	kjvm_double_to_int(x)) \
	X(D2L,	kjvm_double_to_long(x))

/* Jump if b OP c, and NAME_K if b OP immediate; in the order of the JVM's own branches. */
#define KJVM_BRANCH_OPS(X) \
	X(IF_EQ, s32, ==) X(IF_NE, s32, !=) X(IF_LT, s32, <) \
	X(IF_GE, s32, >=) X(IF_GT, s32, >) X(IF_LE, s32, <=) \
	X(IF_LONG_EQ, s64, ==) X(IF_LONG_NE, s64, !=) X(IF_LONG_LT, s64, <) \
	X(IF_LONG_GE, s64, >=) X(IF_LONG_GT, s64, >) X(IF_LONG_LE, s64, <=)

/*
 * The ways to read a value: X(name, type in memory). Each gives
 *   GET_name         a = b.field at offset
 *   GET_STATIC_name  a = *address
 *   LOAD_name        a = b[c]; LOAD_name_K a = b[immediate]; LOAD_name_SWAPPED a = c[b]
 *   GETTER_name      a call of a getter; CACHED_GETTER_name, for one class of receiver
 */
#define KJVM_READS(X) X(S8, s8) X(U16, u16) X(S16, s16) X(32, u32) X(64, u64)

/*
 * The ways to write a primitive. Each gives
 *   PUT_name         a.field at offset = b
 *   PUT_STATIC_name  *address = b
 *   STORE_name       a[c] = b
 */
#define KJVM_WRITES(X) X(8, u8) X(16, u16) X(32, u32) X(64, u64)

/* The values whose setters need no frame. Each gives SETTER_name and CACHED_SETTER_name. */
#define KJVM_SETTERS(X) X(BOOLEAN) X(32) X(64) X(REF) X(REF_REGIONS)

/*
 * Calls of AtomicInteger and AtomicLong that need no frame.
 * X(name, class, method, descriptor, the kernel's type, result from the cell and arguments y and z)
 */
#define KJVM_ATOMIC_CALLS_OF(X, name, class, T, atomic) \
	X(name##_INCREMENT, class, "incrementAndGet", "()" T, atomic, \
	  atomic##_add_return(1, cell)) \
	X(name##_DECREMENT, class, "decrementAndGet", "()" T, atomic, \
	  atomic##_add_return(-1, cell)) \
	X(name##_ADD, class, "addAndGet", "(" T ")" T, atomic, atomic##_add_return(y, cell)) \
	X(name##_FETCH_INCREMENT, class, "getAndIncrement", "()" T, atomic, \
	  atomic##_fetch_add(1, cell)) \
	X(name##_FETCH_ADD, class, "getAndAdd", "(" T ")" T, atomic, atomic##_fetch_add(y, cell)) \
	X(name##_COMPARE_AND_SET, class, "compareAndSet", "(" T T ")Z", atomic, \
	  kjvm_as_volatile_read(atomic##_cmpxchg(cell, y, z)) == y)
#define KJVM_ATOMIC_CALLS(X) \
	KJVM_ATOMIC_CALLS_OF(X, ATOMIC_INT, "AtomicInteger", "I", atomic) \
	KJVM_ATOMIC_CALLS_OF(X, ATOMIC_LONG, "AtomicLong", "J", atomic64)

/*
 * Calls of small static methods of the library that need no frame.
 * X(name, class, method, descriptor, result from the first slots x, y and z)
 */
#define KJVM_PURE_CALLS(X) \
	X(IMIN, "Math", "min", "(II)I", min_t(s32, x, y)) \
	X(IMAX, "Math", "max", "(II)I", max_t(s32, x, y)) \
	X(LMIN, "Math", "min", "(JJ)J", min_t(s64, x, z)) \
	X(LMAX, "Math", "max", "(JJ)J", max_t(s64, x, z)) \
	X(IABS, "Math", "abs", "(I)I", (s32)x < 0 ? -x : x) \
	X(LABS, "Math", "abs", "(J)J", (s64)x < 0 ? -x : x) \
	X(FABS, "Math", "abs", "(F)F", x & ~BIT_ULL(31)) \
	X(DABS, "Math", "abs", "(D)D", x & ~BIT_ULL(63)) \
	X(MULTIPLY_HIGH, "Math", "multiplyHigh", "(JJ)J", (__int128)(s64)x * (s64)z >> 64) \
	X(ICOMPARE, "Integer", "compare", "(II)I", ((s32)x > (s32)y) - ((s32)x < (s32)y)) \
	X(LCOMPARE, "Long", "compare", "(JJ)I", ((s64)x > (s64)z) - ((s64)x < (s64)z)) \
	X(IROL, "Integer", "rotateLeft", "(II)I", rol32(x, y & 31)) \
	X(IROR, "Integer", "rotateRight", "(II)I", ror32(x, y & 31)) \
	X(LROL, "Long", "rotateLeft", "(JI)J", rol64(x, z & 63)) \
	X(LROR, "Long", "rotateRight", "(JI)J", ror64(x, z & 63)) \
	X(ICLZ, "Integer", "numberOfLeadingZeros", "(I)I", 32 - fls(x)) \
	X(LCLZ, "Long", "numberOfLeadingZeros", "(J)I", 64 - fls64(x)) \
	X(ICTZ, "Integer", "numberOfTrailingZeros", "(I)I", __ffs64(x | BIT_ULL(32))) \
	X(LCTZ, "Long", "numberOfTrailingZeros", "(J)I", x ? __ffs64(x) : 64) \
	X(IBITS, "Integer", "bitCount", "(I)I", hweight32(x)) \
	X(LBITS, "Long", "bitCount", "(J)I", hweight64(x)) \
	X(FLOAT_BITS, "Float", "floatToRawIntBits", "(F)I", x) \
	X(BITS_FLOAT, "Float", "intBitsToFloat", "(I)F", x) \
	X(DOUBLE_BITS, "Double", "doubleToRawLongBits", "(D)J", x) \
	X(BITS_DOUBLE, "Double", "longBitsToDouble", "(J)D", x)

/*
 * Every operation. Whoever expands this defines KJVM_OP(), for one that reads
 * slot b, and KJVM_BARE_OP(), for one that does not.
 *
 * A call has two units. The first has a for the result, b for the first
 * argument and c for where the new frame starts. The second has three more
 * arguments, and an ARGUMENTS follows for each further four.
 */
#define KJVM_ALL_OPS \
	KJVM_BARE_OP(NONE)		/* never executed */ \
	KJVM_BARE_OP(CONST)		/* a = constant */ \
	KJVM_INTEGER_OPS(KJVM_OP_AND_K) \
	KJVM_DIVISION_OPS(KJVM_OP_AND_K) \
	KJVM_FLOAT_OPS(KJVM_OP_AND_K) \
	KJVM_UNARY_OPS(KJVM_JUST_OP) \
	KJVM_FLOAT_UNARY_OPS(KJVM_JUST_OP) \
	KJVM_BRANCH_OPS(KJVM_OP_AND_K) \
	KJVM_OP(IF_FLOAT)		/* jump if the order of b and c is in the set a */ \
	KJVM_OP(IF_DOUBLE) \
	KJVM_OP(LOOP)			/* b += immediate; jump if b < c */ \
	KJVM_OP(LOOP_K)			/* b += (s16)c; jump if b < immediate */ \
	KJVM_OP(LOOP_LENGTH)		/* b += immediate; jump if b < c.length */ \
	KJVM_BARE_OP(GOTO) \
	KJVM_OP(TABLE_SWITCH)		/* c jumps follow, for the keys from immediate up */ \
	KJVM_OP(LOOKUP_SWITCH)		/* c pairs of key and jump follow */ \
	KJVM_READS(KJVM_READ_OPS) \
	KJVM_WRITES(KJVM_WRITE_OPS) \
	KJVM_OP(PUT_REF) \
	KJVM_OP(PUT_STATIC_REF) \
	KJVM_OP(STORE_REF) \
	KJVM_OP(PUT_REF_REGIONS)	/* the same three, for KJVM_BARRIER_REGIONS */ \
	KJVM_OP(PUT_STATIC_REF_REGIONS) \
	KJVM_OP(STORE_REF_REGIONS) \
	KJVM_OP(GET_VOLATILE)		/* these four have the field's type in c */ \
	KJVM_OP(PUT_VOLATILE) \
	KJVM_BARE_OP(GET_STATIC_VOLATILE) \
	KJVM_OP(PUT_STATIC_VOLATILE) \
	KJVM_OP(LENGTH) \
	KJVM_BARE_OP(NEW) \
	KJVM_OP(NEW_ARRAY) \
	KJVM_OP(CAST)			/* a = (class)b */ \
	KJVM_OP(INSTANCE_OF) \
	KJVM_OP(LOCK) \
	KJVM_OP(UNLOCK) \
	KJVM_BARE_OP(LEAVE)		/* before a return: releases the frame's a locks */ \
	KJVM_OP(RETURN) \
	KJVM_OP(RETURN_BOOLEAN) \
	KJVM_BARE_OP(RETURN_CONST) \
	KJVM_OP(CALL_STATIC) \
	KJVM_OP(CALL_EXACT)		/* the same, after a null check */ \
	KJVM_OP(CALL_CACHED)		/* the same, while the receiver's class is cached_class */ \
	KJVM_OP(NATIVE_STATIC)		/* the same three, for a method that is in C */ \
	KJVM_OP(NATIVE_EXACT) \
	KJVM_OP(NATIVE_CACHED) \
	KJVM_OP(CALL_CHECKED)		/* CALL_EXACT, for a receiver with interface_id */ \
	KJVM_OP(CALL_VIRTUAL) \
	KJVM_OP(CALL_INTERFACE) \
	KJVM_OP(CALL_LINKER)		/* invokeBasic() and linkTo*() */ \
	KJVM_BARE_OP(ARGUMENTS)		/* c slots in more_args; does nothing itself */ \
	KJVM_OP(EMPTY_CALL)		/* from here, calls that need no frame */ \
	KJVM_OP(OBJECT_INIT) \
	KJVM_OP(GET_CLASS) \
	KJVM_OP(REQUIRE_NON_NULL) \
	KJVM_OP(CHECK_INDEX) \
	KJVM_OP(STRING_LENGTH) \
	KJVM_OP(CHAR_AT) \
	KJVM_OP(CACHED_STRING_LENGTH)	/* the same two, through CharSequence */ \
	KJVM_OP(CACHED_CHAR_AT) \
	KJVM_OP(APPEND_CHAR)		/* these two have a builder's offsets in more_args */ \
	KJVM_OP(APPEND_STRING) \
	KJVM_OP(SQRT) \
	KJVM_OP(SPREAD_HASH)		/* these two are on every path of ConcurrentHashMap */ \
	KJVM_OP(BIN_AT) \
	KJVM_BARE_OP(CURRENT_THREAD) \
	KJVM_SETTERS(KJVM_SETTER_OPS) \
	KJVM_ATOMIC_CALLS(KJVM_JUST_OP) \
	KJVM_PURE_CALLS(KJVM_JUST_OP) \
	KJVM_BARE_OP(NATIVE)		/* the entry of every native method */ \
	KJVM_BARE_OP(POLL) \
	KJVM_BARE_OP(SITE)		/* not resolved yet; the bytecode says what it is */ \
	KJVM_BARE_OP(CALL_SITE)		/* the same for a call */ \
	KJVM_BARE_OP(SLOW)		/* an enum kjvm_slow_op is in c */ \
	KJVM_FUSED_OPS(KJVM_FUSED_OP)

#define KJVM_JUST_OP(name, ...)		KJVM_OP(name)
#define KJVM_OP_AND_K(name, ...)	KJVM_OP(name) KJVM_OP(name##_K)
#define KJVM_FUSED_OP(first, link, second) KJVM_OP(first##_##link##_##second)
#define KJVM_SETTER_OPS(name)		KJVM_OP(SETTER_##name) KJVM_OP(CACHED_SETTER_##name)
#define KJVM_READ_OPS(name, type) \
	KJVM_OP(GET_##name) KJVM_BARE_OP(GET_STATIC_##name) KJVM_OP(LOAD_##name) \
	KJVM_OP(LOAD_##name##_K) KJVM_OP(LOAD_##name##_SWAPPED) KJVM_OP(GETTER_##name) \
	KJVM_OP(CACHED_GETTER_##name)
#define KJVM_WRITE_OPS(name, type) \
	KJVM_OP(PUT_##name) KJVM_OP(PUT_STATIC_##name) KJVM_OP(STORE_##name)

enum kjvm_op {
#define KJVM_OP(name) OP_##name, OP_##name##_ACC,
#define KJVM_BARE_OP KJVM_OP
	KJVM_ALL_OPS
#undef KJVM_BARE_OP
#undef KJVM_OP
	KJVM_NR_OPS
};

#define KJVM_FIRST_FUSED_OP (OP_SLOW_ACC + 1)

/* From an operation to its NAME_K. */
#define KJVM_WITH_CONSTANT (OP_IADD_K - OP_IADD)

/* What is too rare or too large for the dispatch loop. */
enum kjvm_slow_op {
	SLOW_PREPARE,		/* the entry of a method that has never been called */
	SLOW_TASK,
	SLOW_RESERVE,		/* the first instruction of a large frame */
	SLOW_THROW,		/* b */
	SLOW_MULTI_ARRAY,	/* a = a new array, whose lengths start at b */
	SLOW_CONCAT,		/* a = a new string, whose parts start at b */
};

#define KJVM_CALL_UNITS 2

enum { KJVM_BUILDER_VALUE, KJVM_BUILDER_CODER, KJVM_BUILDER_COUNT };

/* The member of a family of reads, such as OP_GET_S8's, that suits @type. */
static inline enum kjvm_op kjvm_read_op(enum kjvm_op first, enum kjvm_type type)
{
	static const u8 members[KJVM_NR_TYPES] = {
		[KJVM_T_CHAR] = 1, [KJVM_T_SHORT] = 2, [KJVM_T_INT] = 3, [KJVM_T_FLOAT] = 3,
		[KJVM_T_REF] = 3, [KJVM_T_LONG] = 4, [KJVM_T_DOUBLE] = 4,
	};

	return first + members[type] * (OP_GET_U16 - OP_GET_S8);
}

/* The same for writes of primitives, from OP_PUT_8 and its kin. */
static inline enum kjvm_op kjvm_write_op(enum kjvm_op first, enum kjvm_type type)
{
	return first + __builtin_ctz(kjvm_type_size(type)) * (OP_PUT_16 - OP_PUT_8);
}

/* OP_PUT_REF, OP_PUT_STATIC_REF or OP_STORE_REF, with the barrier that @heap needs. */
static inline enum kjvm_op kjvm_ref_store_op(enum kjvm_op op, const struct kjvm_heap *heap)
{
	return heap->barrier == KJVM_BARRIER_REGIONS ? op + (OP_PUT_REF_REGIONS - OP_PUT_REF) : op;
}

/* A case of a LOOKUP_SWITCH. */
struct kjvm_case {
	s32 key;
	s32 jump;
};

#endif
