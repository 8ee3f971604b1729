/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The class library that root submitted. It is trusted, shared by all VMs, and
 * constant but for the cache of parsed classes; reading it takes no lock.
 */
#ifndef KJVM_SANDBOX_IO_LIBRARY_H
#define KJVM_SANDBOX_IO_LIBRARY_H

#include <linux/atomic.h>
#include <linux/kref.h>

#include "lib/java.h"
#include "lib/strings.h"
#include "sandbox/io/files.h"
#include "sandbox/memory/account.h"

struct kjvm_class_spec;

/**
 * struct kjvm_library_class - one class file of the library
 * @entry: in the library's table. Its name is the class's, as "java/lang/Object".
 * @bytes: the class file, inside the image
 * @length: its size
 * @module: an index into the library's @modules
 * @parsed: see kjvm_library_parsed()
 */
struct kjvm_library_class {
	struct kjvm_entry entry;
	const u8 *bytes;
	u32 length;
	u16 module;
	void *parsed;
};

/**
 * struct kjvm_library - the library
 * @refs: one for each VM, and one while it is the current library
 * @account: pays for all of it, parsed classes too. It has no limit.
 * @identity: what its submitter calls it
 * @java: its release of Java, such as 17
 * @java_home: a path. A NUL follows it.
 * @image: the jimage, which is also the file lib/modules under @java_home
 * @image_size: its size
 * @module_list: the names of the modules
 * @modules: the same, by index. A NUL follows each.
 * @nr_modules: how many
 * @names: the bytes of the class names
 * @classes: all classes
 * @nr_classes: how many
 * @table: @classes, by name
 * @files: the tree that has @java_home in it
 * @free_parsed: frees what kjvm_library_publish() was given
 */
struct kjvm_library {
	struct kref refs;
	struct kjvm_account account;
	struct kjvm_name identity;
	u32 java;
	struct kjvm_name java_home;
	const u8 *image;
	u32 image_size;
	struct kjvm_strings module_list;
	struct kjvm_name *modules;
	u32 nr_modules;
	struct kjvm_name names;
	struct kjvm_library_class *classes;
	u32 nr_classes;
	struct kjvm_table table;
	struct kjvm_files files;
	void (*free_parsed)(void *parsed);
};

/* By a name such as "java/lang/Object", in whichever module; or NULL. */
struct kjvm_library_class *kjvm_library_find(const struct kjvm_library *library,
					     struct kjvm_name name);

/* A module's index, or -ENOENT. */
int kjvm_library_find_module(const struct kjvm_library *library, struct kjvm_name name);

static inline struct kjvm_name kjvm_library_module_of(const struct kjvm_library *library,
						      const struct kjvm_library_class *class)
{
	return library->modules[class->module];
}

/* Returns the parsed class if some VM has published it, or NULL. */
static inline void *kjvm_library_parsed(const struct kjvm_library_class *class)
{
	/*
	 * kjvm_library_publish() stores the pointer with cmpxchg(). This acquire ensures that we
	 * see the parsed class complete.
	 */
	return smp_load_acquire(&class->parsed);
}

/**
 * kjvm_library_publish() - share the parse of a class with all VMs
 * @library: the library, whose account @parsed was allocated from
 * @class: the class
 * @parsed: never changes again
 * @free_parsed: its destructor; the same one in every call
 *
 * Context: May sleep.
 * Return: The parse to use. If another thread was first, @parsed has been freed.
 */
void *kjvm_library_publish(struct kjvm_library *library, struct kjvm_library_class *class,
			   void *parsed, void (*free_parsed)(void *parsed));

/*
 * The rest is for device/. It creates a library, and sets @identity, @java_home, @module_list and
 * @names to memory from kjvm_alloc(), which the library then owns. It then sets the image, indexes
 * the classes and adds the files.
 */
struct kjvm_library *kjvm_library_new(void);
int kjvm_library_set_image(struct kjvm_library *library, const u8 *image, u32 size,
			   struct kjvm_error *error);
int kjvm_library_index(struct kjvm_library *library, const struct kjvm_class_spec *specs,
		       u32 count, struct kjvm_error *error);

static inline struct kjvm_library *kjvm_library_get(struct kjvm_library *library)
{
	kref_get(&library->refs);
	return library;
}

/* Accepts NULL. May sleep. */
void kjvm_library_put(struct kjvm_library *library);

#endif
