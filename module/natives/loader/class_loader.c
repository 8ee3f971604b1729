// SPDX-License-Identifier: GPL-2.0
/* java.lang.ClassLoader */

#include "natives/api/module.h"
#include "natives/direct/direct.h"
#include "natives/loader/names.h"
#include "runtime/class/loader.h"
#include "runtime/objects/instances.h"

/* The flags of defineClass0(), from MethodHandleNatives.Constants. */
#define NESTMATE_CLASS		BIT(0)
#define HIDDEN_CLASS		BIT(1)
#define STRONG_LOADER_LINK	BIT(2)

/* What the three defineClass natives have in common. @bytes is good until a GC point. */
struct arguments {
	jref loader, name, source;
	const void *bytes;
	s32 length;
};

static struct kjvm_class *define(struct kjvm_thread *thread, const struct arguments *arguments,
				 struct kjvm_definition *definition)
{
	struct kjvm_class *class;
	u8 *bytes;
	int err;

	if (arguments->length > KJVM_MAX_CLASS_SIZE)
		return ERR_PTR(kjvm_throw(thread, KJVM_ClassFormatError,
					  "a class file has at most %d bytes",
					  KJVM_MAX_CLASS_SIZE));
	definition->loader = kjvm_loader_of(thread, arguments->loader);
	if (IS_ERR(definition->loader))
		return ERR_CAST(definition->loader);
	bytes = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, arguments->length);
	if (!bytes)
		return ERR_PTR(-ENOMEM);
	memcpy(bytes, arguments->bytes, arguments->length);
	definition->bytes = bytes;
	definition->size = arguments->length;

	err = kjvm_take_name(thread, arguments->name, &definition->name);
	if (!err && arguments->source && thread->vm->options->trace_class_loading)
		err = kjvm_take_text(thread, arguments->source, &definition->source);
	class = err ? ERR_PTR(err) : kjvm_define_class(thread, definition);
	kjvm_free(definition->source.bytes);
	kjvm_free(definition->name.bytes);
	kjvm_free(bytes);
	return class;
}

/* @args are a byte[], an offset and a length. */
static int take_array(struct kjvm_thread *thread, const union kjvm_slot *args,
		      struct arguments *arguments)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (!kjvm_in_bounds(thread, args[0].ref, args[1].i, args[2].i))
		return kjvm_throw(thread, KJVM_ArrayIndexOutOfBoundsException,
				  "Array region %d..%lld out of bounds for length %u", args[1].i,
				  (s64)args[1].i + args[2].i, kjvm_length(thread, args[0].ref));
	arguments->bytes = kjvm_elements(thread, args[0].ref) + args[1].i;
	arguments->length = args[2].i;
	return 0;
}

/* @args are a direct ByteBuffer, an offset and a length. */
static int take_buffer(struct kjvm_thread *thread, const union kjvm_slot *args,
		       struct arguments *arguments)
{
	u64 address;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (args[1].i < 0 || args[2].i < 0)
		return kjvm_throw_bare(thread, KJVM_ArrayIndexOutOfBoundsException);
	address = kjvm_get(thread, u64, args[0].ref, Buffer_address) + args[1].i;
	arguments->bytes = kjvm_direct_pointer(thread->vm, address, args[2].i, false);
	arguments->length = args[2].i;
	return arguments->bytes ? 0 : kjvm_throw_bad_address(thread, address, args[2].i, false);
}

static int return_class(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	return PTR_ERR_OR_ZERO(class) ?: kjvm_return_ref(thread, class ? class->mirror : KJVM_NULL);
}

/* loader, name, bytes, offset, length, domain, source */
static int define_from(struct kjvm_thread *thread, union kjvm_slot *args,
		       int (*take)(struct kjvm_thread *thread, const union kjvm_slot *args,
				   struct arguments *arguments))
{
	struct arguments arguments = { args[0].ref, args[1].ref, args[6].ref };
	struct kjvm_definition definition = { .protection_domain = &args[5].ref };

	return take(thread, &args[2], &arguments) ?:
	       return_class(thread, define(thread, &arguments, &definition));
}

static int define_class1(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return define_from(thread, args, take_array);
}

static int define_class2(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return define_from(thread, args, take_buffer);
}

/* The task's @subject is the class, and its @number says whether to initialise it. */
static int prepare_defined(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = task->subject;
	int err = task->number ? kjvm_initialize(thread, class) : kjvm_link_class(thread, class);

	return err ?: kjvm_task_return(thread,
				       (union kjvm_slot){ .bits = kjvm_offset_of(class->mirror) });
}

/*
 * Linking can be pending, and running the native again would define the class twice. So a task does
 * the linking.
 */
static const struct kjvm_task_type prepare_task = { .run = prepare_defined };

static unsigned int lookup_flags(const struct kjvm_class *host, jref loader, u32 java_flags)
{
	unsigned int flags = 0;

	if (java_flags & HIDDEN_CLASS) {
		flags = KJVM_DEFINE_HIDDEN;
		if (java_flags & NESTMATE_CLASS)
			flags |= KJVM_DEFINE_NESTMATE;
		if (java_flags & STRONG_LOADER_LINK)
			flags |= KJVM_DEFINE_STRONG;
	}
	/*
	 * A program cannot get a Lookup that defines classes beside a trusted boot class, because
	 * the library's modules are not open. So the library generated this class.
	 */
	if (!loader && kjvm_is_boot_class(host) && (host->flags & KJVM_CLASS_TRUSTED))
		flags |= KJVM_DEFINE_TRUSTED;
	return flags;
}

