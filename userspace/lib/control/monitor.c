// SPDX-License-Identifier: GPL-2.0
/* Watching a VM at work: its heap's activity, and samples of its stacks. */
#include <errno.h>

#include "lib/device/handle.h"
#include "uapi/kjvm_monitor.h"

#define NR_NAMES	5
#define SAMPLES_ROOM	(2 * KJVM_PROFILE_MIN_CAPACITY)

_Static_assert(LIBKJVM_PROFILE_ALL - KJVM_PROFILE_ALL == 0, "the flags are passed on");

int libkjvm_activity(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_activity **activity)
{
	enum { NAMES, PAUSES, ALLOCATED, REGIONS, NR_ANSWERS };
	struct reply *reply = &kjvm->activity_reply;
	struct buffer *answer = reply->answer, *pauses = &answer[NAMES];
	struct kjvm_ioc_activity args = { .id = id };
	struct strings *names = &reply->list[0];
	int error;

	error = query(kjvm, KJVM_IOC_ACTIVITY, &args.request, &args.names, NR_ANSWERS, reply);
	if (error)
		return error;
	unpack_strings(&answer[NAMES], names);
	if (strings_check(names))
		return -ENOMEM;
	if (names->count < NR_NAMES || args.pause_size < sizeof(struct kjvm_gc_pause))
		return fail(-EPROTO, "the module's account of VM %u's heap is incomplete", id);

	/* The names have been copied, so their buffer can hold the list of pauses. */
	buffer_truncate(pauses, 0);
	for (size_t at = 0; at < answer[PAUSES].size; at += args.pause_size)
		buffer_add(pauses, &(const char *){ answer[PAUSES].data + at }, sizeof(void *));
	kjvm->activity = (struct libkjvm_activity){
		.eden = names->item[0],
		.survivor = names->item[1],
		.old = names->item[2],
		.young_collector = names->item[3],
		.old_collector = names->item[4],
		.pauses = (const struct kjvm_gc_pause *const *)pauses->data,
		.allocated = (const uint64_t *)answer[ALLOCATED].data,
		.regions = (const uint8_t *)answer[REGIONS].data,
		.nr_pauses = pauses->size / sizeof(void *),
		.nr_cpus = answer[ALLOCATED].size / sizeof(uint64_t),
		.nr_regions = answer[REGIONS].size,
		.region_size = args.region_size,
	};
	*activity = &kjvm->activity;
	return buffer_check(pauses);
}

static int show_samples(const struct buffer *samples, libkjvm_sample_fn show, void *context)
{
	int error = 0;

	for (size_t at = 0; !error && at < samples->size;) {
		const struct kjvm_sample *record = (const void *)(samples->data + at);
		struct buffer packed = { .data = (char *)(record + 1), .size = record->size };
		struct strings names = {};

		unpack_strings(&packed, &names);
		error = strings_check(&names);
		if (!error && names.count)
			error = show(&(struct libkjvm_sample){
				.thread = names.item[0],
				.frames = public_list(&names) + 1,
				.nr_frames = names.count - 1,
				.weight = record->weight,
				.is_truncated = !!(record->flags & KJVM_SAMPLE_TRUNCATED),
			}, context);
		strings_free(&names);
		at += (sizeof(*record) + record->size + KJVM_RECORD_ALIGN - 1) & -KJVM_RECORD_ALIGN;
	}
	return error;
}

int libkjvm_profile(struct libkjvm *kjvm, uint32_t id, unsigned int flags, uint32_t period_us,
		    uint32_t duration_us, libkjvm_sample_fn show, void *context)
{
	struct buffer samples = {};
	struct kjvm_ioc_profile args = {
		.request.flags = flags,
		.id = id,
		.period = period_us,
		.duration = duration_us,
		.samples = { (uintptr_t)buffer_extend(&samples, SAMPLES_ROOM), SAMPLES_ROOM },
	};
	int error = buffer_check(&samples) ?: request(kjvm, KJVM_IOC_PROFILE, &args.request);

	if (!error) {
		buffer_truncate(&samples, args.samples.size);
		error = show_samples(&samples, show, context);
	}
	buffer_free(&samples);
	return error ?: (int)args.lost;
}
