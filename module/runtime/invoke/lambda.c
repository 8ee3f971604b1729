// SPDX-License-Identifier: GPL-2.0
/*
 * Deciding whether a call site is a plain, valid lambda. The rules are those of
 * LambdaMetafactory, and whatever breaks one is declined, so that the real
 * metafactory gets to report it.
 */
#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/invoke.h"
#include "runtime/invoke/lambda.h"
#include "runtime/objects/access.h"
#include "runtime/objects/box.h"
#include "runtime/stack/exception.h"

/* The flags of altMetafactory(). */
#define FLAG_SERIALIZABLE	BIT(0)
#define FLAG_MARKERS		BIT(1)
#define FLAG_BRIDGES		BIT(2)

#define BOOTSTRAP(arguments) \
	"(Ljava/lang/invoke/MethodHandles$Lookup;" J_STRING J_METHOD_TYPE arguments \
	")Ljava/lang/invoke/CallSite;"

/* Steps through a call site's static arguments. */
struct reader {
	struct kjvm_thread *thread;
	struct kjvm_lambda *lambda;
	const struct kjvm_classfile *file;
	struct kjvm_bootstrap bootstrap;
	u32 next;
};

/* Takes the next argument. Returns its constant's index, or 0 if it is missing or not a @tag. */
static u32 take(struct reader *reader, enum kjvm_constant_tag tag)
{
	u32 index;

	if (reader->next == reader->bootstrap.nr_arguments)
		return 0;
	index = kjvm_bootstrap_argument(reader->bootstrap, reader->next++);
	return kjvm_constant_tag(reader->file, index) == tag ? index : 0;
}

static int take_number(struct reader *reader, u32 limit)
{
	u32 index = take(reader, CONSTANT_Integer);

	if (!index || kjvm_constant_u32(reader->file, index) > limit)
		return -KJVM_DECLINED;
	return kjvm_constant_u32(reader->file, index);
}

/* Loads the types in @descriptor. Parameters are appended to any that @type has already. */
static int load_type(struct reader *reader, struct kjvm_name descriptor,
		     struct kjvm_lambda_type *type)
{
	struct kjvm_name part;

	type->descriptor = descriptor;
	kjvm_for_each_parameter(part, descriptor) {
		struct kjvm_class *class;

		if (type->count == KJVM_LAMBDA_PARAMETERS)
			return -KJVM_DECLINED;
		class = kjvm_resolve_type(reader->thread, reader->lambda->caller, part);
		if (IS_ERR(class))
			return PTR_ERR(class);
		type->parameters[type->count++] = class;
	}
	type->returns = kjvm_resolve_type(reader->thread, reader->lambda->caller, part);
	return PTR_ERR_OR_ZERO(type->returns);
}

static int take_type(struct reader *reader, struct kjvm_lambda_type *type)
{
	u32 index = take(reader, CONSTANT_MethodType);

	if (!index)
		return -KJVM_DECLINED;
	return load_type(reader, kjvm_constant_method_type(reader->file, index), type);
}

/* Could the new class, a nestmate but no subclass of the caller, call the body by itself? */
static bool is_within_reach(const struct kjvm_lambda *lambda)
{
	const struct kjvm_method *body = lambda->body;

	if (kjvm_is_array(lambda->owner) || body->flags & KJVM_METHOD_POLYMORPHIC ||
	    kjvm_method_is_static(body) != (lambda->kind == REF_invokeStatic))
		return false;
	if (lambda->kind == REF_invokeSpecial)
		return body->info->access & ACC_PRIVATE && body->class == lambda->caller &&
		       lambda->owner == lambda->caller;
	return !(body->info->access & ACC_PROTECTED) ||
	       kjvm_same_package(body->class, lambda->caller);
}

