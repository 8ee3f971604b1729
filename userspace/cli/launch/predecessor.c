// SPDX-License-Identifier: GPL-2.0
/* Finding the VM to replace: by its ID, by the new one's name, or by the program that it runs. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "predecessor.h"

#define NAME_OPTION "--name="

static const char *given_name(const struct command_line *line)
{
	const char *name = NULL;

	for (size_t i = 0; i < line->vm_options.count; i++)
		name = after_prefix(line->vm_options.item[i], NAME_OPTION) ?: name;
	return name;
}

static const char *after_last(const char *text, char separator)
{
	const char *last = strrchr(text, separator);

	return last ? last + 1 : text;
}

/* Whether @vm runs the program of @line. Foo.java and Foo.class both match a main class Foo. */
static bool runs_program(const struct libkjvm_vm_info *vm, const struct command_line *line)
{
	const char *file = after_last(line->program, '/'), *suffix;

	if (line->is_jar || vm->jar)
		return line->is_jar && vm->jar && !strcmp(file, after_last(vm->jar, '/'));
	suffix = after_prefix(file, after_last(vm->main_class, '.'));
	return !strcmp(line->program, vm->main_class) ||
	       (suffix && (!strcmp(suffix, ".java") || !strcmp(suffix, ".class")));
}

/* A script that is down has ended, but its guards are what a new version must replace. */
static bool is_in_service(const struct libkjvm_vm_status *status)
{
	return (status->state == LIBKJVM_RUNNING || status->flags & LIBKJVM_VM_DOWN) &&
	       status->flags & LIBKJVM_VM_RESIDENT && !(status->flags & LIBKJVM_VM_STOPPING);
}

static int find_by_program(struct libkjvm *kjvm, const struct command_line *line)
{
	const uint32_t *ids;
	int count = libkjvm_list(kjvm, &ids), found = 0;

	for (int i = 0; i < count; i++) {
		const struct libkjvm_vm_status *status;
		const struct libkjvm_vm_info *vm;

		if (libkjvm_describe(kjvm, ids[i], &vm) || libkjvm_status(kjvm, ids[i], &status) ||
		    vm->uid != geteuid() || !is_in_service(status) || !runs_program(vm, line))
			continue;
		if (found)
			return fail(-ENOTUNIQ, "VMs %d and %u both run %s; write --replace=ID", found,
				    ids[i], line->program);
		found = ids[i];
	}
	return count < 0 ? count : found;
}

/* Returns an ID, or 0 for none. */
static int find(struct libkjvm *kjvm, const struct command_line *line, const char *name)
{
	int found;

	if (line->replaced)
		return libkjvm_find(kjvm, line->replaced);
	if (!name && line->code)
		return fail(-EINVAL, "--replace cannot tell which VM runs this code; %s",
			    "give --name, or write --replace=ID");
	if (!name)
		return find_by_program(kjvm, line);
	found = libkjvm_find_own(kjvm, name);
	return found == -ESRCH ? 0 : found;
}

int find_predecessor(struct libkjvm *kjvm, struct command_line *line, uint32_t *id)
{
	const struct libkjvm_vm_status *status;
	const char *name = given_name(line);
	int found = find(kjvm, line, name), error;

	*id = 0;
	if (found <= 0)
		return found;
	error = libkjvm_status(kjvm, found, &status);
	if (error)
		return error;
	if (!name && *status->name)
		strings_addf(&line->vm_options, NAME_OPTION "%s", status->name);
	*id = found;
	return strings_check(&line->vm_options);
}
