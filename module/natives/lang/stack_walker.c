// SPDX-License-Identifier: GPL-2.0
/*
 * java.lang.StackWalker. A walk runs as a task, and the frames below the task do not change while
 * it lasts. So the task can remember where the next batch starts, where Java cannot tamper with it.
 * The anchor that Java is given only identifies the task, by its offset in the VM stack.
 */
#include "exec/continuation/frozen.h"
#include "natives/lang/stack_trace.h"
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "runtime/invoke/member_name.h"
#include "runtime/sync/monitor.h"

/* From StackStreamFactory. */
#define FILL_CLASS_REFS_ONLY	0x2
#define GET_CALLER_CLASS	0x4
#define SHOW_HIDDEN_FRAMES	0x20
#define FILL_LIVE_STACK_FRAMES	0x100

/* From ClassFrameInfo. */
#define MEMBER_INFO_FLAGS	0xffffff

/**
 * struct batch - one filling of Java's buffer
 * @mode: flags from the above
 * @continuation: a slot with the continuation whose frozen frames are walked, or with null
 * @seen: the lowest frame that has been reported or passed over. This is its offset in the VM
 *	stack, or the cursor in the continuation's frames.
 * @frames: a slot with the buffer, of Class or of StackFrameInfo
 * @start: the first element to fill
 * @size: how many, at most
 * @walker: AbstractStackWalker
 * @first: this is the first batch, which must skip the frames of the walker itself
 */
struct batch {
	u64 mode;
	const jref *continuation;
	u32 seen;
	const jref *frames;
	s32 start, size;
	const struct kjvm_class *walker;
	bool first;
};

static bool is_caller_sensitive(const struct kjvm_method *method)
{
	return (method->class->flags & KJVM_CLASS_TRUSTED) &&
	       (method->info->hints & KJVM_HINT_CALLER_SENSITIVE);
}

static u32 member_flags(const struct kjvm_method *method)
{
	u32 flags = method->info->access & KJVM_METHOD_MODIFIERS;
	enum kjvm_reference_kind kind = kjvm_method_is_static(method) ? REF_invokeStatic :
									REF_invokeSpecial;

	return flags | (kjvm_is_constructor(method) ? MN_IS_CONSTRUCTOR : MN_IS_METHOD) |
	       kind << MN_REFERENCE_KIND_SHIFT;
}

/* Throws unless @info is a StackFrameInfo with a MemberName. */
static jref member_of(struct kjvm_thread *thread, jref info)
{
	jref member = KJVM_NULL;

	if (kjvm_is_instance(thread, info, KJVM_StackFrameInfo))
		member = kjvm_get_ref(thread, info, StackFrameInfo_memberName);
	if (kjvm_is_instance(thread, member, KJVM_MemberName))
		return member;
	kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	return KJVM_NULL;
}

/* -Djdk.tracePinnedThreads asks for the monitors that each frame holds. */
static int report_monitors(struct kjvm_thread *thread, const struct batch *batch, s32 at)
{
	const struct kjvm_lock_record *records = thread->locks.records;
	u32 first, end = thread->locks.count;
	jref monitors, info;

	while (end && records[end - 1].frame > batch->seen)
		end--;
	for (first = end; first && records[first - 1].frame == batch->seen;)
		first--;
	thread->budget -= thread->locks.count - first;
	monitors = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_REF], end - first);
	if (!monitors)
		return -KJVM_THROWN;
	for (u32 i = first; i < end; i++)
		kjvm_set_element(thread, monitors, i - first, records[i].object);
	info = kjvm_get_element(thread, *batch->frames, at);
	if (!kjvm_is_instance(thread, info, KJVM_LiveStackFrameInfo))
		return kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	kjvm_set_ref(thread, info, LiveStackFrameInfo_monitors, monitors);
	return 0;
}

static int report_frame(struct kjvm_thread *thread, jref info, const struct kjvm_walk *walk)
{
	const struct kjvm_class *class = walk->method->class;
	jref member = member_of(thread, info);

	if (!member)
		return -KJVM_THROWN;
	kjvm_set(thread, s32, info, StackFrameInfo_bci, kjvm_walk_bci(walk));
	kjvm_set(thread, u32, member, MemberName_flags, member_flags(walk->method));
	kjvm_set(thread, u32, member, MemberName_vmindex, walk->method - class->methods);
	kjvm_set_ref(thread, member, MemberName_vmholder, class->mirror);
	kjvm_set_ref(thread, member, MemberName_clazz, class->mirror);
	return 0;
}

