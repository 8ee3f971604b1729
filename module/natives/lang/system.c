// SPDX-License-Identifier: GPL-2.0
/* java.lang.System: its clocks and its three streams. */
#include <linux/ktime.h>

#include "natives/natives.h"

static int nano_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, ktime_get_ns());
}

static int current_time_millis(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, ktime_get_real_ns() / NSEC_PER_MSEC);
}

/* System.in, out and err are final, so Java needs a native to set them. */
static int set_stream(struct kjvm_thread *thread, const char *name, const char *descriptor,
		      jref stream)
{
	struct kjvm_class *system = thread->vm->known[KJVM_System];
	struct kjvm_field *field;

	field = kjvm_declared_field(system, kjvm_name_of(name), kjvm_name_of(descriptor));
	if (!field || !kjvm_field_is_static(field))
		return kjvm_throw(thread, KJVM_NoSuchFieldError, "%s", name);
	/*
	 * Other threads read the field without a lock. The barrier keeps them from seeing the new
	 * stream before the stores of its constructor.
	 */
	smp_mb();
	kjvm_store_static_ref(&thread->mutator, (jref *)(system->statics + field->offset), stream);
	return 0;
}

static int set_in(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_stream(thread, "in", "Ljava/io/InputStream;", args[0].ref);
}

static int set_out(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_stream(thread, "out", "Ljava/io/PrintStream;", args[0].ref);
}

static int set_err(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_stream(thread, "err", "Ljava/io/PrintStream;", args[0].ref);
}

#define MAX_LIBRARY_NAME 240

static int map_library_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_name name;
	char *file_name;
	int status;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (kjvm_chars_of(thread, args[0].ref).length > MAX_LIBRARY_NAME)
		return kjvm_throw(thread, KJVM_IllegalArgumentException, "name too long");
	status = kjvm_copy_string(thread, args[0].ref, &name);
	if (status)
		return status;

	status = -ENOMEM;
	file_name =
		kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, name.length + sizeof("lib.so"));
	if (file_name) {
		snprintf(file_name, name.length + sizeof("lib.so"), "lib%.*s.so",
			 KJVM_NAME_ARG(name));
		status = kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(file_name)));
	}
	kjvm_free(file_name);
	kjvm_free(name.bytes);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "nanoTime", "()J", nano_time, KJVM_NATIVE_LEAF },
	{ "currentTimeMillis", "()J", current_time_millis, KJVM_NATIVE_LEAF },
	{ "setIn0", "(Ljava/io/InputStream;)V", set_in },
	{ "setOut0", "(Ljava/io/PrintStream;)V", set_out },
	{ "setErr0", "(Ljava/io/PrintStream;)V", set_err },
	{ "mapLibraryName", "(Ljava/lang/String;)Ljava/lang/String;", map_library_name },
};

KJVM_NATIVES(System, "java/lang/System", methods);
