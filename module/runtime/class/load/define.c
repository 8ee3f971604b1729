// SPDX-License-Identifier: GPL-2.0
/* Defining a class from bytes that Java supplies (JVMS 5.3.5). */

#include <linux/kernel.h>

#include "runtime/class/load/draft.h"
#include "runtime/class/resolve.h"
#include "runtime/task.h"

#define HIDDEN_SUFFIX_SIZE sizeof(".0x0123456789abcdef")

/*
 * A definition whose thread is busy loading its supertypes. The loader owns this record and @file,
 * and frees them if the thread is killed.
 */
struct waiting {
	struct kjvm_entry entry;
	struct kjvm_loader *loader;
	const struct kjvm_thread *thread;
	const struct kjvm_classfile *file;
	bool hidden;
	bool started;	/* stays false if a stack overflow drops the task before it runs */
};

static int throw_refusal(struct kjvm_thread *thread, int err, const struct kjvm_error *error)
{
	switch (err) {
	case -KJVM_EFORMAT:
		return kjvm_throw(thread, KJVM_ClassFormatError, "%s", error->text);
	case -KJVM_EVERSION:
		return kjvm_throw(thread, KJVM_UnsupportedClassVersionError, "%s", error->text);
	case -KJVM_ENOTCLASS:
		return kjvm_throw(thread, KJVM_NoClassDefFoundError, "%s", error->text);
	default:
		return err;
	}
}

const struct kjvm_classfile *kjvm_parse_class(struct kjvm_thread *thread,
					      struct kjvm_account *account, const u8 *bytes,
					      u32 size, unsigned int flags)
{
	struct kjvm_error *error =
		kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, sizeof(*error));
	const struct kjvm_classfile *file;
	int err;

	if (!error)
		return ERR_PTR(-ENOMEM);
	err = kjvm_classfile_parse(account, bytes, size, flags | KJVM_PARSE_JAVA(thread->vm->java),
				   error, &file);
	err = throw_refusal(thread, err, error);
	kjvm_free(error);
	return err ? ERR_PTR(err) : file;
}

/* Called with the lock held, or when the loader is freed. */
static void free_waiting(struct waiting *waiting)
{
	kjvm_table_remove(&waiting->loader->waiting, &waiting->entry);
	kjvm_free_own_file(waiting->file);
	kjvm_free(waiting);
}

void kjvm_drop_waiting(struct kjvm_loader *loader)
{
	struct kjvm_entry *entry, *next;

	for (entry = kjvm_table_first(&loader->waiting); entry; entry = next) {
		next = kjvm_table_next(&loader->waiting, entry);
		free_waiting(container_of(entry, struct waiting, entry));
	}
	kjvm_table_free(&loader->waiting);
}

static void stop_waiting(struct kjvm_vm *vm, struct waiting *waiting)
{
	kjvm_classes_lock(vm);
	free_waiting(waiting);
	kjvm_classes_unlock(vm);
}

/*
 * Is @thread in the middle of defining @name in @loader? Also frees the records of this thread's
 * tasks for @name that were dropped before they ran. Called with the lock held.
 */
static bool is_waiting(const struct kjvm_thread *thread, struct kjvm_loader *loader,
		       struct kjvm_name name)
{
	struct kjvm_entry *entry, *next;

	for (entry = kjvm_table_find(&loader->waiting, name); entry; entry = next) {
		struct waiting *old = container_of(entry, struct waiting, entry);

		next = kjvm_table_find_next(entry);
		if (old->thread != thread)
			continue;
		if (!old->started)
			free_waiting(old);
		else if (!old->hidden)
			return true;
	}
	return false;
}

static int throw_circular(struct kjvm_thread *thread, struct kjvm_name name)
{
	return kjvm_throw(thread, KJVM_ClassCircularityError, "%.*s", KJVM_NAME_ARG(name));
}

/* Loads a supertype, unless this thread is itself defining that class, which means a cycle. */
static int load_supertype(struct kjvm_thread *thread, struct kjvm_loader *loader,
			  struct kjvm_name name)
{
	bool circular;

	kjvm_classes_lock(thread->vm);
	circular = !kjvm_dictionary_find(loader, name) && is_waiting(thread, loader, name);
	kjvm_classes_unlock(thread->vm);
	if (circular)
		return throw_circular(thread, name);
	return PTR_ERR_OR_ZERO(kjvm_load_class(thread, loader, name)) ?: kjvm_work(thread, 32);
}

