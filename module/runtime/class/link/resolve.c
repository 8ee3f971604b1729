// SPDX-License-Identifier: GPL-2.0
/*
 * The run-time constant pool (JVMS 5.1). Most constants are never resolved, so outcomes are kept in
 * small pages that are allocated on demand. If threads race, the first outcome that is stored wins.
 * Failures are stored for classes but not for members: looking a member up again fails in the same
 * way anyway.
 */

#include <linux/math.h>

#include "classfile/opcodes.h"
#include "runtime/class/link/linkage.h"
#include "runtime/objects/strings.h"

#define PAGE_LENGTH 16

/* Set in an outcome that is a struct kjvm_failure. */
#define FAILED 1UL

/* What is stored for a constant, or NULL. */
static void *outcome_of(const struct kjvm_class *class, u32 index)
{
	/*
	 * Readers take no lock. place_of() publishes the list of pages and each page with a release
	 * store, and store_outcome() publishes an outcome with cmpxchg(). The three acquires make
	 * sure that we see what each pointer leads to, and not the memory's older contents.
	 */
	void ***pages = smp_load_acquire(&class->links->resolved);
	/* The acquire makes the page's zeroed contents visible. */
	void **page = pages ? smp_load_acquire(&pages[index / PAGE_LENGTH]) : NULL;

	/* The acquire makes the class, member or cell of the outcome visible. */
	return page ? smp_load_acquire(&page[index % PAGE_LENGTH]) : NULL;
}

static void **place_of(struct kjvm_class *class, u32 index)
{
	u32 nr_pages = DIV_ROUND_UP(class->file->nr_constants, PAGE_LENGTH);
	struct kjvm_class_links *links = class->links;
	struct kjvm_arena *arena = &links->space->arena;
	void ***page;

	if (!links->resolved) {
		/* The release keeps outcome_of() from seeing the list before it is zeroed. */
		smp_store_release(&links->resolved,
				  kjvm_arena_array(arena, nr_pages, sizeof(*page)));
	}
	if (!links->resolved)
		return NULL;
	page = &links->resolved[index / PAGE_LENGTH];
	if (!*page) {
		/* The release keeps outcome_of() from seeing the page before it is zeroed. */
		smp_store_release(page, kjvm_arena_array(arena, PAGE_LENGTH, sizeof(**page)));
	}
	return *page ? *page + index % PAGE_LENGTH : NULL;
}

/* Stores @outcome unless another thread was first. Returns the outcome that is now stored. */
static void *store_outcome(struct kjvm_vm *vm, struct kjvm_class *class, u32 index, void *outcome)
{
	void **place;

	kjvm_classes_lock(vm);
	place = place_of(class, index);
	outcome = place ? cmpxchg(place, NULL, outcome) ?: outcome : ERR_PTR(-ENOMEM);
	kjvm_classes_unlock(vm);
	return outcome;
}

int kjvm_fail_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index)
{
	void *failure = kjvm_record_failure(thread, from), *outcome;

	if (!failure)
		return -KJVM_THROWN;
	outcome = store_outcome(thread->vm, from, index, failure + FAILED);
	if (IS_ERR(outcome) || outcome == failure + FAILED)
		return -KJVM_THROWN;
	kjvm_clear_exception(thread);
	return 0;
}

/*
 * An accessor is a class that reflection generates to call one method or constructor. It is not
 * verified, and it refers to other classes by what their getName() returns. If such a name led to a
 * different class, types would be confused. That could happen with a class of the accessor's own
 * loader, or with an ordinary class whose name looks like that of a hidden class. No compiler
 * produces either, so both are refused.
 */
static int check_accessor_means(struct kjvm_thread *thread, const struct kjvm_class *accessor,
				const struct kjvm_class *class)
{
	struct kjvm_name package = kjvm_package_of(class->name);
	struct kjvm_name rest = kjvm_name_slice(class->name, package.length, class->name.length);

	if (class->loader != accessor->loader && !kjvm_name_starts(rest, "/0x"))
		return 0;
	return kjvm_throw(thread, KJVM_NoClassDefFoundError,
			  "%.*s: reflection cannot tell which class has this name",
			  KJVM_NAME_ARG(class->name));
}

/* Resolves a class constant. Returns the stored outcome, or an error that was not stored. */
static void *resolve_class(struct kjvm_thread *thread, struct kjvm_class *from, u32 index)
{
	struct kjvm_class *class = kjvm_load_constant(thread, from, index);
	int err = PTR_ERR_OR_ZERO(class);

	if (!err && from->flags & KJVM_CLASS_ACCESSOR)
		err = check_accessor_means(thread, from, class);
	else if (!err)
		err = kjvm_check_class_access(thread, from, class);
	if (!err)
		return store_outcome(thread->vm, from, index, class);
	if (err == -KJVM_THROWN && !kjvm_fail_constant(thread, from, index))
		return outcome_of(from, index);
	return ERR_PTR(err);
}

struct kjvm_class *kjvm_resolve_class(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index)
{
	void *outcome;

	if (index == from->file->this_class)
		return from;
	outcome = outcome_of(from, index) ?: resolve_class(thread, from, index);
	if (!IS_ERR(outcome) && ((unsigned long)outcome & FAILED))
		return ERR_PTR(kjvm_fail_again(thread, outcome - FAILED));
	return outcome;
}

