/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Moving bytes between a descriptor and Java's memory. All of these are GC
 * points, wait only in a safe region, and fail as natives/io/errors.h says.
 */
#ifndef KJVM_NATIVES_IO_TRANSFER_H
#define KJVM_NATIVES_IO_TRANSFER_H

#include "natives/direct/span.h"
#include "natives/io/operations.h"

/*
 * Reads at @offset. With KJVM_AT_POSITION, reads at the descriptor's position and advances that.
 * Returns the count, which for a file is short only at its end. 0 means the end, or an empty @span.
 */
long kjvm_fd_read(struct kjvm_thread *thread, int fd, struct kjvm_span span, s64 offset);

/* Reads a byte. Returns it, KJVM_END_OF_FILE or a failure. */
int kjvm_fd_read_byte(struct kjvm_thread *thread, int fd);

#define KJVM_END_OF_FILE 256

/* These write everything, and return 0. The first may be called on a borrowed thread. */
int kjvm_fd_write(struct kjvm_thread *thread, int fd, struct kjvm_span span);
int kjvm_fd_write_at(struct kjvm_thread *thread, int fd, struct kjvm_span span, s64 offset);
int kjvm_fd_write_byte(struct kjvm_thread *thread, int fd, u8 byte);

/* Reads an element of an array of struct iovec in direct memory. May throw, but is no GC point. */
int kjvm_get_vector(struct kjvm_thread *thread, u64 vectors, u32 index, struct kjvm_span *span);

/* How much can be read without waiting. */
int kjvm_fd_available(struct kjvm_thread *thread, int fd);

/* The descriptor in a java.io.FileDescriptor: -1 for null, or once it is closed. */
static inline int kjvm_fd_of(const struct kjvm_thread *thread, jref descriptor)
{
	return descriptor ? kjvm_get(thread, s32, descriptor, FileDescriptor_fd) : -1;
}

/* These make @value the result of a native, or throw an IOException if it is an errno. */
static inline int kjvm_return_io_int(struct kjvm_thread *thread, long value)
{
	return value < 0 ? kjvm_throw_io(thread, value) : kjvm_return_int(thread, value);
}

static inline int kjvm_return_io_long(struct kjvm_thread *thread, s64 value)
{
	return value < 0 ? kjvm_throw_io(thread, value) : kjvm_return_long(thread, value);
}

/* The same for kjvm_fd_read() of @size bytes, where Java wants -1 for the end. */
static inline int kjvm_return_read(struct kjvm_thread *thread, long count, u32 size)
{
	return !count && size ? kjvm_return_int(thread, -1) : kjvm_return_io_int(thread, count);
}

#endif