static int take_body(struct reader *reader)
{
	u32 index = take(reader, CONSTANT_MethodHandle);
	struct kjvm_lambda *lambda = reader->lambda;
	struct kjvm_lambda_type *type = &lambda->body_type;
	struct kjvm_handle_ref handle;
	struct kjvm_member_ref ref;
	int err;

	if (!index)
		return -KJVM_DECLINED;
	handle = kjvm_constant_method_handle(reader->file, index);
	if (handle.kind < REF_invokeVirtual)
		return -KJVM_DECLINED;
	lambda->kind = handle.kind;
	lambda->body = kjvm_resolve_method(reader->thread, lambda->caller, handle.member_index);
	if (IS_ERR(lambda->body))
		return PTR_ERR(lambda->body);
	ref = kjvm_constant_member(reader->file, handle.member_index);
	lambda->owner = kjvm_resolve_class(reader->thread, lambda->caller, ref.class_index);
	if (IS_ERR(lambda->owner))
		return PTR_ERR(lambda->owner);
	if (!is_within_reach(lambda))
		return -KJVM_DECLINED;

	if (kjvm_kind_has_receiver(handle.kind))
		type->parameters[type->count++] = lambda->owner;
	err = load_type(reader, ref.descriptor, type);
	if (handle.kind == REF_newInvokeSpecial)
		type->returns = lambda->owner;
	return err;
}

static int add_interface(struct kjvm_lambda *lambda, struct kjvm_class *class)
{
	if (IS_ERR(class))
		return PTR_ERR(class);
	if (!kjvm_is_interface(class) ||
	    kjvm_has_attribute(class->file->attributes, KJVM_ATTR_PERMITTED_SUBCLASSES))
		return -KJVM_DECLINED;
	for (u32 i = 0; i < lambda->nr_interfaces; i++)
		if (lambda->interfaces[i] == class)
			return 0;
	lambda->interfaces[lambda->nr_interfaces++] = class;
	return 0;
}

static int take_markers(struct reader *reader)
{
	int count = take_number(reader, KJVM_LAMBDA_EXTRAS - 1), err = min(count, 0);
	struct kjvm_lambda *lambda = reader->lambda;

	while (!err && count--) {
		u32 index = take(reader, CONSTANT_Class);

		if (!index)
			return -KJVM_DECLINED;
		err = add_interface(lambda,
				    kjvm_resolve_class(reader->thread, lambda->caller, index));
	}
	return err;
}

static int take_bridges(struct reader *reader)
{
	int count = take_number(reader, KJVM_LAMBDA_EXTRAS - 1), err = min(count, 0);
	struct kjvm_lambda *lambda = reader->lambda;

	while (!err && count--)
		err = take_type(reader, &lambda->methods[lambda->nr_methods++]);
	return err;
}

static int take_options(struct reader *reader)
{
	int flags = take_number(reader, FLAG_SERIALIZABLE | FLAG_MARKERS | FLAG_BRIDGES), err = 0;

	if (flags < 0)
		return flags;
	reader->lambda->serializable = flags & FLAG_SERIALIZABLE;
	if (flags & FLAG_MARKERS)
		err = take_markers(reader);
	if (!err && flags & FLAG_BRIDGES)
		err = take_bridges(reader);
	return err;
}

static int decide_serialization(struct kjvm_thread *thread, struct kjvm_lambda *lambda)
{
	struct kjvm_class *serializable = kjvm_known_class(thread, KJVM_Serializable);

	if (IS_ERR(serializable))
		return PTR_ERR(serializable);
	for (u32 i = 0; i < lambda->nr_interfaces; i++) {
		if (kjvm_is_subtype(lambda->interfaces[i], serializable)) {
			lambda->refuses_serialization = !lambda->serializable;
			return 0;
		}
	}
	return lambda->serializable ? add_interface(lambda, serializable) : 0;
}

static int read_lambda(struct reader *reader, struct kjvm_dynamic_ref site, bool has_options)
{
	struct kjvm_lambda *lambda = reader->lambda;
	int err;

	lambda->name = site.name;
	err = load_type(reader, site.descriptor, &lambda->factory) ?:
	      add_interface(lambda, lambda->factory.returns) ?:
	      take_type(reader, &lambda->methods[lambda->nr_methods++]) ?:
	      take_body(reader) ?:
	      take_type(reader, &lambda->dynamic);
	if (!err && has_options)
		err = take_options(reader);
	if (!err && reader->next != reader->bootstrap.nr_arguments)
		err = -KJVM_DECLINED;
	return err ?: decide_serialization(reader->thread, lambda);
}

