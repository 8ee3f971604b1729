// SPDX-License-Identifier: GPL-2.0
/* kjvm.net.Address, whose equals() is on the path of every packet that is looked up in a map. */
#include "natives/natives.h"

/* Compares bytes, which is right because all fields are final primitives and padding is zero. */
static int equals(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_class(thread, args[0].ref);
	u32 difference = 0;

	if (!args[1].ref || kjvm_class(thread, args[1].ref) != class)
		return kjvm_return_int(thread, false);
	for (u32 at = KJVM_FIELDS_OFFSET; at < class->instance_size; at += sizeof(u32))
		difference |= *(u32 *)kjvm_at(thread, args[0].ref, at) ^
			      *(u32 *)kjvm_at(thread, args[1].ref, at);
	return kjvm_return_int(thread, !difference);
}

static const struct kjvm_native methods[] = {
	{ "equals", "(Ljava/lang/Object;)Z", equals, KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(Address, "kjvm/net/Address", methods);
