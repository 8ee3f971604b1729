/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling a flood from the traffic beside it. A filter's queue and a VM's carriers each have a
 * limit, and beyond that a reserve of the same size. The reserve is only for events that are
 * unlike those which have used up the limit.
 *
 * An event has a few traits, such as its source address and its destination port. A crowd is the
 * set of events that use a resource. It counts how many of its members have each trait. An event's
 * likeness is the sum of the counts for its own traits. A flood to one port from any number of
 * senders has a high likeness, and so has a flood from one sender to any number of ports. Other
 * traffic has a lower one.
 */
#ifndef KJVM_HOOKS_CARRIER_CROWD_H
#define KJVM_HOOKS_CARRIER_CROWD_H

#include <linux/types.h>

#define KJVM_NR_TRAITS		5

/* Each trait is counted in two tables, so that one collision does not make two events alike. */
#define KJVM_CROWD_TABLES	(2 * KJVM_NR_TRAITS)
#define KJVM_CROWD_BITS		7

/* A keyed hash of each trait. */
struct kjvm_traits {
	u16 hashes[KJVM_NR_TRAITS];
};

/**
 * struct kjvm_crowd - the events that use a resource; zeroed, it is empty
 * @size: the number of events
 * @likeness: the sum of their likenesses, which is the sum of the squares of @counts
 * @counts: by table and hash
 *
 * The lock of the structure that contains the crowd guards all changes.
 */
struct kjvm_crowd {
	u32 size;
	u64 likeness;
	u32 counts[KJVM_CROWD_TABLES][1 << KJVM_CROWD_BITS];
};

void kjvm_crowd_add(struct kjvm_crowd *crowd, const struct kjvm_traits *traits);
void kjvm_crowd_remove(struct kjvm_crowd *crowd, const struct kjvm_traits *traits);

/**
 * kjvm_crowd_admits() - whether there is room for an event
 * @crowd: the events that use the resource
 * @traits: the traits of the new event
 * @used: how much of the resource they use
 * @limit: the amount that is open to all events, in the same unit; the reserve lies beyond it
 *
 * Context: Any. Without the owner's lock, the answer may be off by the events that come and go.
 */
bool kjvm_crowd_admits(const struct kjvm_crowd *crowd, const struct kjvm_traits *traits, u64 used,
		       u64 limit);

#endif
