// SPDX-License-Identifier: GPL-2.0
/* Finding a class by name: in a loader's dictionary, or else by asking the loader (JVMS 5.3.2). */

#include "runtime/class/link/linkage.h"
#include "runtime/class/load/draft.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/strings.h"
#include "runtime/sync/monitor.h"
#include "runtime/task.h"

/**
 * struct request - a request to load a class
 * @loader: the initiating loader
 * @name: of a class or an array
 * @missing: what to throw if there is none
 * @from: the class whose constant is being resolved, or NULL
 * @index: the index of that constant
 */
struct request {
	struct kjvm_loader *loader;
	struct kjvm_name name;
	enum kjvm_known_class missing;
	struct kjvm_class *from;
	u16 index;
};

/*
 * In the loading task, @subject is the loader, @detail is the request's @from, and @number is its
 * @index.
 */
enum { LOADER_REF, FROM_REF, NAME_BYTES_REF, ARGUMENT_REF };

/* Flags in the task's @step. */
#define FOR_NAME	BIT(0)		/* @missing is a ClassNotFoundException */
#define CALLED		BIT(1)
#define DONE		BIT(2)

/* The class in an array's name, or the letter of a primitive type. */
static struct kjvm_name element_of(struct kjvm_name name)
{
	u32 dimensions = kjvm_descriptor_dimensions(name);

	if (!dimensions)
		return name;
	return kjvm_descriptor_class_name(kjvm_name_slice(name, dimensions, name.length));
}

static bool is_of_desktop(struct kjvm_name name)
{
	static const char *const folders[] = {
		"java/applet/", "java/awt/", "javax/accessibility/", "javax/imageio/",
		"javax/print/", "javax/sound/", "javax/swing/", "sun/awt/", "sun/java2d/",
	};

	for (u32 i = 0; i < ARRAY_SIZE(folders); i++)
		if (kjvm_name_has_prefix(name, kjvm_name_of(folders[i])))
			return true;
	return false;
}

static int throw_missing(struct kjvm_thread *thread, enum kjvm_known_class missing,
			 struct kjvm_name name)
{
	return kjvm_throw(thread, missing, "%.*s%s", KJVM_NAME_ARG(name), is_of_desktop(name) ?
			  ": kjvm has no AWT or Swing; of java.desktop it has only java.beans" : "");
}

/* Returns the name that the task is loading. It points into the heap, so a GC point ends it. */
static struct kjvm_name wanted_by(const struct kjvm_thread *thread, const struct kjvm_task *task)
{
	jref bytes = task->refs[NAME_BYTES_REF];

	return (struct kjvm_name){ kjvm_elements(thread, bytes), kjvm_length(thread, bytes) };
}

static int record(struct kjvm_thread *thread, struct kjvm_loader *loader, struct kjvm_class *class)
{
	int err;

	kjvm_classes_lock(thread->vm);
	err = kjvm_dictionary_record(thread, loader, class);
	kjvm_classes_unlock(thread->vm);
	return err;
}

static int call_loader(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method = kjvm_known_method(thread, KJVM_ClassLoader, "loadClass",
						       "(Ljava/lang/String;)Ljava/lang/Class;");
	const jref *loader = &task->refs[LOADER_REF];
	int err = PTR_ERR_OR_ZERO(method);
	union kjvm_slot *args;

	/* A loader that is not parallel capable may rely on the VM to lock it. */
	if (!err && !kjvm_get_ref(thread, *loader, ClassLoader_parallelLockMap))
		err = kjvm_lock(thread, loader, thread->fp);
	/* The thread that held the lock before us may have loaded the class. */
	if (err || kjvm_find_loaded(thread->vm, task->subject, element_of(wanted_by(thread, task))))
		return err;
	task->step |= CALLED;
	method = kjvm_select_method(kjvm_class(thread, *loader), method);
	args = kjvm_push_call(thread, method);
	args[0].ref = *loader;
	args[1].ref = task->refs[ARGUMENT_REF];
	return -KJVM_PENDING;
}

static int accept_answer(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class =
		task->result.ref ? kjvm_mirrored(thread, task->result.ref) : NULL;
	struct kjvm_name name = wanted_by(thread, task);

	if (!class || !class->file || !kjvm_name_equal(class->name, element_of(name)))
		return throw_missing(thread, task->step & FOR_NAME ? KJVM_ClassNotFoundException :
				     KJVM_NoClassDefFoundError, name);
	return record(thread, task->subject, class);
}

