// SPDX-License-Identifier: GPL-2.0
/* A probe's life: taking its settings from Java, plugging it in, and freeing it. */
#include <linux/log2.h>
#include <linux/pid_namespace.h>
#include <linux/security.h>

#include "hooks/grant.h"
#include "hooks/trace/probe.h"
#include "hooks/trace/table.h"

#define MAX_VALUES	64
#define MIN_TABLE_KIB	8
#define MAX_TABLE_KIB	262144

static struct kjvm_probe *probe_of(struct kjvm_hook *hook)
{
	return container_of(hook, struct kjvm_probe, hook);
}

int kjvm_check_tracing(struct kjvm_thread *thread)
{
	int status = kjvm_require_grant(thread, KJVM_GRANT_TRACE, "tracing");

	if (!status && (security_locked_down(LOCKDOWN_KPROBES) ||
			security_locked_down(LOCKDOWN_TRACEFS)))
		return kjvm_throw(thread, KJVM_SecurityException,
				  "the kernel is locked down, and allows no tracing");
	return status;
}

int kjvm_probe_name(struct kjvm_thread *thread, jref string, char name[KJVM_HOOK_NAME_SIZE])
{
	if (!string)
		return kjvm_throw_null(thread);
	if (kjvm_encode_string(thread, string, name, KJVM_HOOK_NAME_SIZE) >= KJVM_HOOK_NAME_SIZE)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "the probe's name is too long: %s...", name);
	return 0;
}

static bool are_valid(const struct kjvm_probe *probe)
{
	const struct kjvm_probe_settings *settings = &probe->settings;

	for (u32 i = 0; i < settings->nr_values; i++)
		if (!kjvm_value_is_valid(&probe->values[i]))
			return false;
	for (u32 i = 0; i < settings->nr_conditions; i++) {
		const struct kjvm_condition *condition = &probe->conditions[i];

		if (!kjvm_value_is_valid(&condition->value) ||
		    condition->text[KJVM_STRING_SIZE - 1] ||
		    (!kjvm_value_is_number(&condition->value) &&
		     condition->number >= KJVM_STRING_SIZE))
			return false;
	}
	return settings->mode <= KJVM_PROBE_COUNTS ||
	       (settings->mode <= KJVM_PROBE_HISTOGRAM && settings->nr_values &&
		kjvm_value_is_number(probe->values));
}

/* Returns 0, -ENOMEM, or -EINVAL if @array is not what kjvm.trace.Settings makes. */
static int copy_settings(struct kjvm_thread *thread, jref array, struct kjvm_probe *probe)
{
	struct kjvm_probe_settings *settings = &probe->settings;
	size_t size = array ? kjvm_length(thread, array) * sizeof(u64) : 0;
	void *rest;

	if (size < sizeof(*settings))
		return -EINVAL;
	memcpy(settings, kjvm_elements(thread, array), sizeof(*settings));
	size -= sizeof(*settings);
	if (settings->nr_values > MAX_VALUES || settings->nr_conditions > MAX_VALUES ||
	    size != settings->nr_values * sizeof(*probe->values) +
		    settings->nr_conditions * sizeof(*probe->conditions))
		return -EINVAL;
	rest = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, size);
	if (!rest)
		return -ENOMEM;
	memcpy(rest, kjvm_elements(thread, array) + sizeof(*settings), size);
	probe->values = rest;
	probe->conditions = (void *)(probe->values + settings->nr_values);
	return are_valid(probe) ? 0 : -EINVAL;
}

