// SPDX-License-Identifier: GPL-2.0
/* Copying a VM's description, counters, activity and hooks, so that they outlast later requests. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reading.h"
#include "uapi/kjvm_hooks.h"

const char *program_of(const struct libkjvm_vm_info *vm, bool whole)
{
	const char *name = vm->jar ?: vm->main_class;
	const char *separator = strrchr(name, vm->jar ? '/' : '.');

	return separator && !whole ? separator + 1 : name;
}

const char *option_of(const struct libkjvm_vm_info *vm, const char *prefix)
{
	const char *value = NULL;

	for (const char *const *option = vm->options; *option; option++)
		value = after_prefix(*option, prefix) ?: value;
	return value;
}

bool flag_of(const struct libkjvm_vm_info *vm, const char *name, bool by_default)
{
	for (const char *const *option = vm->options; *option; option++) {
		const char *sign = after_prefix(*option, "-XX:");

		if (sign && *sign && !strcmp(sign + 1, name))
			by_default = *sign == '+';
	}
	return by_default;
}

void write_hook_members(struct json *json, const struct libkjvm_hook *hook)
{
	json_number(json, "id", hook->id);
	json_string(json, "kind", hook->kind);
	json_string(json, "name", hook->name);
	json_bool(json, "daemon", hook->is_daemon);
#define WRITE_COUNTER(NAME, name, text) json_number(json, #name, hook->name);
	KJVM_HOOK_COUNTERS(WRITE_COUNTER)
}

const char *cause_text(uint64_t cause)
{
#define CAUSE_TEXT(name, text) text,
	static const char *const causes[] = { KJVM_GC_CAUSES(CAUSE_TEXT) };

	return cause < COUNT_OF(causes) ? causes[cause] : "unknown GCCause";
}

const char *mode_text(uint64_t mode)
{
#define MODE_TEXT(name, text) text,
	static const char *const modes[] = { KJVM_MODES(MODE_TEXT) };

	return mode < COUNT_OF(modes) ? modes[mode] : "unknown mode";
}

static const char *keep(struct reading *reading, const char *text)
{
	strings_add(&reading->texts, text);
	return reading->texts.failed ? "" : reading->texts.item[reading->texts.count - 1];
}

static int read_description(struct libkjvm *kjvm, struct reading *reading)
{
	const struct libkjvm_vm_status *status;
	const struct libkjvm_vm_info *vm;
	char exit[48] = "";
	int error = libkjvm_describe(kjvm, reading->id, &vm) ?:
		    libkjvm_status(kjvm, reading->id, &status);

	if (error)
		return error;
	if (!reading->has_heap && !(status->flags & LIBKJVM_VM_RESIDENT))
		return fail(-ESRCH, "VM %u is not running", reading->id);
	if (status->state == LIBKJVM_EXITED && !*status->cause)
		snprintf(exit, sizeof(exit), "the program exited with status %d", status->status);
	reading->failure = keep(reading, *exit ? exit : status->cause);
	reading->is_up = status->state == LIBKJVM_RUNNING && !(status->flags & LIBKJVM_VM_DOWN);
	reading->restarts = status->restarts;
	reading->is_paused = status->flags & LIBKJVM_VM_PAUSED;
	reading->uid = vm->uid;
	reading->name = keep(reading, status->name);
	reading->program = keep(reading, program_of(vm, false));
	return 0;
}

static int read_activity(struct libkjvm *kjvm, struct reading *reading)
{
	const struct libkjvm_activity *heap;
	int error = libkjvm_activity(kjvm, reading->id, &heap);

	if (error)
		return error;
	reading->pauses = calloc(heap->nr_pauses + 1, sizeof(*reading->pauses));
	reading->allocated = calloc(heap->nr_cpus + 1, sizeof(*reading->allocated));
	reading->regions = malloc(heap->nr_regions + 1);
	if (!reading->pauses || !reading->allocated || !reading->regions)
		return fail_no_memory();

	for (uint32_t i = 0; i < heap->nr_pauses; i++)
		reading->pauses[i] = *heap->pauses[i];
	memcpy(reading->allocated, heap->allocated, heap->nr_cpus * sizeof(*heap->allocated));
	memcpy(reading->regions, heap->regions, heap->nr_regions);
	reading->has_heap = true;
	reading->nr_pauses = heap->nr_pauses;
	reading->nr_cpus = heap->nr_cpus;
	reading->nr_regions = heap->nr_regions;
	reading->region_size = heap->region_size;
	reading->young_collector = keep(reading, heap->young_collector);
	reading->old_collector = keep(reading, heap->old_collector);
	return 0;
}

static int read_hooks(struct libkjvm *kjvm, struct reading *reading)
{
	const struct libkjvm_hook *const *hooks;
	int count = libkjvm_hooks(kjvm, reading->id, &hooks);

	if (count <= 0)
		return count;
	reading->hooks = calloc(count, sizeof(*reading->hooks));
	if (!reading->hooks)
		return fail_no_memory();
	for (int i = 0; i < count; i++) {
		reading->hooks[i] = *hooks[i];
		reading->hooks[i].kind = keep(reading, hooks[i]->kind);
		reading->hooks[i].name = keep(reading, hooks[i]->name);
	}
	reading->nr_hooks = count;
	return 0;
}

static int read_stats(struct libkjvm *kjvm, struct reading *reading)
{
	int state = libkjvm_stats(kjvm, reading->id, reading->stats, KJVM_NR_STATS);

	return state < 0 ? state : 0;
}

static void reading_free(struct reading *reading)
{
	free(reading->pauses);
	free(reading->allocated);
	free(reading->regions);
	free(reading->hooks);
	strings_free(&reading->texts);
}

static int add_reading(struct libkjvm *kjvm, uint32_t id, bool needs_heap,
		       struct readings *readings)
{
	struct reading reading = { .id = id };
	int error = read_activity(kjvm, &reading);

	if (error == -ESRCH && !needs_heap)
		error = 0;
	error = error ?: read_stats(kjvm, &reading) ?: read_description(kjvm, &reading) ?:
		read_hooks(kjvm, &reading) ?: strings_check(&reading.texts);
	if (error)
		reading_free(&reading);
	else
		readings->vm[readings->count++] = reading;
	return error;
}

static int take(struct libkjvm *kjvm, uint32_t id, bool needs_heap, struct readings *readings)
{
	const uint32_t *ids = &id;
	int count = id ? 1 : libkjvm_list(kjvm, &ids);

	*readings = (struct readings){};
	if (count < 0)
		return count;
	readings->vm = calloc(count + 1, sizeof(*readings->vm));
	if (!readings->vm)
		return fail_no_memory();
	for (int i = 0; i < count; i++) {
		int error = add_reading(kjvm, ids[i], needs_heap, readings);

		/* When reading all VMs, skip one that has not started yet or has just ended. */
		if (error && (id || error != -ESRCH))
			return error;
	}
	return 0;
}

int readings_take(struct libkjvm *kjvm, uint32_t id, struct readings *readings)
{
	return take(kjvm, id, true, readings);
}

int readings_take_all(struct libkjvm *kjvm, uint32_t id, struct readings *readings)
{
	return take(kjvm, id, false, readings);
}

void readings_free(struct readings *readings)
{
	for (size_t i = 0; i < readings->count; i++)
		reading_free(&readings->vm[i]);
	free(readings->vm);
	*readings = (struct readings){};
}

const struct reading *readings_find(const struct readings *readings, uint32_t id)
{
	for (size_t i = 0; i < readings->count; i++)
		if (readings->vm[i].id == id)
			return &readings->vm[i];
	return NULL;
}