static int load_supertypes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct waiting *waiting = task->subject;

	waiting->started = true;
	for (; task->number < kjvm_nr_supertypes(waiting->file); task->number++) {
		int err = load_supertype(thread, waiting->loader,
					 kjvm_supertype_name(waiting->file, task->number));

		if (err)
			return err;
	}
	stop_waiting(thread->vm, waiting);
	return 0;
}

static int abandon_supertypes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	stop_waiting(thread->vm, task->subject);
	return -KJVM_THROWN;
}

/* When this task ends, the definition is run again, and finds its supertypes loaded. */
static const struct kjvm_task_type supertypes_task = {
	.run = load_supertypes,
	.unwind = abandon_supertypes,
};

/* If this returns -KJVM_PENDING, it has taken ownership of the class file. */
static int wait_for_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft)
{
	struct waiting *waiting = kjvm_alloc(thread->vm->account, KJVM_USE_CLASS, sizeof(*waiting));
	struct kjvm_task *task;
	bool circular;
	int err;

	if (!waiting)
		return -ENOMEM;
	waiting->entry.name = draft->file->name;
	waiting->loader = draft->loader;
	waiting->thread = thread;
	waiting->file = draft->file;
	waiting->hidden = draft->flags & KJVM_CLASS_HIDDEN;

	kjvm_classes_lock(thread->vm);
	circular = is_waiting(thread, draft->loader, draft->file->name) && !waiting->hidden;
	err = circular ? 0 : kjvm_table_add(&draft->loader->waiting, &waiting->entry);
	kjvm_classes_unlock(thread->vm);
	if (circular || err) {
		kjvm_free(waiting);
		return err ?: throw_circular(thread, draft->name);
	}

	task = kjvm_push_task(thread, &supertypes_task);
	task->subject = waiting;
	task->refs[0] = draft->loader->object;
	return -KJVM_PENDING;
}

static int require_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft)
{
	int err = 0;

	for (u32 i = 0; !err && i < kjvm_nr_supertypes(draft->file); i++) {
		struct kjvm_name name = kjvm_supertype_name(draft->file, i);
		struct kjvm_class *super = kjvm_load_at_once(thread, draft->loader, name);

		if (!super)
			return wait_for_supertypes(thread, draft);
		err = PTR_ERR_OR_ZERO(super) ?: kjvm_work(thread, 32);
	}
	return err;
}

/* As in HotSpot, a hidden class takes the name that its definer gives, not the one in its file. */
static int choose_name(struct kjvm_thread *thread, const struct kjvm_definition *definition,
		       struct kjvm_draft *draft)
{
	struct kjvm_name given = definition->name, own = draft->file->name;

	draft->name = own;
	if (!given.bytes || kjvm_name_equal(given, own))
		return 0;
	if (!(draft->flags & KJVM_CLASS_HIDDEN) || !kjvm_is_class_name(given) ||
	    given.bytes[0] == '[')
		return kjvm_throw(thread, KJVM_NoClassDefFoundError, "%.*s (wrong name: %.*s)",
				  KJVM_NAME_ARG(given), KJVM_NAME_ARG(own));
	draft->name = given;
	return 0;
}

/* An early check, so that a duplicate definition wastes none of its loader's Metaspace. */
static int check_name_is_free(struct kjvm_thread *thread, const struct kjvm_draft *draft)
{
	struct kjvm_class *old = kjvm_find_loaded(thread->vm, draft->loader, draft->name);

	return old ? kjvm_throw_duplicate(thread, draft->loader, old) : 0;
}

static struct kjvm_class *create_hidden(struct kjvm_thread *thread, struct kjvm_draft *draft,
					bool strong)
{
	size_t size = draft->name.length + HIDDEN_SUFFIX_SIZE;
	struct kjvm_class *class = ERR_PTR(-ENOMEM);
	struct kjvm_vm *vm = thread->vm;
	char *name;

	if (!strong && vm->options->class_unloading)
		draft->space = kjvm_new_space(vm, true);
	if (!draft->space)
		return class;

	name = kjvm_space_alloc(vm, draft->space, 1, size);
	if (name) {
		memcpy(name, draft->name.bytes, draft->name.length);
		snprintf(name + draft->name.length, HIDDEN_SUFFIX_SIZE, ".0x%016llx",
			 (u64)atomic64_inc_return(&vm->classes->nr_hidden));
		draft->name = (struct kjvm_name){ name, size - 1 };
		class = kjvm_create_class(thread, draft);
	}
	if (IS_ERR(class) && !draft->space->loader)
		kjvm_free_space(vm, draft->space);
	return class;
}

