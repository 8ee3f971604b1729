// SPDX-License-Identifier: GPL-2.0
/*
 * Unsafe's loads, stores and exchanges of primitives. An access may touch the primitive fields and
 * the padding of one object, or one static, or a live block of direct memory. It may never touch a
 * header, a reference or a field that the VM has injected.
 */
#include "lib/arch.h"
#include "natives/direct/direct.h"
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"

#define WORD_SIZE sizeof(jref)	/* what an entry of guarded_words covers */

union __packed unaligned {
	u8 u8;
	u16 u16;
	u32 u32;
	u64 u64;
};

enum access { LOAD = 0, STORE = BIT(0), ATOMIC = BIT(1) };

/*
 * An access may cover the whole 4-byte words that the field is in, since those hold no reference.
 */
static noinline void *locate_static(struct kjvm_thread *thread, jref object, u64 offset, u32 size)
{
	const struct kjvm_field *field = kjvm_unsafe_static(thread, object, offset);
	u32 at;

	if (!field || field->type == KJVM_T_REF)
		return NULL;
	at = ALIGN_DOWN(field->offset, KJVM_STATIC_STRIDE) + offset % KJVM_STATIC_STRIDE;
	if (at < ALIGN_DOWN(field->offset, WORD_SIZE) ||
	    at + size > ALIGN(field->offset + kjvm_type_size(field->type), WORD_SIZE))
		return NULL;
	return kjvm_zero_unless_at_most(field->class->statics + at, (u64)at + size,
					ALIGN(field->class->statics_size, WORD_SIZE));
}

static __always_inline void *locate_in(struct kjvm_thread *thread, jref object, u64 offset,
				       u32 size)
{
	const struct kjvm_class *class = kjvm_class(thread, object);
	struct kjvm_field *const *guarded;

	if (class->kind == KJVM_KIND_VALUE_ARRAY) {
		if (unlikely(offset < KJVM_ELEMENTS_OFFSET ||
			     offset > kjvm_array_size(class, kjvm_length(thread, object)) - size))
			return NULL;
		return kjvm_at(thread, object, offset);
	}
	if (unlikely(kjvm_is_array(class) || offset < KJVM_FIELDS_OFFSET))
		return NULL;
	guarded = kjvm_guarded_words_at(class, offset, size);
	if (unlikely(offset > U32_MAX || !guarded))
		return locate_static(thread, object, offset, size);
	if (unlikely(guarded[0] || guarded[(offset % WORD_SIZE + size - 1) / WORD_SIZE] ||
		     (size > WORD_SIZE && guarded[1])))
		return NULL;
	return kjvm_at(thread, object, offset);
}

static noinline void refuse(struct kjvm_thread *thread, const union kjvm_slot *args, u32 size,
			    enum access access, bool misaligned)
{
	jref object = args[KJVM_UNSAFE_BASE].ref;
	u64 offset = args[KJVM_UNSAFE_OFFSET].bits;

	if (misaligned)
		kjvm_throw(thread, KJVM_InternalError,
			   "Unsafe: an atomic access to %u bytes must be aligned", size);
	else if (!object)
		kjvm_throw_bad_address(thread, offset, size, access & STORE);
	else
		kjvm_unsafe_refuse(thread, object, offset, "primitive data of that size");
}

/*
 * Returns NULL if it threw. Atomic accesses must be aligned: one across two cache lines would stall
 * every CPU on x86, and oops on arm64.
 */
static __always_inline void *locate(struct kjvm_thread *thread, const union kjvm_slot *args,
				    u32 size, enum access access)
{
	jref object = args[KJVM_UNSAFE_BASE].ref;
	u64 offset = args[KJVM_UNSAFE_OFFSET].bits;
	void *address = object ? locate_in(thread, object, offset, size) :
				 kjvm_direct_pointer(thread->vm, offset, size, access & STORE);

	if (likely(address && (!(access & ATOMIC) || IS_ALIGNED((uintptr_t)address, size))))
		return address;
	refuse(thread, args, size, access, address);
	return NULL;
}

/* @bits is the unsigned type in memory, and @extend converts that to a slot's contents. */
#define DEFINE_LOADS(name, bits, extend)						\
	static int get_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		union unaligned *address = locate(thread, args, sizeof(bits), LOAD);	\
											\
		return address ? kjvm_return_long(thread, extend address->bits) : -KJVM_THROWN; \
	}										\
	static int acquire_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		bits *address = locate(thread, args, sizeof(bits), LOAD | ATOMIC);	\
											\
		/* Sees all that was written before the store that it reads. */		\
		return address ? kjvm_return_long(thread, extend smp_load_acquire(address)) : \
				 -KJVM_THROWN;						\
	}

#define DEFINE_STORES(name, bits, mask)							\
	static int put_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		union unaligned *address = locate(thread, args, sizeof(bits), STORE);	\
											\
		if (address)								\
			address->bits = args[KJVM_UNSAFE_VALUE].j & (mask);		\
		return address ? 0 : -KJVM_THROWN;					\
	}										\
	static int release_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		bits *address = locate(thread, args, sizeof(bits), STORE | ATOMIC);	\
											\
		if (address) /* Publishes earlier writes to a thread in acquire_*(). */	\
			smp_store_release(address, (bits)(args[KJVM_UNSAFE_VALUE].j & (mask))); \
		return address ? 0 : -KJVM_THROWN;					\
	}										\
	static int put_volatile_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
	{										\
		int status = release_##name(thread, args);				\
											\
		smp_mb(); /* Orders the store before later volatile loads. */		\
		return status;								\
	}

