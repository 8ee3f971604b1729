// SPDX-License-Identifier: GPL-2.0
/* Installing, retiring and freeing units. */
#include "exec/compiled/cache.h"

#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "exec/bpf/program.h"
#include "runtime/class/census.h"

void kjvm_note_receiver(struct kjvm_code_cache *cache, const struct kjvm_insn *call, u32 class_id)
{
	struct kjvm_receivers *seen = kjvm_receivers_of(cache, call);
	u32 i = 0;

	if (seen->call != call)
		*seen = (struct kjvm_receivers){ call };
	while (i < KJVM_RECEIVERS_PER_SITE && seen->class_ids[i] && seen->class_ids[i] != class_id)
		i++;
	if (i < KJVM_RECEIVERS_PER_SITE)
		seen->class_ids[i] = class_id;
	/* Halving all of the counts keeps their proportions. */
	if (++seen->counts[i] == U16_MAX)
		for (i = 0; i <= KJVM_RECEIVERS_PER_SITE; i++)
			seen->counts[i] -= seen->counts[i] / 2;
}

int kjvm_code_cache_init(struct kjvm_vm *vm)
{
	struct kjvm_code_cache *cache;

	cache = kjvm_alloc(vm->account, KJVM_USE_COMPILER, sizeof(*cache));
	if (!cache)
		return -ENOMEM;
	spin_lock_init(&cache->lock);
	cache->start_ns = ktime_get_ns();
	INIT_LIST_HEAD(&cache->units);
	INIT_LIST_HEAD(&cache->retired);
	vm->code_cache = cache;
	return 0;
}

void kjvm_code_cache_destroy(struct kjvm_vm *vm)
{
	if (!vm->code_cache)
		return;
	kjvm_sweep_units(vm, true);
	kjvm_free(vm->code_cache);
}

void kjvm_free_unit(struct kjvm_vm *vm, struct kjvm_unit *unit)
{
	if (unit->program)
		kjvm_uncharge(vm->account, KJVM_USE_CODE, kjvm_bpf_size(unit->program));
	kjvm_bpf_free(unit->program);
	kjvm_free(unit);
}

static bool has_class_mask(const struct kjvm_unit *unit, const struct kjvm_objects *objects)
{
	return !unit->class_mask || unit->class_mask == objects->class_mask;
}

int kjvm_install_unit(struct kjvm_vm *vm, struct kjvm_unit *unit)
{
	struct kjvm_code_cache *cache = vm->code_cache;
	int status = 0;

	spin_lock_bh(&cache->lock);
	if (!has_class_mask(unit, &vm->heap.objects) || unit->gate->unit) {
		status = -EAGAIN;
	} else if (cache->bytes + unit->size > vm->options->reserved_code_cache_size) {
		status = -ENOSPC;
	} else {
		unit->id = ++cache->last_id;
		cache->bytes += unit->size;
		kjvm_stat_set(&vm->sandbox->stats, KJVM_STAT_COMPILED_BYTES, cache->bytes);
		list_add(&unit->node, &cache->units);
		/* A thread that finds the unit at its gate runs it at once. */
		smp_store_release(&unit->gate->unit, unit);
	}
	spin_unlock_bh(&cache->lock);
	return status;
}

/* The gate counts for long enough that the interpreter can learn what the unit did not know. */
static void retire(struct kjvm_vm *vm, struct kjvm_unit *unit)
{
	struct kjvm_code_cache *cache = vm->code_cache;
	u32 count = vm->options->compile_all ? 0 : min_t(u64, vm->options->compile_threshold / 8,
							 S32_MAX);

	WRITE_ONCE(unit->gate->insn.immediate, count + 1);
	WRITE_ONCE(unit->gate->unit, NULL);
	list_move_tail(&unit->node, &cache->retired);
	cache->retired_bytes += unit->size;
}

void kjvm_retire_unit(struct kjvm_vm *vm, struct kjvm_unit *unit, enum kjvm_exit_reason reason)
{
	struct kjvm_gate *gate = unit->gate;

	spin_lock_bh(&vm->code_cache->lock);
	if (gate->unit == unit) {
		gate->attempts += gate->attempts < U8_MAX;
		gate->cautious |= reason == KJVM_EXIT_HOISTED;
		retire(vm, unit);
		kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_COMPILES_INVALIDATED, 1);
	}
	spin_unlock_bh(&vm->code_cache->lock);
}

/*
 * The mask changes in a pause, when no compiled code runs. Each thread compares it before it next
 * enters compiled code, and comes here if it differs. So no unit runs with an old mask.
 */
void kjvm_adopt_class_mask(struct kjvm_vm *vm)
{
	struct kjvm_code_cache *cache = vm->code_cache;
	struct kjvm_unit *unit, *next;

	spin_lock_bh(&cache->lock);
	list_for_each_entry_safe(unit, next, &cache->units, node)
		if (!has_class_mask(unit, &vm->heap.objects))
			retire(vm, unit);
	/* A thread that sees the new mask must not find one of those units at its gate. */
	smp_store_release(&cache->class_mask, vm->heap.objects.class_mask);
	spin_unlock_bh(&cache->lock);
}

static bool uses_unloaded_class(const struct kjvm_unit *unit)
{
	for (u32 i = 0; i < unit->nr_classes; i++)
		if (kjvm_is_unloaded(unit->classes[i]))
			return true;
	return false;
}

/* No thread that could take the lock runs during a pause. */
void kjvm_sweep_units(struct kjvm_vm *vm, bool all)
{
	struct kjvm_code_cache *cache = vm->code_cache;
	struct kjvm_unit *unit, *next;

	list_for_each_entry_safe(unit, next, &cache->units, node) {
		if (all || uses_unloaded_class(unit))
			retire(vm, unit);
		cond_resched();
	}
	list_for_each_entry_safe(unit, next, &cache->retired, node) {
		kjvm_free_unit(vm, unit);
		cond_resched();
	}
	INIT_LIST_HEAD(&cache->retired);
	cache->bytes -= cache->retired_bytes;
	cache->retired_bytes = 0;
	kjvm_stat_set(&vm->sandbox->stats, KJVM_STAT_COMPILED_BYTES, cache->bytes);
}
