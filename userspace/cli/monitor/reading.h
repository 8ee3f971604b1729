/* SPDX-License-Identifier: GPL-2.0 */
/* Snapshots of the running VMs, taken without pausing them. */
#ifndef KJVM_READING_H
#define KJVM_READING_H

#include "cli/base/command.h"
#include "cli/output/json.h"
#include "uapi/kjvm_monitor.h"

/* A snapshot of one VM. Its texts must be escaped before they are printed. */
struct reading {
	uint32_t id, uid;
	bool is_paused;
	bool is_up;			/* it runs, and is not down */
	bool has_heap;			/* if not, only its description and its hooks are known */
	uint32_t restarts;
	const char *failure;		/* why it last crashed or has ended, or empty */
	const char *name;		/* empty if it has none */
	const char *program;
	const char *young_collector, *old_collector;
	uint64_t stats[KJVM_NR_STATS];

	struct kjvm_gc_pause *pauses;	/* oldest first */
	uint64_t *allocated;		/* by CPU */
	uint8_t *regions;
	struct libkjvm_hook *hooks;
	uint32_t nr_pauses, nr_cpus, nr_regions, region_size, nr_hooks;

	struct strings texts;
};

struct readings {
	struct reading *vm;
	size_t count;
};

/* Reads the VM with that @id, which must be running; or, for 0, all that are. */
int readings_take(struct libkjvm *kjvm, uint32_t id, struct readings *readings);

/* The same, with the resident VMs that are down or have ended. */
int readings_take_all(struct libkjvm *kjvm, uint32_t id, struct readings *readings);
void readings_free(struct readings *readings);

const struct reading *readings_find(const struct readings *readings, uint32_t id);

/* The main class or the jar, without its package or folder unless @whole. */
const char *program_of(const struct libkjvm_vm_info *vm, bool whole);

/* What follows @prefix in the last of a VM's options that has it, or NULL. */
const char *option_of(const struct libkjvm_vm_info *vm, const char *prefix);

/* The setting of -XX:+@name or -XX:-@name. */
bool flag_of(const struct libkjvm_vm_info *vm, const char *name, bool by_default);

/* Writes what names a hook, and its counters, into an open JSON object. */
void write_hook_members(struct json *json, const struct libkjvm_hook *hook);

const char *cause_text(uint64_t cause);

/* The text of an enum kjvm_mode, such as "mixed mode". */
const char *mode_text(uint64_t mode);

#endif
