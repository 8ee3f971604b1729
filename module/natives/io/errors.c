// SPDX-License-Identifier: GPL-2.0
/* The words and the exceptions for a file operation's errno. */
#include "natives/io/errors.h"
#include "natives/natives.h"

#define NO_HOST_FILES "; kjvm has no host files"

static const char * const texts[] = {
	[EPERM] = "Operation not permitted",
	[ENOENT] = "No such file or directory",
	[EIO] = "Input/output error",
	[EBADF] = "Bad file descriptor",
	[EACCES] = "Permission denied",
	[EEXIST] = "File exists",
	[ENODEV] = "No such device",
	[ENOTDIR] = "Not a directory",
	[EISDIR] = "Is a directory",
	[EINVAL] = "Invalid argument",
	[EFBIG] = "File too large",
	[ESPIPE] = "Illegal seek",
	[EROFS] = "Read-only file system" NO_HOST_FILES,
	[EPIPE] = "Broken pipe",
	[ENAMETOOLONG] = "File name too long",
	[ELOOP] = "Too many levels of symbolic links",
	[KJVM_EOUTSIDE] = "No such file or directory" NO_HOST_FILES,
};

static bool has_text(int error)
{
	return error > 0 && error < ARRAY_SIZE(texts) && texts[error];
}

const char *kjvm_error_text(int error)
{
	return texts[has_text(error) ? error : EIO];
}

int kjvm_launcher_error(int err)
{
	return !err || err == -ENOMEM || has_text(-err) ? err : -EIO;
}

int kjvm_throw_io(struct kjvm_thread *thread, int err)
{
	if (!err || kjvm_is_status(err))
		return err;
	return kjvm_throw(thread, KJVM_IOException, "%s", kjvm_error_text(-err));
}

int kjvm_throw_unix(struct kjvm_thread *thread, int err)
{
	struct kjvm_class *class;
	jref *message, exception;
	int status;

	if (!err || kjvm_is_status(err))
		return err;
	class = kjvm_known_class(thread, KJVM_UnixException);
	status = IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
	if (status)
		return status;

	message = kjvm_handle(thread, KJVM_NULL);
	if (err == -KJVM_EOUTSIDE) {
		*message = kjvm_new_string(thread, kjvm_name_of(texts[KJVM_EOUTSIDE]));
		if (!*message)
			return -KJVM_THROWN;
		err = -ENOENT;
	}
	exception = kjvm_new_instance(thread, class);
	if (!exception)
		return -KJVM_THROWN;
	kjvm_set(thread, s32, exception, UnixException_errno, -err);
	kjvm_set_ref(thread, exception, UnixException_msg, *message);
	return kjvm_throw_object(thread, exception);
}

/* The task's references are the constructor's arguments, starting with the receiver. */
static int construct_no_such_file(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method;
	union kjvm_slot *args;
	u32 i;

	if (task->refs[0])
		return kjvm_task_return(thread, (union kjvm_slot){ .ref = task->refs[0] });

	method = kjvm_known_method(thread, KJVM_NoSuchFileException, "<init>",
				   "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	task->refs[0] = kjvm_new_instance(thread, method->class);
	if (!task->refs[0])
		return -KJVM_THROWN;
	args = kjvm_push_call(thread, method);
	for (i = 0; i < method->arg_slots; i++)
		args[i].ref = task->refs[i];
	return -KJVM_PENDING;
}

static const struct kjvm_task_type no_such_file_task = { .run = construct_no_such_file };

/* The library makes a NoSuchFileException without a reason. Give it one for KJVM_EOUTSIDE. */
static int translate_to_io_exception(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref reason = kjvm_get_ref(thread, args[0].ref, UnixException_msg);
	struct kjvm_task *task;

	if (!reason || kjvm_get(thread, s32, args[0].ref, UnixException_errno) != ENOENT)
		return -KJVM_DECLINED;
	task = kjvm_push_task(thread, &no_such_file_task);
	task->refs[1] = args[1].ref;
	task->refs[2] = args[2].ref;
	task->refs[3] = reason;
	return -KJVM_PENDING;
}

static const struct kjvm_native methods[] = {
	{ "translateToIOException", "(Ljava/lang/String;Ljava/lang/String;)Ljava/io/IOException;",
	  translate_to_io_exception, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(UnixException, "sun/nio/fs/UnixException", methods);
