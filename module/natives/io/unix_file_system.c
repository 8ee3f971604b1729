// SPDX-License-Identifier: GPL-2.0
/* java.io.UnixFileSystem: what java.io.File asks. Every change is refused. */
#include "natives/io/paths.h"
#include "natives/string_array.h"

#define BA_EXISTS	1
#define BA_REGULAR	2
#define BA_DIRECTORY	4

#define LONGEST_NAME	255

/* Looks up the File that is the first argument. After any errno, @node is KJVM_NODE_NONE. */
static int find_file(struct kjvm_thread *thread, const union kjvm_slot *args, unsigned int flags,
		     struct kjvm_node *node)
{
	int err = args[1].ref ? 0 : kjvm_throw_null(thread);

	if (!err)
		err = kjvm_find_string(thread, kjvm_get_ref(thread, args[1].ref, File_path), flags,
				       node);
	if (err)
		*node = (struct kjvm_node){ KJVM_NODE_NONE };
	return kjvm_is_status(err) ? err : 0;
}

static int get_boolean_attributes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;

	return find_file(thread, args, 0, &node) ?:
	       kjvm_return_int(thread, (node.kind ? BA_EXISTS : 0) |
				       (node.kind == KJVM_NODE_FILE ? BA_REGULAR : 0) |
				       (node.kind == KJVM_NODE_FOLDER ? BA_DIRECTORY : 0));
}

static int check_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;

	return find_file(thread, args, 0, &node) ?:
	       kjvm_return_int(thread, node.kind && !kjvm_node_access(&node, args[2].u));
}

static int get_last_modified_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;

	return find_file(thread, args, 0, &node) ?:
	       kjvm_return_long(thread, kjvm_node_modified(&node));
}

static int get_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;

	return find_file(thread, args, 0, &node) ?: kjvm_return_long(thread, kjvm_node_size(&node));
}

/*
 * A folder that the launcher never listed may gain entries between the two loops. The result still
 * has only as many as the first loop counted.
 */
static int list(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	struct kjvm_file *child = NULL;
	struct kjvm_node node;
	u32 count = 0, i;
	const jref *names;
	int err;

	err = find_file(thread, args, KJVM_FIND_CONTENT, &node);
	if (err || node.kind != KJVM_NODE_FOLDER)
		return err ?: kjvm_return_ref(thread, KJVM_NULL);
	for (; (child = kjvm_file_next_child(sandbox, node.file, child)); count++) {
		err = kjvm_work(thread, 16);
		if (err)
			return err;
	}

	names = kjvm_string_array(thread, count);
	err = PTR_ERR_OR_ZERO(names);
	for (i = 0; i < count && !err; i++) {
		child = kjvm_file_next_child(sandbox, node.file, child);
		err = kjvm_string_array_set(thread, names, i, child->name);
	}
	return err ?: kjvm_return_ref(thread, *names);
}

static int canonicalize(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_path *path = kjvm_path_of_string(thread, args[1].ref);
	jref result;

	if (IS_ERR(path))
		return kjvm_throw_io(thread, PTR_ERR(path));
	kjvm_path_normalize(path);
	result = kjvm_new_string(thread, kjvm_path_name(path));
	kjvm_free(path);
	return kjvm_return_new(thread, result);
}

static int create_file_exclusively(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_string(thread, args[1].ref, 0, &node);

	return kjvm_throw_io(thread, err == -ENOENT ? -EROFS : err) ?:
	       kjvm_return_int(thread, false);
}

static int get_name_max(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, LONGEST_NAME);
}

static const struct kjvm_native methods[] = {
	{ "canonicalize0", "(Ljava/lang/String;)Ljava/lang/String;", canonicalize },
	{ "checkAccess", "(Ljava/io/File;I)Z", check_access },
	{ "createDirectory", "(Ljava/io/File;)Z", kjvm_native_zero },
	{ "createFileExclusively", "(Ljava/lang/String;)Z", create_file_exclusively },
	{ "delete0", "(Ljava/io/File;)Z", kjvm_native_zero },
	{ "getBooleanAttributes0", "(Ljava/io/File;)I", get_boolean_attributes },
	{ "getLastModifiedTime", "(Ljava/io/File;)J", get_last_modified_time },
	{ "getLength", "(Ljava/io/File;)J", get_length },
	{ "getNameMax0", "(Ljava/lang/String;)J", get_name_max },
	{ "getSpace", "(Ljava/io/File;I)J", kjvm_native_zero },
	{ "list", "(Ljava/io/File;)[Ljava/lang/String;", list },
	{ "rename0", "(Ljava/io/File;Ljava/io/File;)Z", kjvm_native_zero },
	{ "setLastModifiedTime", "(Ljava/io/File;J)Z", kjvm_native_zero },
	{ "setPermission", "(Ljava/io/File;IZZ)Z", kjvm_native_zero },
	{ "setReadOnly", "(Ljava/io/File;)Z", kjvm_native_zero },
};

KJVM_NATIVES(UnixFileSystem, "java/io/UnixFileSystem", methods);
