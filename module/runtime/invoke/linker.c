// SPDX-License-Identifier: GPL-2.0
/*
 * invokeBasic() and the linkTo*() family: calls whose target is one of their arguments. The library
 * erases all reference types in these calls, so one mistake in its bookkeeping would cause type
 * confusion in the kernel. Each call is therefore checked against its target.
 *
 * One such call site serves all method handles with the same basic types, so caching a target there
 * would not help. Instead, the site and the target each encode their list of basic types as a
 * number, called the shape, and a call compares the two. The target also lists the arguments whose
 * classes must be checked.
 */
#include <linux/overflow.h>

#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/invoke/invoke.h"
#include "runtime/stack/exception.h"

enum linker { NO_LINKER, INVOKE_BASIC, TO_STATIC, TO_SPECIAL, TO_VIRTUAL, TO_INTERFACE };

/*
 * A shape has a leading 1, followed by SHAPE_BITS for each basic type. A list of more than
 * SHAPE_LENGTH types has no shape, and is compared type by type.
 */
#define SHAPE_BITS	3
#define SHAPE_LENGTH	13

struct kjvm_linkage {
	u64 shape;		/* the receiver included; U64_MAX if it is too long */
	u8 returns;
	bool has_receiver;
	u16 nr_checks, nr_types;
	const u8 *types;	/* for lists too long for @shape; stored after @checks */
	struct {
		const struct kjvm_class *class;
		u32 slot;
	} checks[];		/* the receiver excluded */
};

/* A site's cache. */
union site {
	u64 bits;
	struct {
		u64 linker : 8;
		u64 returns : 8;
		u64 slots : 8;		/* of the arguments that are passed on */
		u64 shape : 40;		/* of those; 0 if it is too long */
	};
};

/* The basic types of a call's arguments. */
struct types {
	u32 count;
	u8 returns;
	u8 of[KJVM_MAX_ARG_SLOTS + 1];
};

static void list_types(struct types *types, struct kjvm_name descriptor, bool has_receiver)
{
	struct kjvm_name part;

	types->count = 0;
	if (has_receiver)
		types->of[types->count++] = KJVM_T_REF;
	kjvm_for_each_parameter(part, descriptor)
		if (types->count < sizeof(types->of))
			types->of[types->count++] = kjvm_basic_type(part);
	types->returns = kjvm_basic_type(part);
}

/* 0 if it is too long. */
static u64 shape_of(const struct types *types)
{
	u64 shape = 1;

	if (types->count > SHAPE_LENGTH)
		return 0;
	for (u32 i = 0; i < types->count; i++)
		shape = shape << SHAPE_BITS | (types->of[i] - KJVM_T_FLOAT);
	return shape;
}

static enum linker linker_of(const struct kjvm_method *method)
{
	static const struct kjvm_name names[] = {
		[INVOKE_BASIC] = KJVM_NAME_INIT("invokeBasic"),
		[TO_STATIC] = KJVM_NAME_INIT("linkToStatic"),
		[TO_SPECIAL] = KJVM_NAME_INIT("linkToSpecial"),
		[TO_VIRTUAL] = KJVM_NAME_INIT("linkToVirtual"),
		[TO_INTERFACE] = KJVM_NAME_INIT("linkToInterface"),
	};

	if (method->flags & KJVM_METHOD_POLYMORPHIC)
		for (enum linker linker = INVOKE_BASIC; linker <= TO_INTERFACE; linker++)
			if (kjvm_name_equal(method->info->name, names[linker]))
				return linker;
	return NO_LINKER;
}

bool kjvm_is_linker(const struct kjvm_method *method)
{
	return linker_of(method) != NO_LINKER;
}

/* Like the verifier, this accepts any object for an interface type: invokeinterface checks it. */
static bool needs_check(const struct kjvm_class *class)
{
	return !kjvm_is_primitive(class) && !kjvm_is_interface(class) && class->super;
}

static struct kjvm_linkage *make_linkage(struct kjvm_vm *vm, const struct kjvm_method *method,
					 struct kjvm_class **classes)
{
	u32 count = kjvm_parameter_count(method->info->descriptor), nr_checks = 0;
	u32 slot = !kjvm_method_is_static(method);
	struct kjvm_linkage *linkage;
	struct types types;

	for (u32 i = 0; i < count; i++)
		nr_checks += needs_check(classes[i]);
	list_types(&types, method->info->descriptor, !kjvm_method_is_static(method));
	linkage = kjvm_class_alloc(vm, method->class,
				   struct_size(linkage, checks, nr_checks) + types.count);
	if (!linkage)
		return NULL;