/* loader, lookup class, name, bytes, offset, length, domain, initialize, flags, class data */
static int define_class0(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct arguments arguments = { args[0].ref, args[2].ref };
	struct kjvm_definition definition = {
		.protection_domain = &args[6].ref,
		.class_data = &args[9].ref,
	};
	struct kjvm_class *class;
	struct kjvm_task *task;
	int err;

	err = args[1].ref ? take_array(thread, &args[3], &arguments) : kjvm_throw_null(thread);
	if (err)
		return err;
	definition.host = kjvm_mirrored(thread, args[1].ref);
	definition.flags = lookup_flags(definition.host, args[0].ref, args[8].u);
	class = define(thread, &arguments, &definition);
	if (IS_ERR(class))
		return PTR_ERR(class);

	task = kjvm_push_task(thread, &prepare_task);
	task->subject = class;
	task->number = args[7].u;
	task->refs[0] = class->mirror;
	return -KJVM_PENDING;
}

/* Returns -ENOENT for what cannot be the name of any class. */
static int take_wanted(struct kjvm_thread *thread, jref string, struct kjvm_name *name)
{
	if (!string || kjvm_encode_string(thread, string, NULL, 0) > U16_MAX)
		return -ENOENT;
	return kjvm_take_name(thread, string, name);
}

static int find_bootstrap_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class;
	struct kjvm_name name;
	int err = take_wanted(thread, args[0].ref, &name);

	if (err)
		return err == -ENOENT ? return_class(thread, NULL) : err;
	err = kjvm_provide_api(thread, name);
	class = err ? ERR_PTR(err) : kjvm_find_boot_class(thread, name);
	kjvm_free(name.bytes);
	return return_class(thread, class);
}

static int find_loaded_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_loader *loader = kjvm_loader_of(thread, args[0].ref);
	struct kjvm_class *class;
	struct kjvm_name name;
	int err = PTR_ERR_OR_ZERO(loader) ?: take_wanted(thread, args[1].ref, &name);

	if (err)
		return err == -ENOENT ? return_class(thread, NULL) : err;
	class = kjvm_find_loaded(thread->vm, loader, name);
	kjvm_free(name.bytes);
	return return_class(thread, class);
}

static bool is_rule_for(const char *option, enum kjvm_assertion_scope scope,
			struct kjvm_assertion_rule *rule)
{
	return kjvm_assertion_rule_parse(option, rule) && rule->scope == scope;
}

/* Fills two fields of *@directives with the rules of one scope. */
static int list_rules(struct kjvm_thread *thread, const jref *directives,
		      enum kjvm_assertion_scope scope, u32 names_offset, u32 enabled_offset)
{
	const struct kjvm_strings *options = &thread->vm->options->list;
	struct kjvm_assertion_rule rule;
	jref *names, *enabled;
	const char *option;
	u32 count = 0;

	kjvm_strings_for_each(option, options)
		count += is_rule_for(option, scope, &rule);
	names = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_String, count));
	if (!*names)
		return -KJVM_THROWN;
	enabled = kjvm_handle(thread, kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BOOLEAN],
						     count));
	if (!*enabled)
		return -KJVM_THROWN;

	count = 0;
	kjvm_strings_for_each(option, options) {
		if (!is_rule_for(option, scope, &rule))
			continue;
		((u8 *)kjvm_elements(thread, *enabled))[count] = rule.enable;
		if (kjvm_set_new_element(thread, names, count++,
					 kjvm_new_string(thread, rule.name)))
			return -KJVM_THROWN;
	}
	kjvm_store_ref(&thread->mutator, *directives, names_offset, *names);
	kjvm_store_ref(&thread->mutator, *directives, enabled_offset, *enabled);
	return 0;
}

static int retrieve_directives(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *result = kjvm_handle(thread, kjvm_new_known(thread, KJVM_AssertionStatusDirectives));
	const struct kjvm_known_offsets *offsets = &thread->vm->offsets;
	struct kjvm_assertion_rule rule;
	const char *option;

	if (!*result)
		return -KJVM_THROWN;
	kjvm_strings_for_each(option, &thread->vm->options->list)
		if (is_rule_for(option, KJVM_ASSERT_USER, &rule))
			kjvm_set(thread, u8, *result, AssertionStatusDirectives_deflt, rule.enable);

	return list_rules(thread, result, KJVM_ASSERT_CLASS,
			  offsets->AssertionStatusDirectives_classes,
			  offsets->AssertionStatusDirectives_classEnabled) ?:
	       list_rules(thread, result, KJVM_ASSERT_PACKAGE,
			  offsets->AssertionStatusDirectives_packages,
			  offsets->AssertionStatusDirectives_packageEnabled) ?:
	       kjvm_return_ref(thread, *result);
}

#define TYPE	"Ljava/lang/Class;"
#define DOMAIN	"Ljava/security/ProtectionDomain;"
#define LOADER	"Ljava/lang/ClassLoader;"
#define STRING	"Ljava/lang/String;"

static const struct kjvm_native methods[] = {
	{ "defineClass0", "(" LOADER TYPE STRING "[BII" DOMAIN "ZILjava/lang/Object;)" TYPE,
	  define_class0 },
	{ "defineClass1", "(" LOADER STRING "[BII" DOMAIN STRING ")" TYPE, define_class1 },
	{ "defineClass2", "(" LOADER STRING "Ljava/nio/ByteBuffer;II" DOMAIN STRING ")" TYPE,
	  define_class2 },
	{ "findBootstrapClass", "(" STRING ")" TYPE, find_bootstrap_class },
	{ "findLoadedClass0", "(" STRING ")" TYPE, find_loaded_class },
	{ "retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", retrieve_directives },
};

KJVM_NATIVES(ClassLoader, "java/lang/ClassLoader", methods);
