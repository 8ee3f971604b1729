// SPDX-License-Identifier: GPL-2.0
/*
 * sun.nio.fs.LinuxWatchService. It waits for inotify and for a pair of sockets, by which its other
 * threads wake it. Each of those is one of the host's queues here.
 */
#include "natives/io/transfer.h"

/* Where the fields wd, mask, cookie, len and name are in an event. */
static const s32 event_offsets[] = { 0, 4, 8, 12, 16 };

static int get_event_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, event_offsets[ARRAY_SIZE(event_offsets) - 1]);
}

static int get_event_offsets(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_INT],
				    ARRAY_SIZE(event_offsets));

	if (array)
		memcpy(kjvm_elements(thread, array), event_offsets, sizeof(event_offsets));
	return kjvm_return_new(thread, array);
}

static int return_number(struct kjvm_thread *thread, int result)
{
	return result < 0 ? kjvm_throw_unix(thread, result) : kjvm_return_int(thread, result);
}

static int create_queue(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_number(thread, kjvm_on_fd(thread, KJVM_OP(QUEUE_CREATE)));
}

/* Both ends are one descriptor. Closing it twice is harmless, since numbers are given in turn. */
static int create_pair(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 *ends;
	int fd;

	if (!args[0].ref || kjvm_length(thread, args[0].ref) < 2)
		return kjvm_throw_unix(thread, -EINVAL);
	fd = kjvm_on_fd(thread, KJVM_OP(QUEUE_CREATE));
	if (fd < 0)
		return kjvm_throw_unix(thread, fd);
	ends = kjvm_elements(thread, args[0].ref);
	ends[0] = fd;
	ends[1] = fd;
	return 0;
}

/* (int fd, long path, int mask) */
static int add_watch(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_WATCH, .fd = args[0].i, .mode = args[3].u);

	return return_number(thread, kjvm_on_memory(thread, request, args[1].j));
}

static int remove_watch(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, kjvm_on_fd(thread, KJVM_OP(QUEUE_UNWATCH, .fd = args[0].i,
								  .offset = args[1].i)));
}

static int wait_for_either(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_number(thread, kjvm_on_fd(thread, KJVM_OP(QUEUE_WAIT, .fd = args[0].i,
								.other_fd = args[1].i)));
}

/* Reading a queue never waits, so there is nothing to configure. */
static const struct kjvm_native methods[] = {
	{ "configureBlocking", "(IZ)V", kjvm_native_nothing },
	{ "eventOffsets", "()[I", get_event_offsets },
	{ "eventSize", "()I", get_event_size },
	{ "inotifyAddWatch", "(IJI)I", add_watch },
	{ "inotifyInit", "()I", create_queue },
	{ "inotifyRmWatch", "(II)V", remove_watch },
	{ "poll", "(II)I", wait_for_either },
	{ "socketpair", "([I)V", create_pair },
};

KJVM_NATIVES(LinuxWatchService, "sun/nio/fs/LinuxWatchService", methods);
