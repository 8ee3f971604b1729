/* SPDX-License-Identifier: GPL-2.0 */
/* Filling in a MemberName for a member. @name is a slot or a handle that holds the MemberName. */
#ifndef KJVM_NATIVES_INVOKE_MEMBER_NAMES_H
#define KJVM_NATIVES_INVOKE_MEMBER_NAMES_H

#include "runtime/invoke/member_name.h"

#define KJVM_HANDLE_NATIVES "java/lang/invoke/MethodHandleNatives"

/*
 * @named is the class through which @method was found. @selects says whether calls are to be
 * dispatched on the receiver. A GC point, and can be pending.
 */
int kjvm_name_method(struct kjvm_thread *thread, const jref *name, const struct kjvm_class *named,
		     struct kjvm_method *method, bool selects);

void kjvm_name_field(struct kjvm_thread *thread, const jref *name, const struct kjvm_field *field,
		     bool writes);

#endif
