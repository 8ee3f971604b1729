// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.perf.Perf: the library's own counters, which only it reads. */
#include "natives/direct/direct.h"
#include "natives/natives.h"

/* (String name, int variability, int units, long value) */
static int create_long(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 address;

	return kjvm_prepare_direct_buffer(thread) ?:
	       kjvm_direct_new_long(thread, args[4].j, &address) ?:
	       kjvm_return_direct_buffer(thread, address);
}

static int high_res_counter(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_uptime_ns(thread->vm->sandbox));
}

static int high_res_frequency(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, NSEC_PER_SEC);
}

static const struct kjvm_native methods[] = {
	{ "createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long },
	{ "highResCounter", "()J", high_res_counter },
	{ "highResFrequency", "()J", high_res_frequency },
};

KJVM_NATIVES(Perf, "jdk/internal/perf/Perf", methods);
