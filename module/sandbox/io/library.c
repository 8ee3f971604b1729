// SPDX-License-Identifier: GPL-2.0
/* The class library: its index, its cache of parsed classes, and its lifetime. */

#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "lib/compat.h"
#include "sandbox/io/library.h"
#include "uapi/kjvm.h"

#define IMAGE_PATH		"/lib/modules"
#define CLASS_VERSION_OFFSET	6

static void release(struct kref *refs)
{
	struct kjvm_library *library = container_of(refs, struct kjvm_library, refs);

	for (u32 i = 0; i < library->nr_classes; i++) {
		if (library->classes[i].parsed)
			library->free_parsed(library->classes[i].parsed);
		cond_resched();
	}
	kjvm_table_free(&library->table);
	kjvm_files_destroy(&library->files);
	kjvm_free(library->classes);
	kjvm_free(library->names.bytes);
	kjvm_free(library->modules);
	kjvm_free(library->module_list.bytes);
	kjvm_free(library->java_home.bytes);
	kjvm_free(library->identity.bytes);
	kjvm_account_destroy(&library->account);
	kfree(library);
}

void kjvm_library_put(struct kjvm_library *library)
{
	if (library)
		kref_put(&library->refs, release);
}

struct kjvm_library *kjvm_library_new(void)
{
	struct kjvm_library *library = kzalloc(sizeof(*library), GFP_KERNEL);

	if (!library)
		return NULL;
	kref_init(&library->refs);
	kjvm_account_init_shared(&library->account);
	kjvm_table_init(&library->table, &library->account, KJVM_USE_SYMBOL);
	if (kjvm_files_init(&library->files, &library->account)) {
		kjvm_library_put(library);
		return NULL;
	}
	return library;
}

int kjvm_library_set_image(struct kjvm_library *library, const u8 *image, u32 size,
			   struct kjvm_error *error)
{
	const struct kjvm_file_spec spec = { .data.size = size };
	size_t room = library->java_home.length + sizeof(IMAGE_PATH);
	char *path = kjvm_alloc(&library->account, KJVM_USE_INTERNAL, room);
	int err;

	if (!path) {
		kjvm_free(image);
		return kjvm_fail(error, -ENOMEM, "out of memory for the class library");
	}
	snprintf(path, room, "%s" IMAGE_PATH, library->java_home.bytes);
	err = kjvm_files_add(&library->files, kjvm_name_of(path), &spec, image, error);
	kjvm_free(path);
	if (err)
		return err;
	library->image = image;
	library->image_size = size;
	return 0;
}

struct kjvm_library_class *kjvm_library_find(const struct kjvm_library *library,
					     struct kjvm_name name)
{
	struct kjvm_entry *entry = kjvm_table_find(&library->table, name);

	return entry ? container_of(entry, struct kjvm_library_class, entry) : NULL;
}

int kjvm_library_find_module(const struct kjvm_library *library, struct kjvm_name name)
{
	for (u32 i = 0; i < library->nr_modules; i++)
		if (kjvm_name_equal(library->modules[i], name))
			return i;
	return -ENOENT;
}

static int index_modules(struct kjvm_library *library, struct kjvm_error *error)
{
	const char *module;

	if (library->module_list.count > U16_MAX)
		return kjvm_fail(error, -E2BIG, "the class library has more than %u modules",
				 U16_MAX);
	library->modules = kjvm_alloc_array(&library->account, KJVM_USE_INTERNAL,
					    library->module_list.count, sizeof(*library->modules));
	if (!library->modules)
		return kjvm_fail(error, -ENOMEM, "out of memory for the class library");
	kjvm_strings_for_each(module, &library->module_list)
		library->modules[library->nr_modules++] = kjvm_name_of(module);
	return 0;
}

static int index_class(struct kjvm_library *library, const struct kjvm_class_spec *spec,
		       struct kjvm_error *error)
{
	struct kjvm_library_class *class = &library->classes[library->nr_classes];
	struct kjvm_name name;

	if (!spec->name_size || (u64)spec->name_offset + spec->name_size > library->names.length)
		return kjvm_fail(error, -EINVAL, "the name of class %u is empty or out of bounds",
				 library->nr_classes);
	name = kjvm_name_slice(library->names, spec->name_offset,
			       spec->name_offset + spec->name_size);
	if ((u64)spec->offset + spec->size > library->image_size)
		return kjvm_fail(error, -EINVAL, "class %.*s lies outside the image",
				 KJVM_NAME_BRIEF(name));
	if (spec->module >= library->nr_modules)
		return kjvm_fail(error, -EINVAL, "class %.*s is in module %u of only %u",
				 KJVM_NAME_BRIEF(name), spec->module, library->nr_modules);
	if (kjvm_library_find(library, name))
		return kjvm_fail(error, -EINVAL, "class %.*s comes twice", KJVM_NAME_BRIEF(name));

	class->entry.name = name;
	class->bytes = library->image + spec->offset;
	class->length = spec->size;
	class->module = spec->module;
	library->nr_classes++;
	return kjvm_table_add(&library->table, &class->entry);
}

/*
 * The native methods are written for one Java release. The version of Object's class file tells
 * which release the library is.
 */
static int check_release(struct kjvm_library *library, struct kjvm_error *error)
{
	const struct kjvm_library_class *object;
	int java;

	object = kjvm_library_find(library, KJVM_NAME("java/lang/Object"));
	if (!object || object->length < CLASS_VERSION_OFFSET + sizeof(u16))
		return kjvm_fail(error, -ENOEXEC, "the class library has no java.lang.Object");
	java = KJVM_JAVA_OF(get_unaligned_be16(object->bytes + CLASS_VERSION_OFFSET));
	if (!KJVM_RUNS_JAVA(java))
		return kjvm_fail(error, -ENOEXEC,
				 "this is the class library of Java %d, and kjvm needs that of OpenJDK %s",
				 java, KJVM_JAVA_RELEASES);
	library->java = java;
	return 0;
}

/* The JDK's own sun.misc.Unsafe checks nothing. The tool replaces it, and adds this class. */
static int check_unsafe(const struct kjvm_library *library, struct kjvm_error *error)
{
	if (kjvm_library_find_module(library, KJVM_NAME("jdk.unsupported")) < 0 ||
	    kjvm_library_find(library, KJVM_NAME("sun/misc/guard/Access")))
		return 0;
	return kjvm_fail(error, -EINVAL,
			 "module jdk.unsupported lacks kjvm's checked Unsafe; use the tool and kjvm-api.jar of this release");
}

int kjvm_library_index(struct kjvm_library *library, const struct kjvm_class_spec *specs,
		       u32 count, struct kjvm_error *error)
{
	int err = index_modules(library, error);

	if (err)
		return err;
	library->classes = kjvm_alloc_array(&library->account, KJVM_USE_SYMBOL, count,
					    sizeof(*library->classes));
	if (!library->classes || kjvm_table_reserve(&library->table, count))
		return kjvm_fail(error, -ENOMEM, "out of memory for the class library");
	for (u32 i = 0; i < count && !err; i++) {
		err = index_class(library, &specs[i], error);
		cond_resched();
	}
	return err ?: check_unsafe(library, error) ?: check_release(library, error);
}

void *kjvm_library_publish(struct kjvm_library *library, struct kjvm_library_class *class,
			   void *parsed, void (*free_parsed)(void *parsed))
{
	void *first;

	WRITE_ONCE(library->free_parsed, free_parsed);
	first = cmpxchg(&class->parsed, NULL, parsed);
	if (!first)
		return parsed;
	free_parsed(parsed);
	return first;
}