	linkage->has_receiver = !kjvm_method_is_static(method);
	linkage->types = memcpy(&linkage->checks[nr_checks], types.of, types.count);
	linkage->nr_types = types.count;
	linkage->shape = shape_of(&types) ?: U64_MAX;
	linkage->returns = types.returns;
	for (u32 i = 0; i < count; slot += kjvm_type_slots(kjvm_value_type(classes[i++]))) {
		if (needs_check(classes[i])) {
			linkage->checks[linkage->nr_checks].class = classes[i];
			linkage->checks[linkage->nr_checks++].slot = slot;
		}
	}
	return linkage;
}

static __always_inline const struct kjvm_linkage *linkage_of(const struct kjvm_method *method)
{
	/*
	 * kjvm_prepare_target() publishes the linkage by cmpxchg(), without a lock. Without this
	 * acquire, we could see the pointer before the list of checks, and skip a check.
	 */
	return smp_load_acquire(&method->linkage);
}

int kjvm_prepare_target(struct kjvm_thread *thread, struct kjvm_method *method)
{
	const struct kjvm_linkage *linkage;
	struct kjvm_class **classes;
	int err;

	if (linkage_of(method) || method->flags & KJVM_METHOD_POLYMORPHIC)
		return 0;
	err = kjvm_link_class(thread, method->class);
	if (err)
		return err;
	classes = kjvm_method_signature(thread, method);
	if (IS_ERR(classes))
		return PTR_ERR(classes);
	linkage = make_linkage(thread->vm, method, classes);
	if (!linkage)
		return -ENOMEM;
	cmpxchg(&method->linkage, NULL, linkage);
	return 0;
}

int kjvm_throw_mismatch(struct kjvm_thread *thread, const struct kjvm_method *target,
			struct kjvm_name descriptor)
{
	kjvm_throw(thread, KJVM_InternalError, "a call of type %.*s does not fit '",
		   KJVM_NAME_BRIEF(descriptor));
	kjvm_say_method(thread, target->class->name, target->info->name, target->info->descriptor);
	return kjvm_say(thread, "'");
}

static noinline struct kjvm_method *refuse_argument(struct kjvm_thread *thread, jref argument,
						    const struct kjvm_class *wanted)
{
	bool is_interface = kjvm_is_interface(wanted);

	if (!argument)
		return ERR_PTR(kjvm_throw_null(thread));
	kjvm_throw(thread, is_interface ? KJVM_IncompatibleClassChangeError : KJVM_InternalError,
		   is_interface ? "Class " : "a method handle passes ");
	kjvm_say_class(thread, kjvm_class(thread, argument));
	kjvm_say(thread, is_interface ? " does not implement the requested interface " : " for ");
	return ERR_PTR(kjvm_say_class(thread, wanted));
}

/* Returns the target that the arguments name, or NULL. @slots is how many are passed on to it. */
static __always_inline struct kjvm_method *named_target(const struct kjvm_thread *thread,
							enum linker linker,
							const union kjvm_slot *args, u32 slots)
{
	jref handle = args[0].ref, form;

	if (linker != INVOKE_BASIC)
		return kjvm_member_method(thread, args[slots].ref);
	if (unlikely(!handle || !kjvm_is_subtype(kjvm_class(thread, handle),
						 thread->vm->known[KJVM_MethodHandle])))
		return NULL;
	form = kjvm_get_ref(thread, handle, MethodHandle_form);
	if (unlikely(!form))
		return NULL;
	return kjvm_member_method(thread, kjvm_get_ref(thread, form, LambdaForm_vmentry));
}

/*
 * Checks the classes of the arguments, whose basic types already match the target's. Then does the
 * virtual dispatch, if @linker asks for one.
 */
static __always_inline struct kjvm_method *admit(struct kjvm_thread *thread, enum linker linker,
						 struct kjvm_method *target,
						 const struct kjvm_linkage *linkage,
						 const union kjvm_slot *args)
{
	jref receiver = args[0].ref;

	for (u32 i = 0, count = linkage->nr_checks; i < count; i++) {
		typeof(&linkage->checks[0]) check = kjvm_entry_at(linkage->checks, i, count);
		const struct kjvm_class *wanted = check->class;
		jref argument = args[check->slot].ref;

		if (argument && unlikely(!kjvm_is_subtype(kjvm_class(thread, argument), wanted)))
			return refuse_argument(thread, argument, wanted);
	}
	if (!linkage->has_receiver)
		return target;
	if (unlikely(!receiver || !kjvm_is_subtype(kjvm_class(thread, receiver), target->class)))
		return refuse_argument(thread, receiver, target->class);
	return linker < TO_VIRTUAL ? target :
				     kjvm_select_method(kjvm_class(thread, receiver), target);
}

