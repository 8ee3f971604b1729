/* SPDX-License-Identifier: GPL-2.0 */
/* The compiled code of one VM, and the profile of receivers from which it is made. */
#ifndef KJVM_EXEC_COMPILED_CACHE_H
#define KJVM_EXEC_COMPILED_CACHE_H

#include <linux/hash.h>

#include "exec/compiled/unit.h"

#define KJVM_RECEIVER_SITES_BITS	9
#define KJVM_RECEIVERS_PER_SITE		3

/*
 * The classes that one call without an inline cache has seen lately. Threads write it without a
 * lock, and another call may take it over. That is harmless because it is only a hint: compiled
 * code checks the class of each receiver.
 */
struct kjvm_receivers {
	const struct kjvm_insn *call;
	u32 class_ids[KJVM_RECEIVERS_PER_SITE];
	u16 counts[KJVM_RECEIVERS_PER_SITE + 1];	/* the last is for all other classes */
};

/**
 * struct kjvm_code_cache - the units of a VM
 * @lock: Guards the members up to @receivers, and the gates. Handlers take it, so other code turns
 *	bottom halves off. No other lock is taken while it is held.
 * @units: those that can be entered
 * @retired: those that cannot. Some thread may still be running one, until the next pause.
 * @bytes: of both lists
 * @retired_bytes: of @retired
 * @class_mask: that of struct kjvm_objects for which @units are valid
 * @last_id: of a unit
 * @sweeps: counts the pauses in which classes or translations were freed
 * @start_ns: when the VM was made
 * @receivers: by a hash of the call's address
 */
struct kjvm_code_cache {
	spinlock_t lock;
	struct list_head units, retired;
	size_t bytes, retired_bytes;
	u32 class_mask, last_id, sweeps;
	u64 start_ns;
	struct kjvm_receivers receivers[1 << KJVM_RECEIVER_SITES_BITS];
};

static __always_inline struct kjvm_receivers *kjvm_receivers_of(struct kjvm_code_cache *cache,
								const struct kjvm_insn *call)
{
	return &cache->receivers[hash_ptr(call, KJVM_RECEIVER_SITES_BITS)];
}

/* Any context. */
void kjvm_note_receiver(struct kjvm_code_cache *cache, const struct kjvm_insn *call, u32 class_id);

/* Returns 0 or -ENOMEM. */
int kjvm_code_cache_init(struct kjvm_vm *vm);
void kjvm_code_cache_destroy(struct kjvm_vm *vm);

/*
 * Makes @unit's gate lead to it. Returns 0, -EAGAIN if the unit is out of date already, or -ENOSPC
 * at -XX:ReservedCodeCacheSize. The caller is a running mutator.
 */
int kjvm_install_unit(struct kjvm_vm *vm, struct kjvm_unit *unit);

/* For a unit that is not installed, or that no thread can be running. */
void kjvm_free_unit(struct kjvm_vm *vm, struct kjvm_unit *unit);

/*
 * A guess in @unit has proved wrong. Its gate will count for a while, and ask again. Any context.
 */
void kjvm_retire_unit(struct kjvm_vm *vm, struct kjvm_unit *unit, enum kjvm_exit_reason reason);

/* Retires the units that were compiled for a smaller table of classes. Any context. */
void kjvm_adopt_class_mask(struct kjvm_vm *vm);

/*
 * Frees the retired units, and those that depend on an unloaded class, or else @all of them.
 * Context: During a pause.
 */
void kjvm_sweep_units(struct kjvm_vm *vm, bool all);

#endif