static struct kjvm_class *define_parsed(struct kjvm_thread *thread,
					const struct kjvm_definition *definition,
					struct kjvm_draft *draft)
{
	int err = choose_name(thread, definition, draft);

	if (err)
		return ERR_PTR(err);
	draft->package = kjvm_package_for(thread, draft->loader, kjvm_package_of(draft->name));
	err = PTR_ERR_OR_ZERO(draft->package) ?: require_supertypes(thread, draft);
	if (err)
		return ERR_PTR(err);
	if (draft->flags & KJVM_CLASS_HIDDEN)
		return create_hidden(thread, draft, definition->flags & KJVM_DEFINE_STRONG);
	err = check_name_is_free(thread, draft);
	return err ? ERR_PTR(err) : kjvm_create_class(thread, draft);
}

/*
 * Reflection creates a new loader for each accessor, so the first class in such a loader is the
 * library's own work. A program may get hold of the loader afterwards, so later classes in it are
 * not trusted.
 */
static u16 flags_of(const struct kjvm_definition *definition)
{
	const struct kjvm_loader *loader = definition->loader;
	u16 flags = definition->flags & KJVM_DEFINE_HIDDEN ? KJVM_CLASS_HIDDEN : 0;

	if (definition->flags & KJVM_DEFINE_TRUSTED)
		flags |= KJVM_CLASS_TRUSTED;
	if (loader->kind == KJVM_LOADER_REFLECTION && !definition->host &&
	    !READ_ONCE(loader->space->classes))
		flags |= KJVM_CLASS_TRUSTED | KJVM_CLASS_ACCESSOR;
	return flags;
}

struct recipe {
	const struct kjvm_definition *definition;
	struct kjvm_class *nest_host;
};

static struct kjvm_class *define(struct kjvm_thread *thread, const void *data)
{
	const struct recipe *recipe = data;
	const struct kjvm_definition *definition = recipe->definition;
	struct kjvm_draft draft = {
		.owns_file = true,
		.source = definition->source,
		.flags = flags_of(definition),
		.known = KJVM_UNKNOWN,
		.loader = definition->loader,
		.space = definition->loader->space,
		.nest_host = recipe->nest_host,
		.protection_domain = definition->protection_domain,
		.class_data = definition->class_data,
	};
	u8 *bytes = kjvm_alloc(thread->vm->account, KJVM_USE_CLASS, definition->size);
	struct kjvm_class *class;

	if (!bytes)
		return ERR_PTR(-ENOMEM);
	memcpy(bytes, definition->bytes, definition->size);
	/* Parse even trusted classes with all checks: their names can come from the program. */
	draft.file = kjvm_parse_class(thread, thread->vm->account, bytes, definition->size, 0);
	if (IS_ERR(draft.file)) {
		kjvm_free(bytes);
		return ERR_CAST(draft.file);
	}
	class = define_parsed(thread, definition, &draft);
	if (IS_ERR(class) && class != ERR_PTR(-KJVM_PENDING))
		kjvm_free_own_file(draft.file);
	return class;
}

struct kjvm_class *kjvm_define_class(struct kjvm_thread *thread,
				     const struct kjvm_definition *definition)
{
	struct recipe recipe = { definition };
	struct kjvm_class *class;
	u64 start;
	int err;

	if (definition->flags & KJVM_DEFINE_NESTMATE) {
		recipe.nest_host = kjvm_nest_host(thread, definition->host);
		if (IS_ERR(recipe.nest_host))
			return recipe.nest_host;
	}
	err = kjvm_watch_metaspace(thread);
	if (err)
		return ERR_PTR(err);

	start = ktime_get_ns();
	class = kjvm_make_class(thread, define, &recipe);
	kjvm_stat_add(&thread->vm->sandbox->stats, KJVM_STAT_CLASS_LOAD_TIME,
		      ktime_get_ns() - start);
	return class;
}
