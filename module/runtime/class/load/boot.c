// SPDX-License-Identifier: GPL-2.0
/* The boot loader (JVMS 5.3.1), whose classes come from the shared library. */

#include "runtime/class/load/draft.h"

/* How many classes may wait at once, each for a supertype to load. The JDK needs about ten. */
#define MAX_MISSING 32

static void free_parsed(void *parsed)
{
	kjvm_classfile_free(parsed);
}

static const struct kjvm_classfile *parse_once(struct kjvm_thread *thread,
					       struct kjvm_library_class *source)
{
	struct kjvm_library *library = thread->vm->sandbox->library;
	const struct kjvm_classfile *file = kjvm_library_parsed(source);

	if (file)
		return file;
	file = kjvm_parse_class(thread, &library->account, source->bytes, source->length,
				KJVM_PARSE_TRUSTED);
	if (IS_ERR(file))
		return file;
	return kjvm_library_publish(library, source, (void *)file, free_parsed);
}

/*
 * Finds a class in the library. Also returns NULL if the class's module is not defined in this VM,
 * or belongs to a loader other than the boot loader.
 */
static struct kjvm_library_class *find_source(struct kjvm_vm *vm, struct kjvm_name name)
{
	struct kjvm_library *library = vm->sandbox->library;
	struct kjvm_library_class *source = kjvm_library_find(library, name);

	if (!source || !kjvm_boot_loader_has(vm, kjvm_library_module_of(library, source),
					     kjvm_package_of(name)))
		return NULL;
	return source;
}

/* The first direct supertype that is not loaded, or NULL. The superclass goes first. */
static struct kjvm_library_class *missing_supertype(struct kjvm_thread *thread,
						    const struct kjvm_classfile *file)
{
	struct kjvm_vm *vm = thread->vm;

	for (u32 i = kjvm_nr_supertypes(file); i--;) {
		struct kjvm_name name = kjvm_supertype_name(file, i);

		if (!kjvm_find_loaded(vm, vm->boot_loader, name))
			return find_source(vm, name) ?:
			       ERR_PTR(kjvm_throw(thread, KJVM_NoClassDefFoundError, "%.*s",
						  KJVM_NAME_ARG(name)));
	}
	return NULL;
}

static struct kjvm_class *define(struct kjvm_thread *thread, const struct kjvm_classfile *file)
{
	struct kjvm_loader *loader = thread->vm->boot_loader;
	struct kjvm_draft draft = {
		.file = file,
		.name = file->name,
		.flags = KJVM_CLASS_TRUSTED,
		.known = kjvm_known_id(file->name),
		.loader = loader,
		.package = kjvm_package_for(thread, loader, kjvm_package_of(file->name)),
		.space = loader->space,
	};

	return IS_ERR(draft.package) ? ERR_CAST(draft.package) : kjvm_create_class(thread, &draft);
}

static struct kjvm_class *throw_unfit(struct kjvm_thread *thread,
				      const struct kjvm_library_class *source, const char *fault)
{
	return ERR_PTR(kjvm_throw(thread, KJVM_InternalError, "unsupported class library: %.*s %s",
				  KJVM_NAME_ARG(source->entry.name), fault));
}

static struct kjvm_class *load(struct kjvm_thread *thread, const void *recipe)
{
	struct kjvm_library_class *chain[MAX_MISSING], *missing;
	struct kjvm_class *class;
	u32 count = 1;

	chain[0] = *(struct kjvm_library_class *const *)recipe;
	for (;;) {
		struct kjvm_library_class *source = chain[count - 1];
		const struct kjvm_classfile *file = parse_once(thread, source);

		if (IS_ERR(file))
			return ERR_CAST(file);
		if (!kjvm_name_equal(file->name, source->entry.name))
			return throw_unfit(thread, source, "has the wrong name");
		missing = missing_supertype(thread, file);
		if (IS_ERR(missing))
			return ERR_CAST(missing);
		if (missing && count == MAX_MISSING)
			return throw_unfit(thread, source, "has too many supertypes");
		if (missing) {
			chain[count++] = missing;
			continue;
		}
		class = define(thread, file);
		if (IS_ERR(class) || !--count)
			return class;
	}
}

struct kjvm_class *kjvm_find_boot_class(struct kjvm_thread *thread, struct kjvm_name name)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_class *class = kjvm_find_loaded(vm, vm->boot_loader, name);
	struct kjvm_library_class *source;
	u64 start;

	if (class)
		return class;
	source = find_source(vm, name);
	if (!source)
		return NULL;
	start = ktime_get_ns();
	class = kjvm_make_class(thread, load, &source);
	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_CLASS_LOAD_TIME, ktime_get_ns() - start);
	return class;
}