static int take_settings(struct kjvm_thread *thread, jref array, struct kjvm_probe *probe)
{
	const struct kjvm_probe_settings *settings = &probe->settings;
	u32 most = KJVM_EVENT_MAX_WORDS - KJVM_MAX_HIT_WORDS;
	int err = copy_settings(thread, array, probe);

	if (err == -EINVAL)
		return kjvm_throw(thread, KJVM_InternalError,
				  "the script API is from another release of kjvm");
	if (err)
		return err;
	for (u32 i = 0; i < settings->nr_values; i++)
		probe->values_size += kjvm_extra_words(max_t(u32, probe->values[i].size,
							     sizeof(u64)));
	if (probe->values_size > most)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "the probe's values may take %zu bytes, and the limit is %zu",
				  probe->values_size * sizeof(u64), most * sizeof(u64));
	if (settings->table_kib &&
	    (settings->table_kib < MIN_TABLE_KIB || settings->table_kib > MAX_TABLE_KIB))
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "kjvm.trace.tableKiB must be from %d to %d, not %lld",
				  MIN_TABLE_KIB, MAX_TABLE_KIB, settings->table_kib);
	probe->brakes = settings->mode == KJVM_PROBE_RECORDS;
	probe->only_counts = settings->mode == KJVM_PROBE_COUNTS && !settings->nr_values &&
			     !settings->nr_conditions;
	return 0;
}

void *kjvm_probe_new(struct kjvm_thread *thread, const union kjvm_slot *args, size_t size)
{
	int status = kjvm_check_tracing(thread);
	struct kjvm_probe *probe;

	if (status)
		return ERR_PTR(status);
	probe = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, size);
	if (!probe)
		return ERR_PTR(-ENOMEM);
	probe->launcher = kjvm_starter_of(thread->vm->sandbox)->process;
	probe->pids = probe->launcher->numbers[probe->launcher->level].ns;
	status = take_settings(thread, args[0].ref, probe) ?:
		 kjvm_probe_name(thread, args[1].ref, probe->name);
	if (!status)
		probe->tracer = kjvm_tracer_find(thread, probe->settings.tracer);
	if (probe->tracer)
		return probe;
	kjvm_free(probe->values);
	kjvm_free(probe);
	return ERR_PTR(status ?: -KJVM_THROWN);
}

void kjvm_probe_discard(struct kjvm_probe *probe)
{
	kjvm_hook_put(&probe->tracer->hook);
	kjvm_probe_table_free(probe->table);
	kjvm_free(probe->values);
	kjvm_free(probe);
}

int kjvm_probe_attach(struct kjvm_thread *thread, struct kjvm_probe *probe,
		      const struct kjvm_probe_type *type)
{
	int id = kjvm_hook_attach(thread, &probe->hook, &type->hook, "%s", probe->name);

	return id < 0 ? id : kjvm_return_int(thread, id);
}

static struct kjvm_probe_table *new_table(const struct kjvm_probe *probe)
{
	const struct kjvm_probe_settings *settings = &probe->settings;
	u64 size = settings->table_kib ? settings->table_kib * SZ_1K :
					 probe->tracer->size * sizeof(u64);

	size = max_t(u64, div64_u64(size, settings->nr_parts ?: 1), MIN_TABLE_KIB * SZ_1K);
	return kjvm_probe_table_create(&probe->hook.sandbox->account,
				       rounddown_pow_of_two(size) / sizeof(u64));
}

static int arm(struct kjvm_probe *probe)
{
	int err;

	if (probe->settings.mode != KJVM_PROBE_RECORDS && !probe->only_counts) {
		probe->table = new_table(probe);
		if (!probe->table)
			return -ENOMEM;
	}
	if (probe->brakes && kjvm_brake_add_user(probe->tracer->brake))
		return -ENOMEM;
	err = kjvm_probe_type_of(probe)->arm(probe);
	if (!err)
		kjvm_losses_watch(probe);
	else if (probe->brakes)
		kjvm_brake_remove_user(probe->tracer->brake);
	return err;
}

