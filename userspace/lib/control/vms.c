// SPDX-License-Identifier: GPL-2.0
/* Listing, describing and killing VMs by their IDs. */
#include <errno.h>
#include <stdlib.h>

#include "common/host.h"
#include "lib/device/handle.h"
#include "lib/launch/launch.h"
#include "uapi/kjvm_resident.h"

#define SAME_STATE(name) _Static_assert(LIBKJVM_##name - KJVM_STATE_##name == 0, #name)

SAME_STATE(CREATED);
SAME_STATE(RUNNING);
SAME_STATE(EXITED);
SAME_STATE(KILLED);

int libkjvm_find(struct libkjvm *kjvm, const char *word)
{
	struct kjvm_ioc_find find = { .name = of_text(word) };
	unsigned long long number = strtoull(word, NULL, 10);
	int error = -ESRCH;

	if (word[strspn(word, "0123456789")])
		error = request(kjvm, KJVM_IOC_FIND, &find.request);
	else if (number && number <= INT32_MAX)
		return number;
	if (error == -ESRCH)
		return fail(error, "'%s' is not a VM's ID or name, as 'kjvm jps' lists them", word);
	return error ?: (int)find.id;
}

int libkjvm_list(struct libkjvm *kjvm, const uint32_t **ids)
{
	const struct buffer *answer = &kjvm->list_reply.answer[0];
	struct kjvm_ioc_list list = {};
	int error = query(kjvm, KJVM_IOC_LIST, &list.request, &list.ids, 1, &kjvm->list_reply);

	if (error)
		return error;
	*ids = (const uint32_t *)answer->data;
	return answer->size / sizeof(**ids);
}

/*
 * Adds the properties that the user gave to @options; they are the ones before java.class.path.
 * Returns the jar if the VM was started from one, which shows as a command that begins with the
 * whole class path. pack_properties() in launch/start.c writes what this reads.
 */
static const char *read_properties(const struct buffer *packed, struct strings *options,
				   const char **found_class_path)
{
	const char *class_path = NULL, *command = NULL, *rest;

	for (size_t at = 0; at < packed->size; at += strlen(packed->data + at) + 1) {
		const char *property = packed->data + at;

		class_path = class_path ?: after_prefix(property, CLASS_PATH_PROPERTY "=");
		command = after_prefix(property, COMMAND_PROPERTY "=") ?: command;
		if (!class_path)
			strings_addf(options, "-D%s", property);
	}
	*found_class_path = class_path ?: "";
	if (!class_path || !*class_path || !command)
		return NULL;
	rest = after_prefix(command, class_path);
	return rest && (!*rest || *rest == ' ') ? class_path : NULL;
}

int libkjvm_describe(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_vm_info **info)
{
	enum { OPTIONS, MAIN_CLASS, ARGUMENTS, PROPERTIES, NR_ANSWERS };
	struct reply *reply = &kjvm->vm_reply;
	struct strings *options = &reply->list[0], *arguments = &reply->list[1];
	struct kjvm_ioc_describe describe = { .id = id };
	const char *jar, *class_path;
	int error;

	error = query(kjvm, KJVM_IOC_DESCRIBE, &describe.request, &describe.options, NR_ANSWERS,
		      reply);
	if (error)
		return error;
	unpack_strings(&reply->answer[OPTIONS], options);
	unpack_strings(&reply->answer[ARGUMENTS], arguments);
	jar = read_properties(&reply->answer[PROPERTIES], options, &class_path);
	kjvm->vm = (struct libkjvm_vm_info){
		.state = describe.state,
		.uid = describe.uid,
		.pid = describe.pid,
		.main_class = reply->answer[MAIN_CLASS].data,
		.jar = jar,
		.arguments = public_list(arguments),
		.options = public_list(options),
		.class_path = class_path,
	};
	*info = &kjvm->vm;
	return strings_check(options) ?: strings_check(arguments);
}

int libkjvm_stats(struct libkjvm *kjvm, uint32_t id, uint64_t *values, size_t count)
{
	struct kjvm_ioc_stats stats = {
		.id = id,
		.values = { (uintptr_t)values, count * sizeof(*values) },
	};

	memset(values, 0, count * sizeof(*values));
	return request(kjvm, KJVM_IOC_STATS, &stats.request) ?: (int)stats.state;
}

int libkjvm_kill(struct libkjvm *kjvm, uint32_t id)
{
	struct kjvm_ioc_kill kill = { .id = id };

	return request(kjvm, KJVM_IOC_KILL, &kill.request);
}
