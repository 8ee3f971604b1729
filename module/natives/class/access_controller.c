// SPDX-License-Identifier: GPL-2.0
/* java.security.AccessController: the protection domains on a stack. */
#include "natives/class/class.h"

/*
 * The slots of two arguments of executePrivileged(). That method passes both to a native after the
 * action has run. So the slots are live all that time, and collections keep them up to date.
 */
enum { PRIVILEGED_CONTEXT = 1, PRIVILEGED_CALLER };

static bool is_privileged(struct kjvm_thread *thread, const struct kjvm_method *method)
{
	return method->class == thread->vm->known[KJVM_AccessController] &&
	       kjvm_name_is(method->info->name, "executePrivileged");
}

static jref domain_of(struct kjvm_thread *thread, jref mirror)
{
	return mirror ? kjvm_get_ref(thread, mirror, Class_protectionDomain) : KJVM_NULL;
}

/*
 * Counts the protection domains from the top of the stack down to the first privileged frame, and
 * stores them if @array is not NULL. Sets *@privileged to that frame. Consecutive frames with the
 * same domain count once.
 */
static int list_domains(struct kjvm_thread *thread, const jref *array,
			const union kjvm_slot **privileged)
{
	jref *previous = kjvm_handle(thread, KJVM_NULL);
	struct kjvm_walk walk;
	int count = 0;

	*privileged = NULL;
	kjvm_for_each_frame(&walk, thread) {
		int status = kjvm_work(thread, 1);
		jref domain;

		if (status)
			return status;
		if (is_privileged(thread, walk.method))
			*privileged = walk.fp;
		domain = domain_of(thread, *privileged ? walk.fp[PRIVILEGED_CALLER].ref :
							 walk.method->class->mirror);
		if (domain && domain != *previous) {
			if (array && count < kjvm_length(thread, *array))
				kjvm_set_element(thread, *array, count, domain);
			*previous = domain;
			count++;
		}
		if (*privileged)
			break;
	}
	return count;
}

static int get_stack_context(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *domains = kjvm_handle(thread, KJVM_NULL);
	const union kjvm_slot *privileged;
	int count = list_domains(thread, NULL, &privileged);
	jref context;

	if (count > 0) {
		*domains = kjvm_new_known_array(thread, KJVM_ProtectionDomain, count);
		count = *domains ? list_domains(thread, domains, &privileged) : -KJVM_THROWN;
	}
	if (count < 0)
		return count;
	/* The library expects null if only system code is running, in a privileged block. */
	if (!count && privileged && !privileged[PRIVILEGED_CONTEXT].ref)
		return kjvm_return_ref(thread, KJVM_NULL);

	context = kjvm_new_known(thread, KJVM_AccessControlContext);
	if (!context)
		return -KJVM_THROWN;
	kjvm_set_ref(thread, context, AccessControlContext_context, *domains);
	kjvm_set(thread, u8, context, AccessControlContext_isAuthorized, true);
	if (privileged) {
		kjvm_set(thread, u8, context, AccessControlContext_isPrivileged, true);
		kjvm_set_ref(thread, context, AccessControlContext_privilegedContext,
			     privileged[PRIVILEGED_CONTEXT].ref);
	}
	return kjvm_return_ref(thread, context);
}

static int get_inherited_context(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!thread->object)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_ref(thread, kjvm_get_ref(thread, thread->current_object,
						    Thread_inheritedAccessControlContext));
}

static int get_protection_domain(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, domain_of(thread, args[0].ref));
}

static const struct kjvm_native methods[] = {
	{ "getStackAccessControlContext", "()Ljava/security/AccessControlContext;",
	  get_stack_context },
	{ "getInheritedAccessControlContext", "()Ljava/security/AccessControlContext;",
	  get_inherited_context },
	{ "getProtectionDomain", "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;",
	  get_protection_domain },
	{ "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", kjvm_native_nothing,
	  KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(AccessController, "java/security/AccessController", methods);
