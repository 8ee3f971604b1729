// SPDX-License-Identifier: GPL-2.0
/*
 * What compiled code leaves to C. Its values come as whole registers, and only the low half counts
 * for a 32-bit one. Each result is a whole register too.
 */
#include "exec/compiled/routines.h"

#include <linux/bitops.h>
#include <linux/linkage.h>
#include <linux/minmax.h>

#include "exec/code/float.h"
#include "exec/compiled/calls.h"
#include "exec/interp/slow.h"
#include "runtime/stack/exception.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/fpu.h"

/* The interpreter will run the instruction again, so what this attempt has recorded must go. */
static u64 unless_failed(struct kjvm_thread *thread, int status)
{
	thread->nr_handles = 0;
	if (likely(!status))
		return 0;
	thread->borrowing.must_park = false;
	kjvm_clear_exception(thread);
	return 1;
}

static u64 open_fpu(struct kjvm_thread *thread)
{
	return !kjvm_try_open_fpu(thread);
}

static u64 poll_after(struct kjvm_thread *thread, u64 work)
{
	bool had_fpu = thread->fpu_open;

	return unless_failed(thread, kjvm_work(thread, (u16)work)) ?: had_fpu && open_fpu(thread);
}

static u64 refill_chunk(struct kjvm_thread *thread, u64 size)
{
	thread->budget -= KJVM_SLOW_WORK + (u32)size / 32;
	return thread->vm->options->gc_alot_interval ||
	       !kjvm_chunk_refill(&thread->vm->heap, &thread->chunk, size);
}

static u64 lock(struct kjvm_thread *thread, union kjvm_slot *fp, u64 bits)
{
	jref object = kjvm_ref_at(bits);

	if (likely(kjvm_try_lock(thread, object, fp)))
		return 0;
	return unless_failed(thread, kjvm_lock(thread, &object, fp));
}

static u64 unlock(struct kjvm_thread *thread, union kjvm_slot *fp, u64 object)
{
	return !kjvm_try_unlock(thread, kjvm_ref_at(object), fp);
}

static u64 leave(struct kjvm_thread *thread, union kjvm_slot *fp, u64 expected)
{
	return !kjvm_try_leave(thread, fp, expected & 1);
}

/*
 * The parts are in their slots of the frame at @fp, and the result replaces the first. It must not
 * go to a local, because an exit relies on those of the first frame being unchanged.
 */
static u64 concat(struct kjvm_thread *thread, union kjvm_slot *fp, const struct kjvm_insn *insn)
{
	struct kjvm_insn copy = *insn;

	copy.a = copy.b;
	thread->fp = fp;
	thread->pc = &copy;
	kjvm_close_fpu(thread);
	return unless_failed(thread, kjvm_slow_concat(thread));
}

static u64 is_instance(struct kjvm_thread *thread, u64 object, const struct kjvm_class *class)
{
	return (u32)object && kjvm_is_subtype(kjvm_class(thread, kjvm_ref_at(object)), class);
}

static u64 check_cast(struct kjvm_thread *thread, u64 object, const struct kjvm_class *class)
{
	return (u32)object && !is_instance(thread, object, class);
}

static u64 check_store(struct kjvm_thread *thread, u64 array, u64 value)
{
	const struct kjvm_class *component = kjvm_class(thread, kjvm_ref_at(array))->component;

	return !component || check_cast(thread, value, component);
}

static u64 record_old_value(struct kjvm_thread *thread, u64 value)
{
	kjvm_snapshot_record(&thread->vm->heap, kjvm_ref_at(value));
	return 0;
}

static u64 fence(void)
{
	smp_mb(); /* eBPF has no barrier, so every one that Java needs comes here. */
	return 0;
}

/* These two are compareAndSet() on the field at offset @at of the heap. */
static u64 swap_int(struct kjvm_thread *thread, u64 at, u64 old, u64 new)
{
	atomic_t *cell = kjvm_at(thread, kjvm_ref_at(at), 0);

	return kjvm_as_volatile_read(atomic_cmpxchg(cell, (s32)old, (s32)new)) == (s32)old;
}

static u64 swap_long(struct kjvm_thread *thread, u64 at, u64 old, u64 new)
{
	atomic64_t *cell = kjvm_at(thread, kjvm_ref_at(at), 0);

	return kjvm_as_volatile_read(atomic64_cmpxchg(cell, old, new)) == old;
}

/* These two give the bit for an enum kjvm_order. */
static notrace u64 float_order(u64 x, u64 y)
{
	return BIT(kjvm_float_order(x, y));
}

static notrace u64 double_order(u64 x, u64 y)
{
	return BIT(kjvm_double_order(x, y));
}

/* For -XX:+DeoptimizeALot. If it always failed, no instruction but a unit's first would run. */
static u64 by_chance(struct kjvm_thread *thread)
{
	thread->compiled.chance = thread->compiled.chance * 1664525 + 1013904223;
	return thread->compiled.chance >> 28 == 0;
}

#define PURE_CALL(name, class, method, descriptor, result) \
	static notrace u64 do_##name(u64 x, u64 y, u64 z) { return result; }

#define FLOAT_UNARY(name, a, b, result) static notrace u64 do_##name(u64 x) { return result; }

KJVM_PURE_CALLS(PURE_CALL)
KJVM_FLOAT_UNARY_OPS(FLOAT_UNARY)

static notrace u64 square_root(u64 x)
{
	return kjvm_double_sqrt(x);
}

#define ROUTINE(name, function, arguments) [ROUTINE_##name] = { function, arguments },
#define PURE_ROUTINE(name, ...)		ROUTINE(name, do_##name, "nnn")
#define UNARY_ROUTINE(name, ...)	ROUTINE(name, do_##name, "n")

const struct kjvm_bpf_function kjvm_routines[KJVM_NR_ROUTINES] = {
	KJVM_ROUTINES(ROUTINE)
	KJVM_PURE_CALLS(PURE_ROUTINE)
	KJVM_FLOAT_UNARY_OPS(UNARY_ROUTINE)
	ROUTINE(FREM, kjvm_float_rem, "nn")
	ROUTINE(DREM, kjvm_double_rem, "nn")
	ROUTINE(SQRT, square_root, "n")
};

#define ROUTINE_OF_OP(name, ...) [KJVM_OP_ROW(OP_##name)] = ROUTINE_##name,

enum kjvm_routine kjvm_routine_for(enum kjvm_op op)
{
	static const u8 routines[] = {
		KJVM_PURE_CALLS(ROUTINE_OF_OP)
		KJVM_FLOAT_UNARY_OPS(ROUTINE_OF_OP)
	};

	return routines[KJVM_OP_ROW(op)];
}
