// SPDX-License-Identifier: GPL-2.0
/* The native methods that releases after Java 17 have renamed, or moved to another class. */
#include <linux/kernel.h>

#include "natives/renamed.h"

/**
 * struct renaming - how to get from the new name of a native method to its old one
 * @class: its class now
 * @name: its name now, or NULL for every method of the class
 * @old_class: its class in Java 17, or NULL if that is the same
 * @old_name: likewise its name
 * @descriptor: its descriptor now, or NULL if that has not changed
 * @old_descriptor: then its old one. The implementation must be right for both.
 */
struct renaming {
	const char *class, *name;
	const char *old_class, *old_name;
	const char *descriptor, *old_descriptor;
};

#define RENAMED(class, name, old_name)	{ class, name, NULL, old_name }
#define GAINED_0(class, old_name)	RENAMED(class, old_name "0", old_name)
#define MOVED(class, name, old_class)	{ class, name, old_class }

#define FD		"Ljava/io/FileDescriptor;"
#define FILE_SYSTEM	"java/io/UnixFileSystem"
#define RANDOM_ACCESS	"java/io/RandomAccessFile"
#define CHANNEL		"sun/nio/ch/FileChannelImpl"
#define DISPATCHER	"sun/nio/ch/FileDispatcherImpl"
#define UNIX_DISPATCHER	"sun/nio/ch/UnixFileDispatcherImpl"
#define SYSTEM_CALLS	"sun/nio/fs/UnixNativeDispatcher"
#define REFLECT		"jdk/internal/reflect/"

/* The first match counts. */
static const struct renaming renamings[] = {
	GAINED_0("java/lang/Object", "wait"),
	GAINED_0("java/lang/Thread", "yield"),
	GAINED_0("java/lang/ref/Reference", "get"),
	MOVED("java/lang/ref/PhantomReference", "clear0", "java/lang/ref/Reference"),
	MOVED(REFLECT "DirectConstructorHandleAccessor$NativeAccessor", NULL,
	      REFLECT "NativeConstructorAccessorImpl"),
	MOVED(REFLECT "DirectMethodHandleAccessor$NativeAccessor", NULL,
	      REFLECT "NativeMethodAccessorImpl"),

	GAINED_0("java/io/FileDescriptor", "sync"),
	GAINED_0(RANDOM_ACCESS, "length"),
	GAINED_0(RANDOM_ACCESS, "readBytes"),
	GAINED_0(RANDOM_ACCESS, "setLength"),
	GAINED_0(RANDOM_ACCESS, "writeBytes"),
	GAINED_0(FILE_SYSTEM, "checkAccess"),
	GAINED_0(FILE_SYSTEM, "createDirectory"),
	GAINED_0(FILE_SYSTEM, "createFileExclusively"),
	GAINED_0(FILE_SYSTEM, "getLastModifiedTime"),
	GAINED_0(FILE_SYSTEM, "getLength"),
	GAINED_0(FILE_SYSTEM, "getSpace"),
	GAINED_0(FILE_SYSTEM, "list"),
	GAINED_0(FILE_SYSTEM, "setLastModifiedTime"),
	GAINED_0(FILE_SYSTEM, "setPermission"),
	GAINED_0(FILE_SYSTEM, "setReadOnly"),

	GAINED_0("sun/nio/ch/NativeThread", "current"),
	RENAMED(DISPATCHER, "init0", "init"),
	MOVED("sun/nio/ch/UnixDispatcher", NULL, DISPATCHER),
	{ UNIX_DISPATCHER, "allocationGranularity0", CHANNEL, "initIDs" },
	{ UNIX_DISPATCHER, "map0", CHANNEL, NULL, "(" FD "IJJZ)J", "(IJJZ)J" },
	MOVED(UNIX_DISPATCHER, "unmap0", CHANNEL),
	MOVED(UNIX_DISPATCHER, NULL, DISPATCHER),

	{ "sun/nio/fs/LinuxNativeDispatcher", "directCopy0", "sun/nio/fs/UnixCopyFile", "transfer",
	  "(IIJ)I", "(IIJ)V" },
	GAINED_0(SYSTEM_CALLS, "fchmod"),
	GAINED_0(SYSTEM_CALLS, "fchown"),
	GAINED_0(SYSTEM_CALLS, "fstat"),
	GAINED_0(SYSTEM_CALLS, "futimens"),
	GAINED_0(SYSTEM_CALLS, "futimes"),
	GAINED_0(SYSTEM_CALLS, "read"),
	GAINED_0(SYSTEM_CALLS, "readdir"),
	GAINED_0(SYSTEM_CALLS, "write"),
};

/* NULL matches anything. */
static bool matches(struct kjvm_name name, const char *wanted)
{
	return !wanted || kjvm_name_equal(name, kjvm_name_of(wanted));
}

static void replace(struct kjvm_name *name, const char *old)
{
	if (old)
		*name = kjvm_name_of(old);
}

bool kjvm_to_older_name(struct kjvm_native_key *key)
{
	const struct renaming *row;

	for (row = renamings; row < renamings + ARRAY_SIZE(renamings); row++) {
		if (matches(key->class, row->class) && matches(key->name, row->name) &&
		    matches(key->descriptor, row->descriptor)) {
			replace(&key->class, row->old_class);
			replace(&key->name, row->old_name);
			replace(&key->descriptor, row->old_descriptor);
			return true;
		}
	}
	return false;
}
