// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.misc.VM. */
#include <linux/ktime.h>

#include "natives/io/files.h"
#include "natives/string_array.h"

static int get_id(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, KJVM_NOBODY);
}

/* The nanoseconds since a given second, or -1 if that is 2^32 seconds or more away. */
static int get_nano_time_adjustment(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 now = ktime_get_real_ns();
	s64 seconds = now / NSEC_PER_SEC - args[0].j;

	if (seconds >= 1LL << 32 || seconds <= -(1LL << 32))
		return kjvm_return_long(thread, -1);
	return kjvm_return_long(thread, seconds * NSEC_PER_SEC + now % NSEC_PER_SEC);
}

static int get_runtime_arguments(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_string_list(thread, &thread->vm->options->list);
}

static const struct kjvm_native methods[] = {
	{ "getNanoTimeAdjustment", "(J)J", get_nano_time_adjustment, KJVM_NATIVE_LEAF },
	{ "getRuntimeArguments", "()[Ljava/lang/String;", get_runtime_arguments },
	{ "getegid", "()J", get_id },
	{ "geteuid", "()J", get_id },
	{ "getgid", "()J", get_id },
	{ "getuid", "()J", get_id },
	{ "initialize", "()V", kjvm_native_nothing },
};

KJVM_NATIVES(VM, "jdk/internal/misc/VM", methods);
