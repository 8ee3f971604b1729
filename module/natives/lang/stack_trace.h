/* SPDX-License-Identifier: GPL-2.0 */
/* Turning frames into StackTraceElements. */
#ifndef KJVM_NATIVES_LANG_STACK_TRACE_H
#define KJVM_NATIVES_LANG_STACK_TRACE_H

#include "runtime/stack/backtrace.h"

/* Fills in *@element, a StackTraceElement. The caller keeps the method alive. A GC point. */
int kjvm_describe_frame(struct kjvm_thread *thread, const jref *element,
			struct kjvm_trace_entry frame);

#endif