static int ask_loader(struct kjvm_thread *thread, struct kjvm_task *task)
{
	int err;

	if (task->step & DONE)
		return 0;
	err = task->step & CALLED ? accept_answer(thread, task) : call_loader(thread, task);
	if (!err)
		kjvm_unlock_frame(thread, thread->fp);
	return err;
}

static int loader_failed(struct kjvm_thread *thread, struct kjvm_task *task)
{
	jref exception = kjvm_caught(thread);

	kjvm_unlock_frame(thread, thread->fp);
	if (!(task->step & FOR_NAME) &&
	    kjvm_is_instance(thread, exception, KJVM_ClassNotFoundException)) {
		throw_missing(thread, KJVM_NoClassDefFoundError, wanted_by(thread, task));
		kjvm_caused_by(thread, exception);
	}
	task->step |= DONE;
	return task->detail ? kjvm_fail_constant(thread, task->detail, task->number) : -KJVM_THROWN;
}

static const struct kjvm_task_type load_task = {
	.run = ask_loader,
	.unwind = loader_failed,
};

static int push_load_task(struct kjvm_thread *thread, struct kjvm_loader *loader,
			  const struct request *request)
{
	jref *bytes = kjvm_handle(thread, kjvm_new_bytes(thread, request->name.bytes,
							 request->name.length));
	jref argument = *bytes ? kjvm_new_class_name(thread, element_of(request->name)) : KJVM_NULL;
	struct kjvm_task *task;

	if (!argument) {
		kjvm_release(thread, bytes);
		return -KJVM_THROWN;
	}
	task = kjvm_push_task(thread, &load_task);
	task->subject = loader;
	task->detail = request->from;
	task->number = request->index;
	task->step = request->missing == KJVM_ClassNotFoundException ? FOR_NAME : 0;
	task->refs[LOADER_REF] = loader->object;
	task->refs[FROM_REF] = request->from ? request->from->mirror : KJVM_NULL;
	task->refs[NAME_BYTES_REF] = kjvm_release(thread, bytes);
	task->refs[ARGUMENT_REF] = argument;
	return -KJVM_PENDING;
}

/*
 * Returns the loader to ask for @name. A reflection accessor is not verified and has no access
 * checks, so a name must mean to it exactly what it means to the class that it calls. Its loader is
 * therefore replaced by the parent, for which the VM's dictionary is consulted first. Asking in
 * Java would let the parent give a different answer this time.
 */
static struct kjvm_loader *loader_to_ask(struct kjvm_thread *thread, struct kjvm_loader *loader,
					 struct kjvm_name name)
{
	while (!IS_ERR(loader) && loader->kind == KJVM_LOADER_REFLECTION &&
	       !kjvm_find_loaded(thread->vm, loader, name))
		loader = kjvm_loader_of(thread,
					kjvm_get_ref(thread, loader->object, ClassLoader_parent));
	return loader;
}

/* Is @loader certain to delegate @name to the boot loader first? */
static bool defers_to_boot(const struct kjvm_loader *loader, struct kjvm_name name)
{
	return loader->kind == KJVM_LOADER_BOOT ||
	       (loader->kind != KJVM_LOADER_USER && kjvm_name_starts(name, "java/"));
}

struct kjvm_class *kjvm_load_at_once(struct kjvm_thread *thread, struct kjvm_loader *loader,
				     struct kjvm_name name)
{
	struct kjvm_class *class = kjvm_find_loaded(thread->vm, loader, name);
	struct kjvm_loader *source;
	int err;

	if (class)
		return class;
	source = loader_to_ask(thread, loader, name);
	if (IS_ERR(source))
		return ERR_CAST(source);
	if (defers_to_boot(source, name))
		class = kjvm_find_boot_class(thread, name);
	if (!class && source != loader)
		class = kjvm_find_loaded(thread->vm, source, name);
	if (IS_ERR_OR_NULL(class) || loader->kind == KJVM_LOADER_BOOT)
		return class;
	err = record(thread, loader, class);
	return err ? ERR_PTR(err) : class;
}

static struct kjvm_class *load_element(struct kjvm_thread *thread, const struct request *request)
{
	struct kjvm_name name = request->name;
	struct kjvm_loader *source;
	struct kjvm_class *class;

