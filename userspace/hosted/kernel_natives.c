// SPDX-License-Identifier: GPL-2.0
/* Empty tables for the native methods that need a kernel. natives/absent.c has them throw. */
#include "hooks/hook.h"
#include "natives/natives.h"

#define NO_NATIVES(id) const struct kjvm_natives kjvm_natives_##id = { KJVM_NAME_INIT("") };

KJVM_KERNEL_NATIVE_CLASSES(NO_NATIVES)

/* Without those methods no VM gets carriers. */
void kjvm_carriers_destroy(struct kjvm_carriers *pool)
{
	WARN_ON(1);
}