/* From Java 25 on, Java's buffer holds ClassFrameInfo objects, which may be StackFrameInfo. */
static int report_info(struct kjvm_thread *thread, const struct batch *batch, s32 at,
		       const struct kjvm_walk *walk)
{
	const struct kjvm_method *method = walk->method;
	const struct kjvm_class *class = method->class;
	bool wants_method = !(batch->mode & FILL_CLASS_REFS_ONLY);
	jref name = wants_method ? kjvm_new_known(thread, KJVM_ResolvedMethodName) : class->mirror;
	u32 flags = member_flags(method) & MEMBER_INFO_FLAGS;
	jref info;

	if (!name)
		return -KJVM_THROWN;
	info = kjvm_get_element(thread, *batch->frames, at);
	if (!kjvm_is_instance(thread, info,
			      wants_method ? KJVM_StackFrameInfo : KJVM_ClassFrameInfo))
		return kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	if (wants_method) {
		kjvm_set_ref(thread, name, ResolvedMethodName_vmholder, class->mirror);
		kjvm_set(thread, u32, name, ResolvedMethodName_vmindex, method - class->methods);
		kjvm_set(thread, s32, info, StackFrameInfo_bci, kjvm_walk_bci(walk));
	}
	flags |= is_caller_sensitive(method) ? MN_CALLER_SENSITIVE : 0;
	flags |= method->flags & KJVM_METHOD_HIDDEN ? MN_HIDDEN_MEMBER : 0;
	flags |= kjvm_get(thread, u32, info, ClassFrameInfo_flags) & ~MEMBER_INFO_FLAGS;
	kjvm_set(thread, u32, info, ClassFrameInfo_flags, flags);
	kjvm_set_ref(thread, info, ClassFrameInfo_classOrMemberName, name);
	return 0;
}

/* The method of a StackFrameInfo, or NULL. Takes any object. */
static struct kjvm_method *method_of(struct kjvm_thread *thread, jref info)
{
	const struct kjvm_class *class;
	jref name, holder;
	u32 index;

	if (!kjvm_is_instance(thread, info, KJVM_StackFrameInfo))
		return NULL;
	if (thread->vm->java < 25)
		return kjvm_member_method(thread,
					  kjvm_get_ref(thread, info, StackFrameInfo_memberName));
	name = kjvm_get_ref(thread, info, ClassFrameInfo_classOrMemberName);
	if (!kjvm_is_instance(thread, name, KJVM_ResolvedMethodName))
		return NULL;
	holder = kjvm_get_ref(thread, name, ResolvedMethodName_vmholder);
	index = kjvm_get(thread, u32, name, ResolvedMethodName_vmindex);
	class = holder ? kjvm_mirrored(thread, holder) : NULL;
	return class ? kjvm_entry_at(class->methods, index, class->nr_methods) : NULL;
}

static int report_class(struct kjvm_thread *thread, const struct batch *batch, s32 at,
			const struct kjvm_method *method)
{
	const struct kjvm_class *class = method->class;

	if ((batch->mode & GET_CALLER_CLASS) && batch->first && at == batch->start &&
	    is_caller_sensitive(method)) {
		kjvm_throw(thread, KJVM_UnsupportedOperationException,
			   "StackWalker::getCallerClass called from @CallerSensitive '");
		kjvm_say_method(thread, class->name, method->info->name, method->info->descriptor);
		return kjvm_say(thread, "' method");
	}
	if (!kjvm_is_subtype(kjvm_class(thread, class->mirror),
			     kjvm_class(thread, *batch->frames)->component))
		return kjvm_throw_bare(thread, KJVM_ArrayStoreException);
	kjvm_set_element(thread, *batch->frames, at, class->mirror);
	return 0;
}

static bool is_walking(const struct batch *batch, const struct kjvm_class *class)
{
	return class == batch->walker || class->super == batch->walker ||
	       (kjvm_is_boot_class(class) && kjvm_name_is(class->name, "java/lang/StackWalker"));
}

static bool next_frozen_frame(struct kjvm_thread *thread, struct batch *batch,
			      struct kjvm_walk *walk)
{
	jref chunk = kjvm_get_ref(thread, *batch->continuation, Continuation_tail);