	if (name.bytes[0] == '[' && name.bytes[name.length - 1] != ';')
		return thread->vm->primitives[kjvm_type_of(name.bytes[name.length - 1])];
	class = kjvm_load_at_once(thread, request->loader, element_of(name));
	if (class)
		return class;
	source = loader_to_ask(thread, request->loader, element_of(name));
	if (IS_ERR(source))
		return ERR_CAST(source);
	if (source->kind == KJVM_LOADER_BOOT)
		return ERR_PTR(throw_missing(thread, request->missing, name));
	return ERR_PTR(push_load_task(thread, source, request));
}

/* The caller has checked that @request->name is well formed. */
static struct kjvm_class *load(struct kjvm_thread *thread, const struct request *request)
{
	struct kjvm_class *class = load_element(thread, request);

	for (u32 i = kjvm_descriptor_dimensions(request->name); i && !IS_ERR(class); i--)
		class = kjvm_array_class(thread, class);
	return class;
}

static struct kjvm_class *load_any(struct kjvm_thread *thread, struct kjvm_loader *loader,
				   struct kjvm_name name, enum kjvm_known_class missing)
{
	struct request request = { loader, name, missing };

	if (!kjvm_is_class_name(name))
		return ERR_PTR(throw_missing(thread, missing, name));
	return load(thread, &request);
}

struct kjvm_class *kjvm_load_class(struct kjvm_thread *thread, struct kjvm_loader *loader,
				   struct kjvm_name name)
{
	return load_any(thread, loader, name, KJVM_NoClassDefFoundError);
}

struct kjvm_class *kjvm_class_for_name(struct kjvm_thread *thread, struct kjvm_loader *loader,
				       struct kjvm_name name)
{
	return load_any(thread, loader, name, KJVM_ClassNotFoundException);
}

struct kjvm_class *kjvm_load_constant(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index)
{
	struct request request = {
		.loader = from->loader,
		.name = kjvm_constant_class_name(from->file, index),
		.missing = KJVM_NoClassDefFoundError,
		.from = from,
		.index = index,
	};

	return load(thread, &request);
}

struct kjvm_class *kjvm_load_type(struct kjvm_thread *thread, struct kjvm_loader *loader,
				  struct kjvm_name descriptor)
{
	enum kjvm_type type = kjvm_descriptor_type(descriptor);

	if (type != KJVM_T_REF)
		return thread->vm->primitives[type];
	return kjvm_load_class(thread, loader, kjvm_descriptor_class_name(descriptor));
}

struct kjvm_class *kjvm_field_type(struct kjvm_thread *thread, struct kjvm_field *field)
{
	/* The acquire makes the class's contents visible; see the release below. */
	struct kjvm_class *class = smp_load_acquire(&field->type_class);

	if (class)
		return class;
	class = kjvm_load_type(thread, field->class->loader, field->info->descriptor);
	if (IS_ERR(class))
		return class;
	/*
	 * Threads that race all store the same class. The release makes sure that a reader of the
	 * pointer sees that class complete, although it has not taken the registry's lock.
	 */
	smp_store_release(&field->type_class, class);
	return class;
}

/* Loads the parameter types and then the return type. Stores them in @classes unless it is NULL. */
static int load_signature(struct kjvm_thread *thread, const struct kjvm_method *method,
			  struct kjvm_class **classes)
{
	struct kjvm_name type = {};
	bool more;

	do {
		struct kjvm_class *class;

		more = kjvm_next_parameter(method->info->descriptor, &type);
		class = kjvm_load_type(thread, method->class->loader, type);
		if (IS_ERR(class))
			return PTR_ERR(class);
		if (classes)
			*classes++ = class;
	} while (more);
	return 0;
}

struct kjvm_class **kjvm_method_signature(struct kjvm_thread *thread, struct kjvm_method *method)
{
	/*
	 * The cmpxchg() below publishes the array. Without this acquire, another thread could see
	 * the pointer before the elements.
	 */
	struct kjvm_class **classes = smp_load_acquire(&method->parameters);
	u32 count;
	int err;

	if (classes)
		return classes;
	/*
	 * Load every class before allocating the array. Loading can be pending, and this function
	 * is then run again; Metaspace cannot be freed, so each run would leak an array.
	 */
	err = load_signature(thread, method, NULL);
	if (err)
		return ERR_PTR(err);
	count = kjvm_parameter_count(method->info->descriptor) + 1;
	classes = kjvm_class_alloc(thread->vm, method->class, count * sizeof(*classes));
	err = classes ? load_signature(thread, method, classes) : -ENOMEM;
	return err ? ERR_PTR(err) : cmpxchg(&method->parameters, NULL, classes) ?: classes;
}