/* The new value comes after the expected one, which takes one slot, or two for a long. */
#define DEFINE_EXCHANGES(name, bits)							\
	static int exchange_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		bits *address = locate(thread, args, sizeof(bits), STORE | ATOMIC);	\
		bits expected = args[KJVM_UNSAFE_VALUE].j;				\
		bits value = args[KJVM_UNSAFE_VALUE + sizeof(bits) / WORD_SIZE].j;	\
											\
		if (!address)								\
			return -KJVM_THROWN;						\
		value = kjvm_as_volatile_read(cmpxchg(address, expected, value));	\
		return kjvm_return_long(thread, value);					\
	}										\
	static int compare_and_set_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
	{										\
		return exchange_##name(thread, args) ?:					\
		       kjvm_return_int(thread,						\
				       (bits)thread->result.j == (bits)args[KJVM_UNSAFE_VALUE].j); \
	}										\
	static int get_and_add_##name(struct kjvm_thread *thread, union kjvm_slot *args) \
	{										\
		bits *address = locate(thread, args, sizeof(bits), STORE | ATOMIC);	\
		bits old, delta = args[KJVM_UNSAFE_VALUE].j;				\
											\
		if (!address)								\
			return -KJVM_THROWN;						\
		old = READ_ONCE(*address);						\
		while (!try_cmpxchg(address, &old, old + delta))			\
			;								\
		return kjvm_return_long(thread, old);					\
	}

DEFINE_LOADS(boolean, u8, !!)
DEFINE_LOADS(s8, u8, (u32)(s8))
DEFINE_LOADS(s16, u16, (u32)(s16))
DEFINE_LOADS(u16, u16, (u32))
DEFINE_LOADS(u32, u32, (u32))
DEFINE_LOADS(u64, u64, (u64))
DEFINE_STORES(boolean, u8, 1)
DEFINE_STORES(u8, u8, U8_MAX)
DEFINE_STORES(u16, u16, U16_MAX)
DEFINE_STORES(u32, u32, U32_MAX)
DEFINE_STORES(u64, u64, U64_MAX)
DEFINE_EXCHANGES(u32, u32)
DEFINE_EXCHANGES(u64, u64)

static int load_fence(struct kjvm_thread *thread, union kjvm_slot *args)
{
	/* Unsafe.loadFence(). The Java code that calls it decides what it pairs with. */
	smp_rmb();
	return 0;
}

static int store_fence(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_release_fence();
	return 0;
}

static int full_fence(struct kjvm_thread *thread, union kjvm_slot *args)
{
	/* Unsafe.fullFence(). The Java code that calls it decides what it pairs with. */
	smp_mb();
	return 0;
}

#define PLACE "(Ljava/lang/Object;J"

/*
 * The intrinsics save a Java call. Those for release stores also save a full barrier, because the
 * library's bytecode would make a volatile store.
 */
#define ACCESSORS(name, letter, load, store) \
	{ "get" name, PLACE ")" letter, get_##load, KJVM_NATIVE_LEAF }, \
	{ "get" name "Volatile", PLACE ")" letter, acquire_##load, KJVM_NATIVE_LEAF }, \
	{ "get" name "Acquire", PLACE ")" letter, acquire_##load, KJVM_UNSAFE_INTRINSIC }, \
	{ "put" name, PLACE letter ")V", put_##store, KJVM_NATIVE_LEAF }, \
	{ "put" name "Volatile", PLACE letter ")V", put_volatile_##store, KJVM_NATIVE_LEAF }, \
	{ "put" name "Release", PLACE letter ")V", release_##store, KJVM_UNSAFE_INTRINSIC }

#define UNALIGNED(name, letter, load, store) \
	{ "get" name "Unaligned", PLACE ")" letter, get_##load, KJVM_UNSAFE_INTRINSIC }, \
	{ "put" name "Unaligned", PLACE letter ")V", put_##store, KJVM_UNSAFE_INTRINSIC }

#define EXCHANGES(name, letter, letters, bits) \
	{ "compareAndExchange" name, PLACE letters ")" letter, exchange_##bits, \
	  KJVM_NATIVE_LEAF }, \
	{ "compareAndSet" name, PLACE letters ")Z", compare_and_set_##bits, \
	  KJVM_NATIVE_LEAF }, \
	{ "weakCompareAndSet" name, PLACE letters ")Z", compare_and_set_##bits, \
	  KJVM_UNSAFE_INTRINSIC }, \
	{ "getAndAdd" name, PLACE letter ")" letter, get_and_add_##bits, KJVM_UNSAFE_INTRINSIC }

static const struct kjvm_native methods[] = {
	ACCESSORS("Boolean", "Z", boolean, boolean),
	ACCESSORS("Byte", "B", s8, u8),
	ACCESSORS("Short", "S", s16, u16),
	ACCESSORS("Char", "C", u16, u16),
	ACCESSORS("Int", "I", u32, u32),
	ACCESSORS("Long", "J", u64, u64),
	ACCESSORS("Float", "F", u32, u32),
	ACCESSORS("Double", "D", u64, u64),
	UNALIGNED("Short", "S", s16, u16),
	UNALIGNED("Char", "C", u16, u16),
	UNALIGNED("Int", "I", u32, u32),
	UNALIGNED("Long", "J", u64, u64),
	EXCHANGES("Int", "I", "II", u32),
	EXCHANGES("Long", "J", "JJ", u64),
	{ "loadFence", "()V", load_fence, KJVM_UNSAFE_INTRINSIC },
	{ "storeFence", "()V", store_fence, KJVM_UNSAFE_INTRINSIC },
	{ "fullFence", "()V", full_fence, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(UnsafeValues, "jdk/internal/misc/Unsafe", methods);