	/* Leave out Continuation.doYield(), as HotSpot does. */
	while (kjvm_next_frozen_frame(thread, chunk, &batch->seen, walk))
		if (walk->method->class != thread->vm->known[KJVM_Continuation] ||
		    walk->method->info->code)
			return true;
	return false;
}

/* A virtual thread does not see the frames of the thread on which it is mounted. */
static bool next_frame(struct kjvm_thread *thread, struct batch *batch, struct kjvm_walk *walk)
{
	if (*batch->continuation)
		return next_frozen_frame(thread, batch, walk);
	walk->fp = thread->stack.base + batch->seen;
	if (!kjvm_walk_next(walk) || walk->fp <= kjvm_continuation_entry(thread))
		return false;
	batch->seen = walk->fp - thread->stack.base;
	return true;
}

/* Returns the index after the last element that it filled, or a failure. */
static int fill(struct kjvm_thread *thread, struct batch *batch)
{
	bool show_hidden = (batch->mode & SHOW_HIDDEN_FRAMES) && !(batch->mode & GET_CALLER_CLASS);
	bool at_top = batch->first && !*batch->continuation;
	struct kjvm_walk walk;
	s32 at = batch->start;

	if (!*batch->frames)
		return kjvm_throw_null(thread);
	if (!kjvm_in_bounds(thread, *batch->frames, batch->start, batch->size))
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "not enough space in buffers");

	while (at < batch->start + batch->size && next_frame(thread, batch, &walk)) {
		int status = kjvm_work(thread, 1);

		if (status)
			return status;
		at_top = at_top && is_walking(batch, walk.method->class);
		if (at_top || (!show_hidden && (walk.method->flags & KJVM_METHOD_HIDDEN)))
			continue;
		if (thread->vm->java >= 25)
			status = report_info(thread, batch, at, &walk);
		else if (batch->mode & FILL_CLASS_REFS_ONLY)
			status = report_class(thread, batch, at, walk.method);
		else
			status = report_frame(thread, kjvm_get_element(thread, *batch->frames, at),
					      &walk);
		if (!status && (batch->mode & FILL_LIVE_STACK_FRAMES) && !*batch->continuation)
			status = report_monitors(thread, batch, at);
		if (status)
			return status;
		at++;
	}
	return at;
}

/*
 * In the task, @subject is doStackWalk(), and @step and @number are the start and the end of the
 * first batch. @detail is the batch's @seen.
 */
enum { WALKER, CONTINUATION };

static int run_walk(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *consume = task->subject;
	union kjvm_slot *slots;

	if (!consume)
		return kjvm_task_return(thread, task->result);
	task->subject = NULL;
	slots = kjvm_push_call(thread, consume);
	slots[0] = kjvm_ref_slot(task->refs[WALKER]);
	slots[1].j = (union kjvm_slot *)task - thread->stack.base;
	slots[3].i = 0;					/* frames skipped */
	slots[4].i = task->number - task->step;
	slots[5].i = task->step;
	slots[6].i = task->number;
	return -KJVM_PENDING;
}

static const struct kjvm_task_type stack_walk = { .run = run_walk };

static struct kjvm_class *native_class(union kjvm_slot *args)
{
	return kjvm_frame_of(args)->method->class;
}

/* In every release the last three arguments are a size, the first index, and the buffer. */
static struct batch batch_of(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const union kjvm_slot *last = args + kjvm_frame_of(args)->method->arg_slots - 1;

	/* Java 25's size includes the elements before the first index. */
	return (struct batch){
		.mode = args[1].u,
		.frames = &last->ref,
		.start = last[-1].i,
		.size = last[-2].u - (thread->vm->java >= 25 ? last[-1].u : 0),
		.walker = native_class(args),
	};
}

/* From Java 25 on the mode is an int. Before that it is a long, and takes two slots. */
static union kjvm_slot *after_mode(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args + (thread->vm->java >= 25 ? 2 : 3);
}