static bool widens(enum kjvm_type from, enum kjvm_type to)
{
	union kjvm_slot value = {};

	return kjvm_widen(from, to, &value);
}

/*
 * Can a value of @from be converted to @to? Neither is void. Unless @strict, a conversion that
 * needs a cast at run time is allowed too.
 */
static bool adapts(struct kjvm_thread *thread, const struct kjvm_class *from,
		   const struct kjvm_class *to, bool strict)
{
	if (kjvm_is_primitive(to)) {
		enum kjvm_type type =
			kjvm_is_primitive(from) ? from->type : kjvm_wrapped_type(from);

		return type == KJVM_T_NONE ? !strict : widens(type, to->type);
	}
	if (!kjvm_is_primitive(from))
		return !strict || kjvm_is_subtype(from, to);
	from = kjvm_load_class(thread, thread->vm->boot_loader, kjvm_wrapper_name(from->type));
	return !IS_ERR(from) && kjvm_is_subtype(from, to);
}

static bool is_void(const struct kjvm_class *class)
{
	return kjvm_is_primitive(class) && class->type == KJVM_T_VOID;
}

static bool is_assignable(const struct kjvm_class *from, const struct kjvm_class *to)
{
	return from == to ||
	       (!kjvm_is_primitive(from) && !kjvm_is_primitive(to) && kjvm_is_subtype(from, to));
}

static bool body_fits(struct kjvm_thread *thread, const struct kjvm_lambda *lambda)
{
	const struct kjvm_lambda_type *body = &lambda->body_type, *dynamic = &lambda->dynamic;
	u32 captured = lambda->factory.count;

	if (body->count != captured + dynamic->count)
		return false;
	for (u32 i = 0; i < body->count; i++) {
		const struct kjvm_class *given = i < captured ? lambda->factory.parameters[i] :
								dynamic->parameters[i - captured];
		bool fits;

		if (!i && kjvm_kind_has_receiver(lambda->kind))
			fits = is_assignable(given, lambda->owner);
		else if (i < captured)
			fits = given == body->parameters[i];
		else
			fits = adapts(thread, given, body->parameters[i], true);
		if (!fits)
			return false;
	}
	return is_void(dynamic->returns) ||
	       (!is_void(body->returns) && adapts(thread, body->returns, dynamic->returns, false));
}

static bool method_fits(struct kjvm_thread *thread, const struct kjvm_lambda *lambda, u32 number)
{
	const struct kjvm_lambda_type *type = &lambda->methods[number], *dynamic = &lambda->dynamic;

	if (type->count != dynamic->count)
		return false;
	for (u32 i = 0; i < number; i++)
		if (kjvm_name_equal(lambda->methods[i].descriptor, type->descriptor))
			return false;
	for (u32 i = 0; i < type->count; i++)
		if (!is_assignable(dynamic->parameters[i], type->parameters[i]))
			return false;
	if (is_void(dynamic->returns) || is_void(type->returns))
		return dynamic->returns == type->returns;
	return adapts(thread, dynamic->returns, type->returns, true);
}

static bool is_valid(struct kjvm_thread *thread, const struct kjvm_lambda *lambda)
{
	/*
	 * Decline names that need special treatment. For example, the one instance of a lambda that
	 * captures nothing is made without a constructor, and so would never be finalized.
	 */
	if (kjvm_name_starts(lambda->name, "<") || kjvm_name_is(lambda->name, "finalize") ||
	    kjvm_name_is(lambda->name, KJVM_LAMBDA_FACTORY))
		return false;
	for (u32 i = 0; i < lambda->nr_methods; i++)
		if (!method_fits(thread, lambda, i))
			return false;
	return body_fits(thread, lambda);
}

