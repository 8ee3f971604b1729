/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Families of operations that differ only in a type or an expression. From each row here,
 * exec/code/ops.h makes one or more rows of its table, and the interpreter makes their
 * handlers. The columns in capitals, such as INT, are values of enum kjvm_operand_kind.
 */
#ifndef KJVM_EXEC_CODE_FAMILIES_H
#define KJVM_EXEC_CODE_FAMILIES_H

/*
 * Each row makes NAME, which is "a = b OP c", and NAME_K, which is "a = b OP constant".
 * An R in a name means reversed: IRSUB is "a = c - b".
 *
 * X(name, the operation that gives the same result with b and c swapped, kinds of the result,
 *   of b and of c, C type of x and y, the result where b holds x and c holds y)
 */
#define KJVM_INTEGER_OPS(X) \
	X(IADD,  IADD,  INT,    INT,    INT,    u32, x + y) \
	X(IRSUB, ISUB,  INT,    INT,    INT,    u32, y - x) \
	X(IMUL,  IMUL,  INT,    INT,    INT,    u32, x * y) \
	X(IAND,  IAND,  INT,    INT,    INT,    u32, x & y) \
	X(IOR,   IOR,   INT,    INT,    INT,    u32, x | y) \
	X(IXOR,  IXOR,  INT,    INT,    INT,    u32, x ^ y) \
	X(ISHL,  IRSHL, INT,    INT,    INT,    u32, x << (y & 31)) \
	X(IRSHL, ISHL,  INT,    INT,    INT,    u32, y << (x & 31)) \
	X(ISHR,  NONE,  INT,    INT,    INT,    u32, (u32)((s32)x >> (y & 31))) \
	X(IUSHR, NONE,  INT,    INT,    INT,    u32, x >> (y & 31)) \
	X(LADD,  LADD,  LONG,   LONG,   LONG,   u64, x + y) \
	X(LSUB,  LRSUB, LONG,   LONG,   LONG,   u64, x - y) \
	X(LRSUB, LSUB,  LONG,   LONG,   LONG,   u64, y - x) \
	X(LMUL,  LMUL,  LONG,   LONG,   LONG,   u64, x * y) \
	X(LAND,  LAND,  LONG,   LONG,   LONG,   u64, x & y) \
	X(LOR,   LOR,   LONG,   LONG,   LONG,   u64, x | y) \
	X(LXOR,  LXOR,  LONG,   LONG,   LONG,   u64, x ^ y) \
	X(LSHL,  LRSHL, LONG,   LONG,   INT,    u64, x << (y & 63)) \
	X(LRSHL, LSHL,  LONG,   INT,    LONG,   u64, y << (x & 63)) \
	X(LSHR,  NONE,  LONG,   LONG,   INT,    u64, (s64)x >> (y & 63)) \
	X(LUSHR, NONE,  LONG,   LONG,   INT,    u64, x >> (y & 63)) \
	X(LCMP,  NONE,  INT,    LONG,   LONG,   s64, (x > y) - (x < y)) \
	X(FREM,  NONE,  FLOAT,  FLOAT,  FLOAT,  u32, kjvm_float_rem(x, y)) \
	X(DREM,  NONE,  DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_rem(x, y))

/* These throw if y is zero. They treat -1 apart, because x86 traps on MIN_VALUE / -1. */
#define KJVM_DIVISION_OPS(X) \
	X(IDIV,  NONE,  INT,    INT,    INT,    s32, (u32)(y == -1 ? -(u32)x : x / y)) \
	X(IREM,  NONE,  INT,    INT,    INT,    s32, (u32)(y == -1 ? 0 : x % y)) \
	X(LDIV,  NONE,  LONG,   LONG,   LONG,   s64, y == -1 ? -(u64)x : x / y) \
	X(LREM,  NONE,  LONG,   LONG,   LONG,   s64, y == -1 ? 0 : x % y)

/* These need the FPU. Here x and y are the bits of the numbers. */
#define KJVM_FLOAT_OPS(X) \
	X(FADD,  FADD,  FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(add, x, y)) \
	X(FSUB,  FRSUB, FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(sub, x, y)) \
	X(FRSUB, FSUB,  FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(sub, y, x)) \
	X(FMUL,  FMUL,  FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(mul, x, y)) \
	X(FDIV,  FRDIV, FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(div, x, y)) \
	X(FRDIV, FDIV,  FLOAT,  FLOAT,  FLOAT,  u64, kjvm_float_op(div, y, x)) \
	X(DADD,  DADD,  DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(add, x, y)) \
	X(DSUB,  DRSUB, DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(sub, x, y)) \
	X(DRSUB, DSUB,  DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(sub, y, x)) \
	X(DMUL,  DMUL,  DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(mul, x, y)) \
	X(DDIV,  DRDIV, DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(div, x, y)) \
	X(DRDIV, DDIV,  DOUBLE, DOUBLE, DOUBLE, u64, kjvm_double_op(div, y, x)) \
	X(FCMPL, NONE,  INT,    FLOAT,  FLOAT,  u64, \
	  kjvm_order_sign(kjvm_float_order(x, y), -1)) \
	X(FCMPG, NONE,  INT,    FLOAT,  FLOAT,  u64, \
	  kjvm_order_sign(kjvm_float_order(x, y), 1)) \
	X(DCMPL, NONE,  INT,    DOUBLE, DOUBLE, u64, \
	  kjvm_order_sign(kjvm_double_order(x, y), -1)) \
	X(DCMPG, NONE,  INT,    DOUBLE, DOUBLE, u64, \
	  kjvm_order_sign(kjvm_double_order(x, y), 1))