jref *kjvm_resolve_string(struct kjvm_thread *thread, struct kjvm_class *from, u32 index)
{
	jref *cell = outcome_of(from, index), string;

	if (cell)
		return cell;
	string = kjvm_intern_name(thread, kjvm_constant_string(from->file, index));
	if (!string)
		return ERR_PTR(-KJVM_THROWN);
	cell = kjvm_class_cell(thread->vm, from);
	if (!cell)
		return ERR_PTR(-ENOMEM);
	kjvm_store_static_ref(&thread->mutator, cell, string);
	return store_outcome(thread->vm, from, index, cell);
}

jref *kjvm_recorded_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index)
{
	void *outcome = outcome_of(from, index);

	if ((unsigned long)outcome & FAILED)
		return ERR_PTR(kjvm_fail_again(thread, outcome - FAILED));
	return outcome;
}

int kjvm_record_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index, jref value)
{
	jref *cell = kjvm_class_cell(thread->vm, from);

	if (!cell)
		return -ENOMEM;
	kjvm_store_static_ref(&thread->mutator, cell, value);
	return PTR_ERR_OR_ZERO(store_outcome(thread->vm, from, index, cell));
}

struct kjvm_field *kjvm_resolved_field(const struct kjvm_class *from, u32 index)
{
	return outcome_of(from, index);
}

struct kjvm_method *kjvm_resolved_method(const struct kjvm_class *from, u32 index)
{
	if (kjvm_constant_tag(from->file, index) == CONSTANT_InvokeDynamic)
		return NULL;
	return outcome_of(from, index);
}

struct kjvm_field *kjvm_resolve_field(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index)
{
	struct kjvm_field *field = outcome_of(from, index);
	struct kjvm_member_ref ref;
	struct kjvm_class *class;

	if (field)
		return field;
	ref = kjvm_constant_member(from->file, index);
	class = kjvm_resolve_class(thread, from, ref.class_index);
	if (IS_ERR(class))
		return ERR_CAST(class);
	field = kjvm_lookup_field(thread, from, class, ref.name, ref.descriptor);
	return IS_ERR(field) ? field : store_outcome(thread->vm, from, index, field);
}

int kjvm_throw_wrong_kind(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	bool is_interface = kjvm_is_interface(class);

	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "Found %s ",
		   is_interface ? "interface" : "class");
	kjvm_say_class(thread, class);
	return kjvm_say(thread, ", but %s was expected", is_interface ? "class" : "interface");
}

/* Whether @class is the one class of its name among @made and its superclasses. */
static bool is_sole_namesake(const struct kjvm_class *made, const struct kjvm_class *class)
{
	for (const struct kjvm_class *above = made; above; above = above->super)
		if (above != class && kjvm_name_equal(above->name, class->name))
			return false;
	return kjvm_is_subtype(made, class);
}

/*
 * An accessor for serialization creates an instance of one class with its first instruction, and
 * then runs the constructor of a superclass on it. It refers to both classes by name, and is not
 * verified. So check here that the second name resolves to the superclass that was meant.
 */
static int check_accessor_constructs(struct kjvm_thread *thread, struct kjvm_class *accessor,
				     const struct kjvm_class *class)
{
	const struct kjvm_method *method;
	struct kjvm_class *made;

	if (class == accessor->super || kjvm_name_starts(class->name, "java/"))
		return 0;
	method = kjvm_declared_method(accessor, KJVM_NAME("newInstance"),
				      KJVM_NAME("([Ljava/lang/Object;)Ljava/lang/Object;"));
	if (method && method->info->code[0] == BC_new) {
		made = kjvm_resolve_class(thread, accessor, kjvm_u16_at(method->info->code + 1));
		if (IS_ERR(made) || is_sole_namesake(made, class))
			return PTR_ERR_OR_ZERO(made);
	}
	kjvm_throw(thread, KJVM_LinkageError,
		   "loader constraint violation: the class loader has a ");
	kjvm_say_class(thread, class);
	return kjvm_say(thread, " that is no superclass of the class being deserialized");
}

int kjvm_check_staticness(struct kjvm_thread *thread, const struct kjvm_method *method,
			  bool is_static)
{
	if (kjvm_method_is_static(method) == is_static)
		return 0;
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "%s method ",
		   is_static ? "Expected static" : "Expecting non-static");
	return kjvm_say_quoted_method(thread, method);
}

struct kjvm_method *kjvm_resolve_method(struct kjvm_thread *thread, struct kjvm_class *from,
					u32 index)
{
	struct kjvm_method *method = outcome_of(from, index);
	struct kjvm_member_ref ref;
	struct kjvm_class *class;

	if (method)
		return method;
	ref = kjvm_constant_member(from->file, index);
	class = kjvm_resolve_class(thread, from, ref.class_index);
	if (IS_ERR(class))
		return ERR_CAST(class);
	if (kjvm_is_interface(class) !=
	    (kjvm_constant_tag(from->file, index) == CONSTANT_InterfaceMethodref))
		return ERR_PTR(kjvm_throw_wrong_kind(thread, class));
	if ((from->flags & KJVM_CLASS_ACCESSOR) && kjvm_name_is(ref.name, "<init>")) {
		int err = check_accessor_constructs(thread, from, class);

		if (err)
			return ERR_PTR(err);
	}
	method = kjvm_lookup_called(thread, from, class, ref.name, ref.descriptor);
	return IS_ERR(method) ? method : store_outcome(thread->vm, from, index, method);
}
