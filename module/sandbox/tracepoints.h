/* SPDX-License-Identifier: GPL-2.0 */
/* The module's own tracepoints, for perf and ftrace. Sizes are in bytes. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kjvm

#if !defined(KJVM_SANDBOX_TRACEPOINTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define KJVM_SANDBOX_TRACEPOINTS_H

#include <linux/tracepoint.h>

#include "uapi/kjvm_monitor.h"

#define KJVM_TRACED_CAUSE_SIZE	40
#define KJVM_TRACED_NAME_SIZE	256

/* Any context. */
const char *kjvm_cause_text(enum kjvm_gc_cause cause);

/* Writes @size bytes: the start of a class's name, with dots and in printable ASCII, and a NUL. */
void kjvm_traced_name(char *to, size_t size, const char *name);

TRACE_EVENT(kjvm_gc_begin,
	TP_PROTO(u32 vm, enum kjvm_gc_cause cause, u64 used),
	TP_ARGS(vm, cause, used),
	TP_STRUCT__entry(
		__field(u32, vm)
		__field(u64, used)
		__array(char, cause, KJVM_TRACED_CAUSE_SIZE)
	),
	TP_fast_assign(
		__entry->vm = vm;
		__entry->used = used;
		strscpy_pad(__entry->cause, kjvm_cause_text(cause), KJVM_TRACED_CAUSE_SIZE);
	),
	TP_printk("vm=%u used=%llu cause=%s", __entry->vm, __entry->used, __entry->cause)
);

TRACE_DEFINE_ENUM(KJVM_GC_KIND_YOUNG);
TRACE_DEFINE_ENUM(KJVM_GC_KIND_FULL);
TRACE_DEFINE_ENUM(KJVM_GC_KIND_CONCURRENT);

TRACE_EVENT(kjvm_gc_end,
	TP_PROTO(u32 vm, const struct kjvm_gc_pause *pause),
	TP_ARGS(vm, pause),
	TP_STRUCT__entry(
		__field(u32, vm)
		__field(u32, kind)
		__field(u64, duration_ns)
		__field(u64, before)
		__field(u64, after)
		__field(u64, capacity)
		__array(char, cause, KJVM_TRACED_CAUSE_SIZE)
	),
	TP_fast_assign(
		__entry->vm = vm;
		__entry->kind = pause->kind;
		__entry->duration_ns = pause->duration;
		__entry->before = pause->before;
		__entry->after = pause->after;
		__entry->capacity = pause->capacity;
		strscpy_pad(__entry->cause, kjvm_cause_text(pause->cause), KJVM_TRACED_CAUSE_SIZE);
	),
	TP_printk("vm=%u kind=%s duration_ns=%llu before=%llu after=%llu capacity=%llu cause=%s",
		  __entry->vm,
		  __print_symbolic(__entry->kind, { KJVM_GC_KIND_YOUNG, "young" },
				   { KJVM_GC_KIND_FULL, "full" },
				   { KJVM_GC_KIND_CONCURRENT, "concurrent" }),
		  __entry->duration_ns, __entry->before, __entry->after, __entry->capacity,
		  __entry->cause)
);

/* All threads have stopped, which took @sync_ns. */
TRACE_EVENT(kjvm_safepoint_begin,
	TP_PROTO(u32 vm, u64 sync_ns),
	TP_ARGS(vm, sync_ns),
	TP_STRUCT__entry(
		__field(u32, vm)
		__field(u64, sync_ns)
	),
	TP_fast_assign(
		__entry->vm = vm;
		__entry->sync_ns = sync_ns;
	),
	TP_printk("vm=%u sync_ns=%llu", __entry->vm, __entry->sync_ns)
);

/* @duration_ns includes the time to stop them. */
TRACE_EVENT(kjvm_safepoint_end,
	TP_PROTO(u32 vm, u64 duration_ns),
	TP_ARGS(vm, duration_ns),
	TP_STRUCT__entry(
		__field(u32, vm)
		__field(u64, duration_ns)
	),
	TP_fast_assign(
		__entry->vm = vm;
		__entry->duration_ns = duration_ns;
	),
	TP_printk("vm=%u duration_ns=%llu", __entry->vm, __entry->duration_ns)
);

/* @size is that of the class file. */
DECLARE_EVENT_CLASS(kjvm_class,
	TP_PROTO(u32 vm, const char *name, u32 length, u32 size),
	TP_ARGS(vm, name, length, size),
	TP_STRUCT__entry(
		__field(u32, vm)
		__field(u32, size)
		__dynamic_array(char, name, min_t(u32, length + 1, KJVM_TRACED_NAME_SIZE))
	),
	TP_fast_assign(
		__entry->vm = vm;
		__entry->size = size;
		kjvm_traced_name(__get_dynamic_array(name), __get_dynamic_array_len(name), name);
	),
	TP_printk("vm=%u size=%u name=%s", __entry->vm, __entry->size, __get_str(name))
);

DEFINE_EVENT(kjvm_class, kjvm_class_load,
	TP_PROTO(u32 vm, const char *name, u32 length, u32 size),
	TP_ARGS(vm, name, length, size)
);

DEFINE_EVENT(kjvm_class, kjvm_class_unload,
	TP_PROTO(u32 vm, const char *name, u32 length, u32 size),
	TP_ARGS(vm, name, length, size)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH sandbox
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE tracepoints
#include <trace/define_trace.h>
