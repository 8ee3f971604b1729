/* SPDX-License-Identifier: GPL-2.0 */
/* An open device, and requests to it. */
#ifndef LIBKJVM_HANDLE_H
#define LIBKJVM_HANDLE_H

#include <string.h>

#include "common/buffer.h"
#include "lib/classpath/classpath.h"
#include "libkjvm.h"
#include "uapi/kjvm.h"

/* What a query returns, and the memory that it points into. */
struct reply {
	struct buffer answer[4];
	struct strings list[2];
};

struct libkjvm {
	int descriptor;
	struct mounts mounts;	/* all that the VM may ask for */
	bool is_prepared;	/* its VM will be resident, so cannot ask for files */

	struct libkjvm_vm_status status;
	struct reply status_reply;
	struct libkjvm_health health;
	struct reply health_reply;
	struct libkjvm_log_piece log_piece;
	struct reply log_reply;
	struct libkjvm_reply reply;
	struct reply question_reply;

	struct libkjvm_module_info module;
	struct reply module_reply;
	struct libkjvm_library_info library;
	struct reply library_reply;
	struct libkjvm_vm_info vm;
	struct reply vm_reply;
	struct libkjvm_activity activity;
	struct reply activity_reply;
	struct reply list_reply;
	struct reply hooks_reply;
	struct libkjvm_captured captured;
	struct reply capture_reply;
};

/* Makes a request. A refusal's text becomes the error text. May be called from any thread. */
int request(const struct libkjvm *kjvm, unsigned long number, struct kjvm_request *request);

/*
 * Makes a request that has @count consecutive @answers. If one does not fit, it enlarges the
 * buffers and asks again. The answers end up in @reply->answer.
 */
int query(const struct libkjvm *kjvm, unsigned long number, struct kjvm_request *request,
	  struct kjvm_answer *answers, size_t count, struct reply *reply);

void reply_free(struct reply *reply);

/* These convert between a list and the device's form of it: each string followed by a NUL. */
void pack_strings(const struct strings *list, struct buffer *packed);
void unpack_strings(const struct buffer *packed, struct strings *list);

/* Gives a list as the public interface has it: never NULL. */
const char *const *public_list(const struct strings *list);

static inline struct kjvm_buffer of_bytes(const void *bytes, size_t size)
{
	return (struct kjvm_buffer){ (uintptr_t)bytes, size };
}

static inline struct kjvm_buffer of_buffer(const struct buffer *buffer)
{
	return of_bytes(buffer->data, buffer->size);
}

static inline struct kjvm_buffer of_text(const char *text)
{
	return of_bytes(text, strlen(text));
}

#endif