/* Arming patches the kernel's code and waits for other CPUs, so it runs in a safe region. */
int kjvm_probe_plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	int err, status;

	kjvm_enter_safe_region(&thread->mutator);
	err = arm(probe_of(hook));
	status = kjvm_leave_safe_region(&thread->mutator);
	if (status && !err) {
		kjvm_probe_unplug(hook);
		kjvm_probe_wait(hook);
	}
	if (status || !err || err == -ENOMEM)
		return status ?: err;
	return kjvm_probe_type_of(probe_of(hook))->explain(thread, probe_of(hook), err);
}

int kjvm_probe_refused(struct kjvm_thread *thread, struct kjvm_probe *probe, int err)
{
	return kjvm_throw(thread, KJVM_IllegalArgumentException,
			  "the kernel does not allow a probe on '%s' (%pe)", probe->name,
			  ERR_PTR(err));
}

void kjvm_probe_unplug(struct kjvm_hook *hook)
{
	struct kjvm_probe *probe = probe_of(hook);

	kjvm_probe_type_of(probe)->disarm(probe);
	if (probe->brakes)
		kjvm_brake_remove_user(probe->tracer->brake);
}

void kjvm_probe_wait(struct kjvm_hook *hook)
{
	struct kjvm_probe *probe = probe_of(hook);

	if (kjvm_probe_type_of(probe)->settle)
		kjvm_probe_type_of(probe)->settle(probe);
	kjvm_losses_sum_up(probe);
}

int kjvm_probe_charge(struct kjvm_probe *probe, size_t size)
{
	int err = kjvm_charge(&probe->hook.sandbox->account, KJVM_USE_INTERNAL, size);

	if (!err)
		probe->charged += size;
	return err;
}

/*
 * It is not known how many events the probe will miss. Counting one as lost makes a report appear
 * on the script's stderr.
 */
void kjvm_probe_report_gap(struct kjvm_probe *probe, const char *what, int err)
{
	pr_warn_ratelimited("kjvm: VM %u: %s %s does not cover %s (%pe)\n", probe->hook.sandbox->id,
			    probe->hook.type->kind, probe->hook.name, what, ERR_PTR(err));
	kjvm_hook_count(&probe->hook, KJVM_HOOK_LOST, 1);
}

void kjvm_probe_free(struct kjvm_hook *hook)
{
	kjvm_uncharge(&hook->sandbox->account, KJVM_USE_INTERNAL, probe_of(hook)->charged);
	kjvm_probe_discard(probe_of(hook));
}

/*
 * Replaces the probe's table by an empty one, or by none if @is_last. Returns the old table once no
 * CPU uses it, or an ERR_PTR().
 */
static struct kjvm_probe_table *swap_table(struct kjvm_probe *probe, bool is_last)
{
	struct kjvm_probe_table *table = is_last ? NULL : new_table(probe);

	if (!table && !is_last)
		return ERR_PTR(-ENOMEM);
	table = xchg(&probe->table, table);
	synchronize_rcu();
	return table;
}

static int return_entries(struct kjvm_thread *thread, const struct kjvm_probe_table *table)
{
	size_t length = table ? kjvm_probe_table_copy(table, NULL) : 0;
	jref entries;

	if (length > INT_MAX)
		return -ENOMEM;
	entries = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_LONG], length);
	if (entries && length)
		kjvm_probe_table_copy(table, kjvm_elements(thread, entries));
	return kjvm_return_new(thread, entries);
}

/* The arguments are a probe's ID, and whether it is about to be closed. */
static int take_entries(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, args[0].i, NULL);
	struct kjvm_probe_table *table = NULL;
	int status;

	kjvm_enter_safe_region(&thread->mutator);
	if (hook && hook->type->plug == kjvm_probe_plug && READ_ONCE(probe_of(hook)->table))
		table = swap_table(probe_of(hook), args[1].i);
	kjvm_hook_put(hook);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (IS_ERR(table))
		return status ?: PTR_ERR(table);
	status = status ?: return_entries(thread, table);
	kjvm_probe_table_free(table);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "takeEntries", "(IZ)[J", take_entries },
};

KJVM_NATIVES(Tally, "kjvm/trace/Tally", methods);
