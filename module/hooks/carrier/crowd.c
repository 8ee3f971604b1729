// SPDX-License-Identifier: GPL-2.0
/* Counting the traits of the events that use a resource, and deciding who gets its reserve. */
#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/math64.h>

#include "hooks/carrier/crowd.h"

/* Fractions are in units of one in this many. */
#define WHOLE 65536

static u32 index_in(u32 table, const struct kjvm_traits *traits)
{
	return (traits->hashes[table / 2] >> (table % 2 * KJVM_CROWD_BITS)) % BIT(KJVM_CROWD_BITS);
}

static void count(struct kjvm_crowd *crowd, const struct kjvm_traits *traits, int change)
{
	u64 likeness = crowd->likeness;

	for (u32 table = 0; table < KJVM_CROWD_TABLES; table++) {
		u32 *cell = &crowd->counts[table][index_in(table, traits)];
		u64 old = *cell, new = old + change;

		likeness += new * new - old * old;
		WRITE_ONCE(*cell, new);
	}
	WRITE_ONCE(crowd->likeness, likeness);
	WRITE_ONCE(crowd->size, crowd->size + change);
}

void kjvm_crowd_add(struct kjvm_crowd *crowd, const struct kjvm_traits *traits)
{
	count(crowd, traits, 1);
}

void kjvm_crowd_remove(struct kjvm_crowd *crowd, const struct kjvm_traits *traits)
{
	count(crowd, traits, -1);
}

/*
 * How far an event's likeness is below the members' average. The result is 0 for a typical member,
 * and WHOLE for an event that lacks one trait which all members share.
 */
static u64 difference(const struct kjvm_crowd *crowd, const struct kjvm_traits *traits)
{
	u32 size = READ_ONCE(crowd->size) ?: 1;
	u64 average = div_u64(READ_ONCE(crowd->likeness), size), own = 0;

	for (u32 table = 0; table < KJVM_CROWD_TABLES; table++)
		own += READ_ONCE(crowd->counts[table][index_in(table, traits)]);
	return own < average ? div_u64((average - own) * WHOLE, 2 * size) : 0;
}

/*
 * The fuller the reserve is, the more an event must differ from the crowd to get in. If a second
 * flood gets in, its events become part of the crowd. Its later events then look typical, and are
 * refused while there is still room for other traffic.
 */
bool kjvm_crowd_admits(const struct kjvm_crowd *crowd, const struct kjvm_traits *traits, u64 used,
		       u64 limit)
{
	if (used < limit)
		return true;
	return used < 2 * limit && (used - limit) * WHOLE < difference(crowd, traits) * limit;
}
