// SPDX-License-Identifier: GPL-2.0
/*
 * Linking call sites. Several threads may link one site at once, and each may arrive at a different
 * target. The first outcome that is recorded wins. The VM's code_lock guards that.
 */
#include "runtime/class/classes.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/invoke.h"
#include "runtime/invoke/lambda.h"
#include "runtime/objects/allocate.h"
#include "runtime/stack/exception.h"
#include "runtime/thread/shortage.h"

static bool has_outcome(const struct kjvm_call_site *site)
{
	return READ_ONCE(site->target) || READ_ONCE(site->failure);
}

/* Stores @value in a new cell of the site's class. Returns the cell, or NULL. No GC point. */
static jref *keep(struct kjvm_thread *thread, struct kjvm_task *task, jref value)
{
	jref *cell = kjvm_class_cell(thread->vm, task->subject);

	if (cell)
		kjvm_store_static_ref(&thread->mutator, cell, value);
	return cell;
}

static int publish_target(struct kjvm_thread *thread, struct kjvm_task *task,
			  struct kjvm_method *target, jref appendix)
{
	jref *cell = appendix ? keep(thread, task, appendix) : NULL;
	struct kjvm_call_site *site = task->detail;

	if (appendix && !cell)
		return -ENOMEM;
	if (target->class->flags & KJVM_CLASS_UNLOADABLE &&
	    !keep(thread, task, target->class->mirror))
		return -ENOMEM;

	mutex_lock(&thread->vm->code_lock);
	if (!has_outcome(site)) {
		site->appendix = cell;
		/*
		 * kjvm_link_call_site() reads @target without the lock. The release makes sure that
		 * a thread which sees the target also sees the appendix.
		 */
		smp_store_release(&site->target, target);
	}
	mutex_unlock(&thread->vm->code_lock);
	return 0;
}

/*
 * Records a LinkageError as the site's outcome, and swallows it. The instruction then runs again
 * and finds the outcome that won, which may be another thread's.
 */
static int remember_failure(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_call_site *site = task->detail;
	jref *cell = NULL;

	if (kjvm_is_instance(thread, kjvm_caught(thread), KJVM_LinkageError) &&
	    !kjvm_failure_is_transient(thread))
		cell = keep(thread, task, kjvm_caught(thread));
	if (!cell)
		return -KJVM_THROWN;

	mutex_lock(&thread->vm->code_lock);
	if (!has_outcome(site)) {
		/*
		 * kjvm_link_call_site() reads @failure without the lock. The release keeps it from
		 * seeing the cell before the error is in it.
		 */
		smp_store_release(&site->failure, cell);
	}
	mutex_unlock(&thread->vm->code_lock);
	return 0;
}

/*
 * Can every value of type @given be passed for @wanted? The library erases all references that a
 * program passes to Object, so no other reference type is accepted for @wanted.
 */
static bool takes(struct kjvm_name wanted, struct kjvm_name given)
{
	return kjvm_basic_type(wanted) == kjvm_basic_type(given) &&
	       (kjvm_basic_type(wanted) != KJVM_T_REF || kjvm_name_is(wanted, J_OBJECT));
}

/* @receiver is the class of a polymorphic method, or NULL. */
static bool target_fits(struct kjvm_thread *thread, const struct kjvm_method *target,
			const struct kjvm_class *receiver, struct kjvm_name descriptor,
			jref appendix)
{
	struct kjvm_name own = target->info->descriptor, wanted = {}, given;
	struct kjvm_class **classes = target->parameters;
	u32 count = kjvm_parameter_count(descriptor) + !!receiver;

	if (!kjvm_method_is_static(target) || kjvm_parameter_count(own) != count + !!appendix)
		return false;
	if (receiver && !(kjvm_next_parameter(own, &wanted) && !kjvm_is_primitive(classes[0]) &&
			  kjvm_is_subtype(receiver, classes[0])))
		return false;
	kjvm_for_each_parameter(given, descriptor)
		if (!kjvm_next_parameter(own, &wanted) || !takes(wanted, given))
			return false;
	if (appendix && (kjvm_is_primitive(classes[count]) ||
			 !kjvm_is_subtype(kjvm_class(thread, appendix), classes[count])))
		return false;
	return kjvm_basic_type(given) == kjvm_basic_type(kjvm_return_descriptor(own));
}