static int call_stack_walk(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct batch batch = batch_of(thread, args);
	static const jref none;
	struct kjvm_method *consume;
	struct kjvm_task *task;
	int end;

	/* Only the JDK's own tests can ask for these. */
	if (((batch.mode & FILL_LIVE_STACK_FRAMES) && thread->vm->java < 21) ||
	    after_mode(thread, args)->i || (u32)batch.start > U16_MAX)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "kjvm's stack walks skip no frames and show no locals");
	consume = kjvm_declared_method(batch.walker, KJVM_NAME("doStackWalk"),
				       KJVM_NAME("(JIIII)Ljava/lang/Object;"));
	if (!consume)
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "doStackWalk");
	/* From Java 21 on, the number to skip is followed by a scope and a continuation. */
	batch.continuation = thread->vm->java >= 21 ? &after_mode(thread, args)[2].ref : &none;
	batch.seen = *batch.continuation ? 0 : args - thread->stack.base;
	batch.first = true;
	end = fill(thread, &batch);
	if (end < 0)
		return end;

	task = kjvm_push_task(thread, &stack_walk);
	task->subject = consume;
	task->detail = (void *)(uintptr_t)batch.seen;
	task->step = batch.start;
	task->number = end;
	task->refs[WALKER] = args[0].ref;
	task->refs[CONTINUATION] = *batch.continuation;
	return -KJVM_PENDING;
}

/* Searches from the top of the stack. The task is near it, unless the consumer recurses. */
static struct kjvm_task *find_walk(struct kjvm_thread *thread, u64 anchor)
{
	for (union kjvm_slot *fp = thread->fp; fp; fp = kjvm_frame_of(fp)->caller_fp) {
		struct kjvm_task *task = (struct kjvm_task *)fp;

		if (kjvm_work(thread, 1))
			return ERR_PTR(-EINTR);
		if (fp - thread->stack.base == anchor && !kjvm_frame_of(fp)->method &&
		    task->type == &stack_walk)
			return task;
	}
	return ERR_PTR(kjvm_throw(thread, KJVM_InternalError, "no such stack walk"));
}

static int fetch_stack_frames(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_task *task = find_walk(thread, after_mode(thread, args)->bits);
	struct batch batch = batch_of(thread, args);
	int end;

	if (IS_ERR(task))
		return PTR_ERR(task);
	batch.continuation = &task->refs[CONTINUATION];
	batch.seen = (uintptr_t)task->detail;
	end = fill(thread, &batch);
	if (end < 0)
		return end;
	task->detail = (void *)(uintptr_t)batch.seen;
	return kjvm_return_int(thread, thread->vm->java >= 25 ? end - batch.start : end);
}

static int check_modes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static int init_element(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_trace_entry frame = { method_of(thread, args[1].ref) };

	if (!frame.method || !args[0].ref)
		return kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	frame.bci = kjvm_get(thread, s32, args[1].ref, StackFrameInfo_bci);
	kjvm_handle(thread, frame.method->class->mirror);
	return kjvm_describe_frame(thread, &args[0].ref, frame);
}

static int expand_info(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *method = method_of(thread, args[0].ref);

	if (!method)
		return kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	kjvm_handle(thread, method->class->mirror);
	return kjvm_set_new(thread, &args[0].ref, StackFrameInfo_name,
			    kjvm_intern_name(thread, method->info->name)) ?:
	       kjvm_set_new(thread, &args[0].ref, StackFrameInfo_type,
			    kjvm_new_string(thread, method->info->descriptor));
}

static const struct kjvm_native info_methods[] = {
	{ "expandStackFrameInfo", "()V", expand_info },
};

KJVM_NATIVES(StackFrameInfo, "java/lang/StackFrameInfo", info_methods);

#define SCOPED "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"

static const struct kjvm_native walker_methods[] = {
	{ "callStackWalk", "(II" SCOPED "II[" J_OBJECT ")" J_OBJECT, call_stack_walk },
	{ "callStackWalk", "(JI" SCOPED "II[" J_OBJECT ")" J_OBJECT, call_stack_walk },
	{ "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", call_stack_walk },
	{ "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_stack_frames },
	{ "fetchStackFrames", "(JJII[Ljava/lang/Object;)I", fetch_stack_frames },
};

KJVM_NATIVES(StackWalker, "java/lang/StackStreamFactory$AbstractStackWalker", walker_methods);

static const struct kjvm_native factory_methods[] = {
	{ "checkStackWalkModes", "()Z", check_modes },
};

KJVM_NATIVES(StackStreamFactory, "java/lang/StackStreamFactory", factory_methods);

static const struct kjvm_native element_methods[] = {
	{ "initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V",
	  init_element },
};

KJVM_NATIVES(StackFrameElement, "java/lang/StackTraceElement", element_methods);
