// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping java.lang.foreign's ways out of the VM closed. Arenas and segments work, because Unsafe
 * checks each access against the VM's own blocks of direct memory. The kernel's safety rests on
 * that check, and on there being no native that calls an address. The refusals here only come
 * earlier, and give the reason.
 */
#include "natives/class/class.h"

#define REASON "kjvm has no foreign functions or raw addresses"

/* (Class<?> caller, Class<?> owner, String method, ...) is asked before each restricted method. */
static int ensure_native_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *owner = kjvm_class_argument(thread, args[1].ref);
	char method[64] = "";

	if (IS_ERR(owner))
		return PTR_ERR(owner);
	if (args[0].ref && kjvm_mirrored(thread, args[0].ref)->flags & KJVM_CLASS_TRUSTED)
		return 0;
	/* Loading a library fails later, with the UnsatisfiedLinkError that programs expect. */
	if (kjvm_name_is(owner->name, "java/lang/System") ||
	    kjvm_name_is(owner->name, "java/lang/Runtime"))
		return 0;
	if (args[2].ref)
		kjvm_encode_string(thread, args[2].ref, method, sizeof(method));
	kjvm_throw(thread, KJVM_IllegalCallerException, REASON ", so it refuses ");
	kjvm_say_class(thread, owner);
	return kjvm_say(thread, ".%s", method);
}

#define PARAMETERS "Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;"

static const struct kjvm_native access_methods[] = {
	{ "ensureNativeAccess", "(" PARAMETERS ")V", ensure_native_access, KJVM_NATIVE_INTRINSIC },
	{ "ensureNativeAccess", "(" PARAMETERS "Z)V", ensure_native_access, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(NativeAccess, "jdk/internal/reflect/Reflection", access_methods);

static int native_linker(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw(thread, KJVM_UnsupportedOperationException, REASON);
}

static const struct kjvm_native linker_methods[] = {
	{ "nativeLinker", "()Ljava/lang/foreign/Linker;", native_linker, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(Linker, "java/lang/foreign/Linker", linker_methods);