/* A caller that expects void may call a target with any return type. */
static __always_inline bool result_fits(enum kjvm_type wanted, const struct kjvm_linkage *linkage)
{
	return wanted == linkage->returns || wanted == KJVM_T_VOID;
}

static bool types_fit(const struct types *given, const struct kjvm_method *target)
{
	const struct kjvm_linkage *linkage = linkage_of(target);

	return linkage && linkage->nr_types == given->count &&
	       !memcmp(linkage->types, given->of, given->count) &&
	       result_fits(given->returns, linkage);
}

/*
 * Finds the argument that names the target. For a linkTo*() that is the last one, which is removed
 * from @types and *@slots. Returns false if it is missing or is not a reference.
 */
static bool take_name(enum linker linker, struct types *types, u32 *slots)
{
	if (linker == NO_LINKER || !types->count)
		return false;
	if (linker == INVOKE_BASIC)
		return types->of[0] == KJVM_T_REF;
	--*slots;
	return types->of[--types->count] == KJVM_T_REF;
}

/*
 * The slow path: for a site's first call, for a list of arguments that is too long for a shape, for
 * a linker whose target is another linker, and for errors.
 */
static noinline struct kjvm_method *link_slowly(struct kjvm_thread *thread,
						const struct kjvm_method *method,
						struct kjvm_name descriptor, union kjvm_slot *args,
						u64 *cache)
{
	u32 slots = kjvm_parameter_slots(descriptor) + !kjvm_method_is_static(method);
	struct kjvm_method *target;
	struct types types;
	enum linker linker;

	if (slots > KJVM_MAX_ARG_SLOTS)
		return ERR_PTR(kjvm_throw_mismatch(thread, method, descriptor));
	list_types(&types, descriptor, !kjvm_method_is_static(method));

	/* This loop ends, because every turn but the last removes an argument. */
	do {
		linker = linker_of(method);
		if (!take_name(linker, &types, &slots))
			return ERR_PTR(kjvm_throw_mismatch(thread, method, descriptor));
		if (!READ_ONCE(*cache)) {
			union site site = { .linker = linker, .returns = types.returns,
					    .slots = slots, .shape = shape_of(&types) };

			WRITE_ONCE(*cache, site.bits);
		}
		if (linker == INVOKE_BASIC && !args[0].ref)
			return ERR_PTR(kjvm_throw_null(thread));
		target = named_target(thread, linker, args, slots);
		if (!target)
			return ERR_PTR(kjvm_throw(thread, KJVM_InternalError,
						  "a method handle leads to no method"));
		method = target;
	} while (linker != INVOKE_BASIC && kjvm_is_linker(target));

	if (!types_fit(&types, target))
		return ERR_PTR(kjvm_throw_mismatch(thread, target, descriptor));
	return admit(thread, linker, target, target->linkage, args);
}

static __always_inline bool fits_site(union site site, const struct kjvm_linkage *linkage)
{
	return linkage && linkage->shape == site.shape && result_fits(site.returns, linkage);
}

struct kjvm_linker_kind kjvm_linker_kind_of(u64 cache)
{
	union site site = { .bits = cache };

	return (struct kjvm_linker_kind){ site.linker == INVOKE_BASIC, site.linker >= TO_VIRTUAL,
					  site.linker == INVOKE_BASIC ? 0 : site.slots };
}

struct kjvm_method *kjvm_fitting_target(const struct kjvm_thread *thread, u64 cache, jref name)
{
	union site site = { .bits = cache };
	union kjvm_slot argument = kjvm_ref_slot(name);
	struct kjvm_method *target = named_target(thread, site.linker, &argument, 0);

	return target && fits_site(site, linkage_of(target)) ? target : NULL;
}

const struct kjvm_class *kjvm_linker_check(const struct kjvm_method *target, u32 i, u32 *slot)
{
	const struct kjvm_linkage *linkage = linkage_of(target);

	if (i >= linkage->nr_checks)
		return NULL;
	*slot = linkage->checks[i].slot;
	return linkage->checks[i].class;
}

struct kjvm_method *kjvm_linker_target(struct kjvm_thread *thread, const struct kjvm_method *linker,
				       struct kjvm_name descriptor, union kjvm_slot *args,
				       u64 *cache)
{
	union site site = { .bits = READ_ONCE(*cache) };
	const struct kjvm_linkage *linkage;
	struct kjvm_method *target;

	target = likely(site.bits) ? named_target(thread, site.linker, args, site.slots) : NULL;
	linkage = likely(target) ? linkage_of(target) : NULL;
	if (unlikely(!fits_site(site, linkage)))
		return link_slowly(thread, linker, descriptor, args, cache);
	return admit(thread, site.linker, target, linkage, args);
}
