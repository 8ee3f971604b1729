// SPDX-License-Identifier: GPL-2.0
/* The natives of call sites and of MethodHandle. */
#include "natives/invoke/member_names.h"
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"

#define J_CALL_SITE "Ljava/lang/invoke/CallSite;"

/* A linked call site reads its target at each call, so there is no cached target to invalidate. */
static int set_target(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	kjvm_release_fence();
	kjvm_set_ref(thread, args[0].ref, CallSite_target, args[1].ref);
	smp_mb(); /* a volatile store: no later load may come before it */
	return 0;
}

static const struct kjvm_native site_methods[] = {
	{ "clearCallSiteContext", "(L" KJVM_HANDLE_NATIVES "$CallSiteContext;)V",
	  kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "setCallSiteTargetNormal", "(" J_CALL_SITE J_METHOD_HANDLE ")V", set_target,
	  KJVM_NATIVE_LEAF },
	{ "setCallSiteTargetVolatile", "(" J_CALL_SITE J_METHOD_HANDLE ")V", set_target,
	  KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(CallSiteTargets, KJVM_HANDLE_NATIVES, site_methods);

/* Calls in bytecode are linked to other methods, so only reflection can reach this native. */
static int refuse_reflection(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw(thread, KJVM_UnsupportedOperationException,
			  "MethodHandle.%.*s cannot be invoked reflectively",
			  KJVM_NAME_ARG(kjvm_frame_of(args)->method->info->name));
}

static const struct kjvm_native handle_methods[] = {
	{ "invoke", "([" J_OBJECT ")" J_OBJECT, refuse_reflection },
	{ "invokeExact", "([" J_OBJECT ")" J_OBJECT, refuse_reflection },
};

KJVM_NATIVES(MethodHandle, "java/lang/invoke/MethodHandle", handle_methods);
