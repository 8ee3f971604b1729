// SPDX-License-Identifier: GPL-2.0
/*
 * java.lang.StackWalker. A walk runs as a task, and the frames below the task do not change while
 * it lasts. So the task can remember where the next batch starts, where Java cannot tamper with it.
 * The anchor that Java is given only identifies the task, by its offset in the VM stack.
 */
#include "natives/lang/stack_trace.h"
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "runtime/invoke/member_name.h"

/* From StackStreamFactory. */
#define FILL_CLASS_REFS_ONLY	0x2
#define GET_CALLER_CLASS	0x4
#define SHOW_HIDDEN_FRAMES	0x20
#define FILL_LIVE_STACK_FRAMES	0x100

/**
 * struct batch - one filling of Java's buffer
 * @mode: flags from the above
 * @seen: the lowest frame that has been reported or passed over
 * @frames: a slot with the buffer, of Class or of StackFrameInfo
 * @start: the first element to fill
 * @size: how many, at most
 * @walker: AbstractStackWalker
 * @first: this is the first batch, which must skip the frames of the walker itself
 */
struct batch {
	u64 mode;
	union kjvm_slot *seen;
	const jref *frames;
	s32 start, size;
	const struct kjvm_class *walker;
	bool first;
};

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

static int report_class(struct kjvm_thread *thread, const struct batch *batch, s32 at,
			const struct kjvm_method *method)
{
	const struct kjvm_class *class = method->class;

	if ((batch->mode & GET_CALLER_CLASS) && batch->first && at == batch->start &&
	    (class->flags & KJVM_CLASS_TRUSTED) &&
	    (method->info->hints & KJVM_HINT_CALLER_SENSITIVE)) {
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

/* Returns the index after the last element that it filled, or a failure. */
static int fill(struct kjvm_thread *thread, struct batch *batch)
{
	bool show_hidden = (batch->mode & SHOW_HIDDEN_FRAMES) && !(batch->mode & GET_CALLER_CLASS);
	bool at_top = batch->first;
	struct kjvm_walk walk = { .fp = batch->seen };
	s32 at = batch->start;

	if (!*batch->frames)
		return kjvm_throw_null(thread);
	if (!kjvm_in_bounds(thread, *batch->frames, batch->start, batch->size))
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "not enough space in buffers");

	while (at < batch->start + batch->size && kjvm_walk_next(&walk)) {
		int status = kjvm_work(thread, 1);

		if (status)
			return status;
		batch->seen = walk.fp;
		at_top = at_top && is_walking(batch, walk.method->class);
		if (at_top || (!show_hidden && (walk.method->flags & KJVM_METHOD_HIDDEN)))
			continue;
		if (batch->mode & FILL_CLASS_REFS_ONLY)
			status = report_class(thread, batch, at, walk.method);
		else
			status = report_frame(thread, kjvm_get_element(thread, *batch->frames, at),
					      &walk);
		if (status)
			return status;
		at++;
	}
	return at;
}

/*
 * In the task, @subject is doStackWalk(), and @step and @number are the start and the end of the
 * first batch. @detail is the lowest frame seen, as an offset, because the stack moves when it
 * grows.
 */
enum { WALKER };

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

static int call_stack_walk(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct batch batch = {
		.mode = args[1].bits, .seen = args, .size = args[4].i, .start = args[5].i,
		.frames = &args[6].ref, .walker = native_class(args), .first = true,
	};
	struct kjvm_method *consume;
	struct kjvm_task *task;
	int end;

	/* Only the JDK's own tests can ask for these. */
	if ((batch.mode & FILL_LIVE_STACK_FRAMES) || args[3].i || args[5].u > U16_MAX)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "kjvm's stack walks skip no frames and show no locals");
	consume = kjvm_declared_method(batch.walker, KJVM_NAME("doStackWalk"),
				       KJVM_NAME("(JIIII)Ljava/lang/Object;"));
	if (!consume)
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "doStackWalk");
	end = fill(thread, &batch);
	if (end < 0)
		return end;

	task = kjvm_push_task(thread, &stack_walk);
	task->subject = consume;
	task->detail = (void *)(batch.seen - thread->stack.base);
	task->step = batch.start;
	task->number = end;
	task->refs[WALKER] = args[0].ref;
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
	struct batch batch = {
		.mode = args[1].bits, .size = args[5].i, .start = args[6].i,
		.frames = &args[7].ref, .walker = native_class(args),
	};
	struct kjvm_task *task = find_walk(thread, args[3].bits);
	int end;

	if (IS_ERR(task))
		return PTR_ERR(task);
	batch.seen = thread->stack.base + (uintptr_t)task->detail;
	end = fill(thread, &batch);
	if (end < 0)
		return end;
	task->detail = (void *)(batch.seen - thread->stack.base);
	return kjvm_return_int(thread, end);
}

static int check_modes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static int init_element(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref member = member_of(thread, args[1].ref);
	struct kjvm_trace_entry frame = { kjvm_member_method(thread, member) };

	if (!frame.method || !args[0].ref)
		return kjvm_throw(thread, KJVM_InternalError, "not a stack frame");
	frame.bci = kjvm_get(thread, s32, args[1].ref, StackFrameInfo_bci);
	kjvm_handle(thread, frame.method->class->mirror);
	return kjvm_describe_frame(thread, &args[0].ref, frame);
}

static const struct kjvm_native walker_methods[] = {
	{ "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", call_stack_walk },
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
