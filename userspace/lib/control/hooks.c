// SPDX-License-Identifier: GPL-2.0
/* Listing a VM's hooks. */
#include <errno.h>

#include "lib/device/handle.h"
#include "uapi/kjvm_hooks.h"

int libkjvm_hooks(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_hook *const **hooks)
{
	enum { INFOS, HOOKS, POINTERS };
	struct buffer *answer = kjvm->hooks_reply.answer;
	struct kjvm_ioc_hooks list = { .id = id };
	struct libkjvm_hook *hook, **pointers;
	size_t count;
	int error;

	error = query(kjvm, KJVM_IOC_HOOKS, &list.request, &list.hooks, 1, &kjvm->hooks_reply);
	if (error)
		return error;
	count = answer[INFOS].size / list.info_size;
	hook = buffer_extend(&answer[HOOKS], (count + 1) * sizeof(*hook));
	pointers = buffer_extend(&answer[POINTERS], (count + 1) * sizeof(*pointers));
	if (!hook || !pointers)
		return fail_no_memory();

	for (size_t i = 0; i < count; i++) {
		const struct kjvm_hook_info *info =
			(void *)(answer[INFOS].data + i * list.info_size);

		hook[i] = (struct libkjvm_hook){
			.id = info->id,
			.is_daemon = !!(info->flags & KJVM_HOOK_DAEMON),
			.is_guard = !!(info->flags & KJVM_HOOK_GUARD),
			.kind = info->kind,
			.name = info->name,
#define COPY_COUNTER(NAME, name, text) .name = info->counters[KJVM_HOOK_##NAME],
			KJVM_HOOK_COUNTERS(COPY_COUNTER)
		};
		pointers[i] = &hook[i];
	}
	pointers[count] = NULL;
	*hooks = (const struct libkjvm_hook *const *)pointers;
	return count;
}
