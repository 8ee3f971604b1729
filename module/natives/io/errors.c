// SPDX-License-Identifier: GPL-2.0
/* The words and the exceptions for a file operation's errno. */
#include "natives/io/errors.h"
#include "natives/natives.h"

static const char * const texts[] = {
	[EPERM] = "Operation not permitted",
	[ENOENT] = "No such file or directory",
	[EIO] = "Input/output error",
	[ENXIO] =
		"Not an ordinary file; kjvm opens no devices, FIFOs, sockets or kernel interfaces",
	[EBADF] = "Bad file descriptor",
	[EAGAIN] = "Resource temporarily unavailable",
	[EACCES] = "Permission denied",
	[EBUSY] = "Device or resource busy",
	[EEXIST] = "File exists",
	[EXDEV] = "Invalid cross-device link",
	[ENODEV] = "No such device",
	[ENOTDIR] = "Not a directory",
	[EISDIR] = "Is a directory",
	[EINVAL] = "Invalid argument",
	[ENFILE] = "Too many open files in system",
	[EMFILE] = "Too many open files",
	[ETXTBSY] = "Text file busy",
	[EFBIG] = "File too large",
	[ENOSPC] = "No space left on device",
	[ESPIPE] = "Illegal seek",
	[EROFS] = "Read-only file system",
	[EMLINK] = "Too many links",
	[EPIPE] = "Broken pipe",
	[ENAMETOOLONG] = "File name too long",
	[ENOLCK] = "No locks available",
	[ENOSYS] = "Function not implemented",
	[ENOTEMPTY] = "Directory not empty",
	[ELOOP] = "Too many levels of symbolic links",
	[ENODATA] = "No data available",
	[EOVERFLOW] = "Value too large for defined data type",
	[EOPNOTSUPP] = "Operation not supported",
	[EDESTADDRREQ] = "Destination address required",
	[EMSGSIZE] = "Message too long",
	[EPROTOTYPE] = "Protocol wrong type for socket",
	[ENOPROTOOPT] = "Protocol not available",
	[EPROTONOSUPPORT] = "Protocol not supported",
	[EAFNOSUPPORT] = "Address family not supported by protocol",
	[EADDRINUSE] = "Address already in use",
	[EADDRNOTAVAIL] = "Cannot assign requested address",
	[ENETDOWN] = "Network is down",
	[ENETUNREACH] = "Network is unreachable",
	[ECONNABORTED] = "Software caused connection abort",
	[ECONNRESET] = "Connection reset by peer",
	[EISCONN] = "Transport endpoint is already connected",
	[ECONNREFUSED] = "Connection refused",
	[EHOSTDOWN] = "Host is down",
	[EHOSTUNREACH] = "No route to host",
	[EALREADY] = "Operation already in progress",
	[ENOBUFS] = "Cannot allocate memory",
	[ENOTCONN] = "Transport endpoint is not connected",
	[ETIMEDOUT] = "Connection timed out",
	[ESTALE] = "Stale file handle",
	[EUCLEAN] = "Structure needs cleaning",
	[EDQUOT] = "Disk quota exceeded",
	[ECANCELED] = "Operation canceled",
	[ENOKEY] = "Required key not available",
};

static bool has_text(int error)
{
	return error > 0 && error < ARRAY_SIZE(texts) && texts[error];
}

const char *kjvm_error_text(int error)
{
	return texts[has_text(error) ? error : EIO];
}

int kjvm_known_error(int err)
{
	return !err || err == -ENOMEM || has_text(-err) ? err : -EIO;
}

static bool is_missing_grant(int err)
{
	return err == -KJVM_EOUTSIDE || err == -KJVM_EUNWRITABLE;
}

static int errno_for_java(int err)
{
	return !is_missing_grant(err) ? -err : err == -KJVM_EOUTSIDE ? ENOENT : EROFS;
}

/* No exception is on its way yet, so the room for its message is free. */
int kjvm_lacks_grant(struct kjvm_thread *thread, int err, struct kjvm_name path)
{
	return kjvm_fail(&thread->thrown.message, err, "%s; the program lacks --allow-%s%s%.*s",
			 texts[errno_for_java(err)], err == -KJVM_EOUTSIDE ? "read" : "write",
			 path.length ? " " : "", KJVM_NAME_BRIEF(path));
}

int kjvm_throw_errno(struct kjvm_thread *thread, enum kjvm_known_class class, jref path, int err)
{
	char reason[288], name[384];

	if (!err || kjvm_is_status(err))
		return err;
	strscpy(reason, is_missing_grant(err) ? thread->thrown.message.text : kjvm_error_text(-err),
		sizeof(reason));
	if (!path)
		return kjvm_throw(thread, class, "%s", reason);
	/* A long path must leave room for the reason. */
	kjvm_encode_string(thread, path, name,
			   min(sizeof(name), KJVM_ERROR_SIZE - strlen(reason) - strlen(" ()")));
	return kjvm_throw(thread, class, "%s (%s)", name, reason);
}

int kjvm_throw_io(struct kjvm_thread *thread, int err)
{
	return kjvm_throw_errno(thread, KJVM_IOException, KJVM_NULL, err);
}

int kjvm_throw_unix(struct kjvm_thread *thread, int err)
{
	struct kjvm_class *class;
	jref *message, exception;
	int status;

	if (!err || kjvm_is_status(err))
		return err;
	message = kjvm_handle(thread, KJVM_NULL);
	if (is_missing_grant(err)) {
		*message = kjvm_new_string(thread, kjvm_name_of(thread->thrown.message.text));
		if (!*message)
			return -KJVM_THROWN;
	}
	class = kjvm_known_class(thread, KJVM_UnixException);
	status = IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
	if (status)
		return status;
	exception = kjvm_new_instance(thread, class);
	if (!exception)
		return -KJVM_THROWN;
	kjvm_set(thread, s32, exception, UnixException_errno, errno_for_java(err));
	kjvm_set_ref(thread, exception, UnixException_msg, *message);
	return kjvm_throw_object(thread, exception);
}

/*
 * The task's number is the class, and its references are the constructor's arguments, starting
 * with the receiver.
 */
static int construct_exception(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method;
	union kjvm_slot *args;
	u32 i;

	if (task->refs[0])
		return kjvm_task_return(thread, (union kjvm_slot){ .ref = task->refs[0] });

	method = kjvm_known_method(thread, task->number, "<init>",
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

static const struct kjvm_task_type construct_task = { .run = construct_exception };

/* The library would make a plain IOException of an errno that comes with a reason. */
static int translate_to_io_exception(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref reason = kjvm_get_ref(thread, args[0].ref, UnixException_msg);
	int error = kjvm_get(thread, s32, args[0].ref, UnixException_errno);
	struct kjvm_task *task;

	if (!reason || (error != ENOENT && error != EROFS))
		return -KJVM_DECLINED;
	task = kjvm_push_task(thread, &construct_task);
	task->number = error == ENOENT ? KJVM_NoSuchFileException : KJVM_FileSystemException;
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