/* The task's result is the MemberName that the library has answered with. */
static int accept_target(struct kjvm_thread *thread, struct kjvm_task *task,
			 const struct kjvm_class *receiver, struct kjvm_name descriptor)
{
	struct kjvm_method *target = kjvm_member_method(thread, task->result.ref);
	jref appendix;
	int err;

	if (!target || target->flags & KJVM_METHOD_POLYMORPHIC)
		return kjvm_throw(thread, KJVM_InternalError,
				  "a call site was linked to no method");
	/* Keep the class alive ourselves: Java code could change the MemberName meanwhile. */
	task->refs[KJVM_LINK_TYPE] = target->class->mirror;
	err = kjvm_prepare_target(thread, target) ?: kjvm_initialize(thread, target->class);
	if (err)
		return err;
	appendix = kjvm_get_element(thread, task->refs[KJVM_LINK_APPENDIX], 0);
	if (!target_fits(thread, target, receiver, descriptor, appendix))
		return kjvm_throw_mismatch(thread, target, descriptor);
	return publish_target(thread, task, target, appendix);
}

static int link_polymorphic(struct kjvm_thread *thread, struct kjvm_task *task)
{
	enum { TYPE, LINK, ACCEPT };
	struct kjvm_class *from = task->subject;
	struct kjvm_name descriptor = kjvm_constant_member(from->file, task->number).descriptor;
	struct kjvm_method *method;

	if (has_outcome(task->detail))
		return 0;
	method = kjvm_resolve_method(thread, from, task->number);
	if (IS_ERR(method))
		return PTR_ERR(method);
	switch (task->step) {
	case TYPE:
		return kjvm_call_for_type(thread, task, descriptor);
	case LINK:
		return kjvm_call_link_method(thread, task, method);
	default:
		return accept_target(thread, task, method->class, descriptor);
	}
}

static int link_dynamic(struct kjvm_thread *thread, struct kjvm_task *task)
{
	enum { TYPE, ARGUMENTS, BOOTSTRAP, ACCEPT };
	const struct kjvm_class *from = task->subject;
	struct kjvm_name descriptor = kjvm_constant_dynamic(from->file, task->number).descriptor;

	if (has_outcome(task->detail))
		return 0;
	switch (task->step) {
	case TYPE:
		return PTR_ERR_OR_ZERO(kjvm_resolve_bootstrap(thread, task)) ?:
		       kjvm_call_for_type(thread, task, descriptor);
	case ARGUMENTS:
		return kjvm_call_for_arguments(thread, task);
	case BOOTSTRAP:
		return kjvm_call_bootstrap(thread, task);
	default:
		return accept_target(thread, task, NULL, descriptor);
	}
}

static const struct kjvm_task_type polymorphic_task = { link_polymorphic, remember_failure };
static const struct kjvm_task_type dynamic_task = { link_dynamic, remember_failure };

/*
 * Each task defines a class of its own, and shares it only once it is initialised. Initialising can
 * run Java code, so threads that shared the class earlier could deadlock.
 */
static int link_lambda(struct kjvm_thread *thread, struct kjvm_task *task)
{
	jref *mirror = &task->refs[0], instance = KJVM_NULL;
	struct kjvm_class *class;
	int err;

	if (has_outcome(task->detail))
		return 0;
	class = *mirror ? kjvm_mirrored(thread, *mirror) :
			  kjvm_define_lambda(thread, task->subject, task->number);
	if (class == ERR_PTR(-KJVM_DECLINED)) {
		task->type = &dynamic_task;
		return link_dynamic(thread, task);
	}
	if (IS_ERR(class))
		return PTR_ERR(class);
	*mirror = class->mirror;
	err = kjvm_initialize(thread, class);
	if (err)
		return err;
	if (!class->nr_fields) {
		instance = kjvm_new_instance(thread, class);
		if (!instance)
			return -KJVM_THROWN;
	}
	return publish_target(thread, task, kjvm_lambda_factory(class), instance);
}

static const struct kjvm_task_type lambda_task = { link_lambda, remember_failure };

int kjvm_link_call_site(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
			struct kjvm_call_site *site)
{
	bool is_dynamic = kjvm_constant_tag(from->file, index) == CONSTANT_InvokeDynamic;
	/* The acquire makes the error in the cell visible; see remember_failure(). */
	jref *failure = smp_load_acquire(&site->failure);
	struct kjvm_task *task;

	if (failure)
		return kjvm_throw_object(thread, *failure);
	/* The acquire makes the site's appendix visible to the caller; see publish_target(). */
	if (smp_load_acquire(&site->target))
		return 0;
	task = kjvm_push_task(thread, is_dynamic ? &lambda_task : &polymorphic_task);
	task->subject = from;
	task->number = index;
	task->detail = site;
	return -KJVM_PENDING;
}
