// SPDX-License-Identifier: GPL-2.0
/* The hash of a name. */

#include <linux/cache.h>
#include <linux/random.h>
#include <linux/siphash.h>

#include "lib/name.h"

static hsiphash_key_t key __read_mostly;

void kjvm_name_hash_init(void)
{
	get_random_bytes(&key, sizeof(key));
}

u32 kjvm_name_hash(struct kjvm_name name)
{
	return hsiphash(name.bytes, name.length, &key);
}
