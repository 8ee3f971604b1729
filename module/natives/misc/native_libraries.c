// SPDX-License-Identifier: GPL-2.0
/*
 * Loading native libraries. Those of the class library are built into kjvm, so loading one of them
 * does nothing. Loading any other fails.
 */
#include "natives/natives.h"

#define NO_JNI "kjvm has no JNI"

/* ClassLoader.loadLibrary(Class<?> caller, String name), whose result nobody uses */
static int load_by_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[128] = "";

	if (args[0].ref && kjvm_mirrored(thread, args[0].ref)->flags & KJVM_CLASS_TRUSTED)
		return kjvm_return_ref(thread, KJVM_NULL);
	if (args[1].ref)
		kjvm_encode_string(thread, args[1].ref, name, sizeof(name));
	return kjvm_throw(thread, KJVM_UnsatisfiedLinkError,
			  "no %s in java.library.path: " NO_JNI, name);
}

/* ClassLoader.loadLibrary(Class<?> caller, File file) */
static int load_by_path(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref path = args[1].ref ? kjvm_get_ref(thread, args[1].ref, File_path) : KJVM_NULL;
	char name[256] = "";

	if (path)
		kjvm_encode_string(thread, path, name, sizeof(name));
	return kjvm_throw(thread, KJVM_UnsatisfiedLinkError,
			  "Can't load library: %s: " NO_JNI, name);
}

static const struct kjvm_native class_loader_methods[] = {
	{ "loadLibrary", "(Ljava/lang/Class;Ljava/io/File;)Ljdk/internal/loader/NativeLibrary;",
	  load_by_path, KJVM_NATIVE_INTRINSIC },
	{ "loadLibrary", "(Ljava/lang/Class;Ljava/lang/String;)Ljdk/internal/loader/NativeLibrary;",
	  load_by_name, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(ClassLoaderLibraries, "java/lang/ClassLoader", class_loader_methods);

static const struct kjvm_native boot_loader_methods[] = {
	{ "loadLibrary", "(Ljava/lang/String;)V", kjvm_native_nothing, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(BootLoaderLibraries, "jdk/internal/loader/BootLoader", boot_loader_methods);
