/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file operations that natives are written in, whatever the Java release. Each goes either to
 * the host's files or to the VM's own tree. sandbox/host/host.h lists them.
 *
 * All are GC points, and fail as natives/io/errors.h says. An operation that gives a text makes it
 * the native's result and returns 0. At the end of a folder, that result is null.
 */
#ifndef KJVM_NATIVES_IO_OPERATIONS_H
#define KJVM_NATIVES_IO_OPERATIONS_H

#include "natives/io/paths.h"

/* A request for the operation KJVM_@name, with any further fields. */
#define KJVM_OP(name, ...) (&(struct kjvm_file_request){ .op = KJVM_##name, __VA_ARGS__ })

/* @other may be NULL. */
s64 kjvm_on_paths(struct kjvm_thread *thread, struct kjvm_file_request *request,
		  struct kjvm_path_source path, const struct kjvm_path_source *other);

static inline s64 kjvm_on_string(struct kjvm_thread *thread, struct kjvm_file_request *request,
				 jref path)
{
	return kjvm_on_paths(thread, request, kjvm_path_in_string(path), NULL);
}

static inline s64 kjvm_on_memory(struct kjvm_thread *thread, struct kjvm_file_request *request,
				 u64 path)
{
	return kjvm_on_paths(thread, request, kjvm_path_in_memory(path), NULL);
}

/* For the operations on a descriptor or a queue, except reading and writing. */
s64 kjvm_on_fd(struct kjvm_thread *thread, struct kjvm_file_request *request);

int kjvm_close(struct kjvm_thread *thread, int fd);

/* Moves to @offset, or by it. Returns the new position. */
s64 kjvm_seek(struct kjvm_thread *thread, int fd, s64 offset, bool relative);

/* The size of a file, and 0 for a stream. */
s64 kjvm_fd_size(struct kjvm_thread *thread, int fd);

static inline bool kjvm_is_host_fd(const struct kjvm_thread *thread, int fd)
{
	return fd >= KJVM_FIRST_HOST_FD && thread->vm->sandbox->host;
}

/* Carries out @call in a safe region. The caller must hold no other memory; see host.h. */
s64 kjvm_call_host(struct kjvm_thread *thread, struct kjvm_host_call *call);

#endif