static struct kjvm_class *define(struct kjvm_thread *thread, struct kjvm_class *caller,
				 struct kjvm_bytes file)
{
	jref *domain = kjvm_handle(thread, kjvm_get_ref(thread, caller->mirror,
							Class_protectionDomain));
	struct kjvm_definition definition = {
		.loader = caller->loader,
		.bytes = file.data,
		.size = file.length,
		.flags = KJVM_DEFINE_HIDDEN | KJVM_DEFINE_NESTMATE | KJVM_DEFINE_STRONG,
		.host = caller,
		.protection_domain = domain,
		.source = caller->name,
	};

	if (caller->flags & KJVM_CLASS_TRUSTED && kjvm_is_boot_class(caller))
		definition.flags |= KJVM_DEFINE_TRUSTED;
	return kjvm_define_class(thread, &definition);
}

static struct kjvm_class *write_and_define(struct kjvm_thread *thread,
					   const struct kjvm_lambda *lambda)
{
	struct kjvm_class *class = ERR_PTR(-KJVM_DECLINED);
	struct kjvm_writer *writer;
	struct kjvm_bytes file;

	writer = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, sizeof(*writer));
	if (!writer)
		return ERR_PTR(-ENOMEM);
	kjvm_write_lambda(writer, lambda, atomic_inc_return(&thread->vm->nr_lambdas));
	file = kjvm_writer_finish(writer);
	if (file.data)
		class = define(thread, lambda->caller, file);
	if (!IS_ERR(class))
		kjvm_lambda_factory(class)->flags |= KJVM_METHOD_INJECTED;
	kjvm_free(writer);
	return class;
}

/* Only the library can define classes under java/, so comparing names is enough. */
static bool is_metafactory(const struct kjvm_classfile *file, u32 index, bool *has_options)
{
	struct kjvm_handle_ref handle = kjvm_constant_method_handle(file, index);
	struct kjvm_member_ref ref = kjvm_constant_member(file, handle.member_index);

	if (handle.kind != REF_invokeStatic ||
	    kjvm_constant_tag(file, handle.member_index) != CONSTANT_Methodref ||
	    !kjvm_name_is(kjvm_constant_class_name(file, ref.class_index),
			  "java/lang/invoke/LambdaMetafactory"))
		return false;
	*has_options = kjvm_name_is(ref.name, "altMetafactory");
	if (*has_options)
		return kjvm_name_is(ref.descriptor, BOOTSTRAP("[" J_OBJECT));
	return kjvm_name_is(ref.name, "metafactory") &&
	       kjvm_name_is(ref.descriptor, BOOTSTRAP(J_METHOD_TYPE J_METHOD_HANDLE J_METHOD_TYPE));
}

struct kjvm_class *kjvm_define_lambda(struct kjvm_thread *thread, struct kjvm_class *caller,
				      u32 index)
{
	struct kjvm_dynamic_ref site = kjvm_constant_dynamic(caller->file, index);
	struct reader reader = {
		.thread = thread,
		.file = caller->file,
		.bootstrap = kjvm_classfile_bootstrap(caller->file, site.bootstrap),
	};
	struct kjvm_class *class;
	bool has_options;
	int err;

	/* If the caller is a hidden class, the lambda's class could not refer to it by name. */
	if (caller->flags & KJVM_CLASS_HIDDEN ||
	    !is_metafactory(caller->file, reader.bootstrap.handle_index, &has_options))
		return ERR_PTR(-KJVM_DECLINED);
	reader.lambda = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, sizeof(*reader.lambda));
	if (!reader.lambda)
		return ERR_PTR(-ENOMEM);
	reader.lambda->java = thread->vm->java;
	reader.lambda->caller = caller;

	err = read_lambda(&reader, site, has_options);
	if (err == -KJVM_THROWN || (!err && !is_valid(thread, reader.lambda))) {
		kjvm_clear_exception(thread);
		err = -KJVM_DECLINED;
	}
	class = err ? ERR_PTR(err) : write_and_define(thread, reader.lambda);
	kjvm_free(reader.lambda);
	return class;
}
