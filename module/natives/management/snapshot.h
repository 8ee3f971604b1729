/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of some threads at one moment. It is stored in the heap, so that it keeps the objects
 * and classes that it names alive. It is a list of entries, each of which is a reference in an
 * Object[] and a number at the same index of a long[].
 */
#ifndef KJVM_NATIVES_MANAGEMENT_SNAPSHOT_H
#define KJVM_NATIVES_MANAGEMENT_SNAPSHOT_H

#include "natives/management/threads.h"

/* The first entries of a snapshot. The threads follow, and then the synchronizers. */
enum {
	KJVM_SNAPSHOT_SLOTS,		/* the length of the result */
	KJVM_SNAPSHOT_SYNCHRONIZERS,	/* where they start; each is an object and its owner */
	KJVM_SNAPSHOT_END,
	KJVM_SNAPSHOT_THREADS
};

/*
 * The first entries of a thread. Its frames follow, each as a Class and a number that holds the
 * method's number and the bci. Then come its monitors, each as an object and the number of the
 * frame that entered it.
 */
enum {
	KJVM_ENTRY_THREAD,		/* the Thread, and its place in the result */
	KJVM_ENTRY_LOCK,		/* what it waits for, and its status */
	KJVM_ENTRY_OWNER,		/* that lock's owner, and the thread's own index */
	KJVM_ENTRY_BLOCKED_COUNT,
	KJVM_ENTRY_BLOCKED_MS,
	KJVM_ENTRY_WAITED_COUNT,
	KJVM_ENTRY_WAITED_MS,
	KJVM_ENTRY_NR_FRAMES,
	KJVM_ENTRY_NR_MONITORS,
	KJVM_ENTRY_FRAMES
};

/**
 * struct kjvm_snapshot - a snapshot, and what is wanted in it
 * @objects: a root for the references
 * @numbers: a root for the numbers
 * @ids: a root with a long[] of the threads' IDs, or with null for all threads
 * @depth: the most frames of each
 * @monitors: whether to list the monitors that each thread holds
 * @synchronizers: whether to list the ownable synchronizers that each thread owns
 */
struct kjvm_snapshot {
	jref *objects, *numbers;
	const jref *ids;
	u32 depth;
	bool monitors, synchronizers;
};

/* Pauses the VM, once or more. A GC point, and never pending. */
int kjvm_take_snapshot(struct kjvm_thread *thread, const struct kjvm_snapshot *snapshot);

#endif