/* a = OP b. X(name, kinds of the result and of b, the result where b holds the bits x) */
#define KJVM_UNARY_OPS(X) \
	X(MOVE, ANY,    ANY,    x) \
	X(INEG, INT,    INT,    -(u32)x) \
	X(LNEG, LONG,   LONG,   -x) \
	X(FNEG, FLOAT,  FLOAT,  x ^ BIT_ULL(31)) \
	X(DNEG, DOUBLE, DOUBLE, x ^ BIT_ULL(63)) \
	X(I2L,  LONG,   INT,    (s32)x) \
	X(I2B,  INT,    INT,    (s8)x) \
	X(I2C,  INT,    INT,    (u16)x) \
	X(I2S,  INT,    INT,    (s16)x)

/* The same, for those that need the FPU. */
#define KJVM_FLOAT_UNARY_OPS(X) \
	X(I2F,  FLOAT,  INT,    kjvm_long_to_float((s32)x)) \
	X(I2D,  DOUBLE, INT,    kjvm_long_to_double((s32)x)) \
	X(L2F,  FLOAT,  LONG,   kjvm_long_to_float(x)) \
	X(L2D,  DOUBLE, LONG,   kjvm_long_to_double(x)) \
	X(F2D,  DOUBLE, FLOAT,  kjvm_float_to_double(x)) \
	X(D2F,  FLOAT,  DOUBLE, kjvm_double_to_float(x)) \
	X(F2I,  INT,    FLOAT,  kjvm_double_to_int(kjvm_float_to_double(x))) \
	X(F2L,  LONG,   FLOAT,  kjvm_double_to_long(kjvm_float_to_double(x))) \
	X(D2I,  INT,    DOUBLE, kjvm_double_to_int(x)) \
	X(D2L,  LONG,   DOUBLE, kjvm_double_to_long(x))

/*
 * Each row makes NAME, which jumps if "b RELATION c", and NAME_K, which compares b with the
 * immediate. IF_EQ and IF_NE compare references too.
 *
 * X(name, its negation, the same test with b and c swapped, kind of b and c, C type, relation)
 */
#define KJVM_BRANCH_OPS(X) \
	X(IF_EQ, IF_NE, IF_EQ, ANY, s32, ==) \
	X(IF_NE, IF_EQ, IF_NE, ANY, s32, !=) \
	X(IF_LT, IF_GE, IF_GT, INT, s32, <) \
	X(IF_GE, IF_LT, IF_LE, INT, s32, >=) \
	X(IF_GT, IF_LE, IF_LT, INT, s32, >) \
	X(IF_LE, IF_GT, IF_GE, INT, s32, <=) \
	X(IF_LONG_EQ, IF_LONG_NE, IF_LONG_EQ, LONG, s64, ==) \
	X(IF_LONG_NE, IF_LONG_EQ, IF_LONG_NE, LONG, s64, !=) \
	X(IF_LONG_LT, IF_LONG_GE, IF_LONG_GT, LONG, s64, <) \
	X(IF_LONG_GE, IF_LONG_LT, IF_LONG_LE, LONG, s64, >=) \
	X(IF_LONG_GT, IF_LONG_LE, IF_LONG_LT, LONG, s64, >) \
	X(IF_LONG_LE, IF_LONG_GT, IF_LONG_GE, LONG, s64, <=)

/*
 * The ways to read a value from memory. X(name, kind of the result, C type in memory) makes
 *   GET_name            a = the field of b at offset
 *   GET_STATIC_name     a = *address
 *   LOAD_name           a = b[c]
 *   LOAD_name_K         a = b[immediate]
 *   LOAD_name_SWAPPED   a = c[b], for when the index is in the accumulator
 *   GETTER_name         GET_name in place of a call of a method that only returns that field
 *   CACHED_GETTER_name  the same in place of a virtual call, for one class of receiver
 */
#define KJVM_READS(X) \
	X(S8, INT, s8) X(U16, INT, u16) X(S16, INT, s16) X(32, ANY, u32) X(64, ANY, u64)

/*
 * The ways to write a primitive to memory. X(name, kind of the value, C type in memory) makes
 *   PUT_name            the field of a at offset = b
 *   PUT_STATIC_name     *address = b
 *   STORE_name          a[c] = b
 */
#define KJVM_WRITES(X) X(8, INT, u8) X(16, INT, u16) X(32, ANY, u32) X(64, ANY, u64)

/*
 * Each row makes SETTER_name and CACHED_SETTER_name, which stand in for a call of a method that
 * only stores its argument in a field. X(name, the setter to use with KJVM_BARRIER_REGIONS)
 */
#define KJVM_SETTERS(X) \
	X(BOOLEAN, NONE) X(32, NONE) X(64, NONE) X(REF, SETTER_REF_REGIONS) X(REF_REGIONS, NONE)

/*
 * Methods of AtomicInteger and AtomicLong that one operation does without a frame.
 * X(name, class, method, descriptor, the kernel's atomic type,
 *   the result, where cell points to the value and y and z are the arguments)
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
 * Small static methods of java.lang that one operation does without a frame.
 * X(name, class, method, descriptor, the result, where x, y and z are the first three argument
 *   slots). A long takes two slots, so the second of two long arguments is z.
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

#endif
