/* SPDX-License-Identifier: GPL-2.0 */
/* One request to the device: its handlers, and how they reach the caller's memory. */
#ifndef KJVM_DEVICE_CALL_CALL_H
#define KJVM_DEVICE_CALL_CALL_H

#include <linux/fs.h>
#include <linux/poll.h>

#include "device/call/requests.h"
#include "lib/error.h"
#include "lib/name.h"
#include "lib/strings.h"
#include "sandbox/memory/account.h"

struct kjvm_files;
struct kjvm_instance;
struct kjvm_options;

/**
 * struct kjvm_call - a request in progress
 * @file: the open device
 * @instance: the VM that the request is about, or NULL; the call holds a reference
 * @args: the kernel's copy of the request, which goes back if the handler succeeds
 * @error: the text of a refusal
 * @packed: if set, addresses are offsets in these bytes, and not in the caller's memory
 */
struct kjvm_call {
	struct file *file;
	struct kjvm_instance *instance;
	union {
		struct kjvm_request request;
		struct {
			struct kjvm_request request;
			u32 id;
		} by_id;
#define KJVM_REQUEST_ARGS(NAME, name, ...) struct kjvm_ioc_##name name;
		KJVM_REQUESTS(KJVM_REQUEST_ARGS)
#undef KJVM_REQUEST_ARGS
	} args;
	struct kjvm_error error;
	struct kjvm_name packed;
};

/*
 * Each handler returns 0 or a negative errno. It also sets the refusal's text, unless the errno is
 * explanation enough.
 */
#define KJVM_REQUEST_HANDLER(NAME, name, ...) int kjvm_ioctl_##name(struct kjvm_call *call);
KJVM_REQUESTS(KJVM_REQUEST_HANDLER)
#undef KJVM_REQUEST_HANDLER

#define kjvm_refuse(call, code, ...) kjvm_fail(&(call)->error, code, __VA_ARGS__)

long kjvm_ioctl(struct file *file, unsigned int command, unsigned long argument);
__poll_t kjvm_poll_events(struct file *file, poll_table *table);

bool kjvm_caller_is_root(const struct kjvm_call *call);

/*
 * @grants has a bit for each enum kjvm_grant. The two checks set a refusal's text when they fail.
 */
int kjvm_check_grants(struct kjvm_call *call, u32 grants);
int kjvm_check_lockdown(struct kjvm_call *call, u32 grants);

/* A capture shows what tcpdump would, and so needs the same right. Sets a refusal's text. */
int kjvm_check_capture_rights(struct kjvm_call *call);

/* Sets the default of -XX:UseCage, and refuses to let anybody but root turn the cage off. */
int kjvm_choose_cage(struct kjvm_call *call, struct kjvm_options *options);

/*
 * A class library is taken only if the caller has the rights, and the kernel is content with its
 * signature, which may be empty. Both set a refusal's text.
 */
int kjvm_check_library_rights(struct kjvm_call *call);
int kjvm_check_library_signature(struct kjvm_call *call, struct kjvm_name library,
				 struct kjvm_name signature);

int kjvm_check_reserved(struct kjvm_call *call, u32 reserved);

/* In the functions below, @what names the field in a refusal's text. All of them may sleep. */

/*
 * Copies any number of bytes from userspace. Returns 0, -EFAULT, or -EINTR if the caller is killed.
 */
int kjvm_copy_in(struct kjvm_call *call, const char *what, void *to, u64 address, size_t size);

/* Copies a buffer of at most @most bytes into memory of @account. A NUL is added. */
void *kjvm_take_bytes(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		      size_t most, struct kjvm_account *account);

/* The same for a string and for a string list. On failure nothing is left to free. */
int kjvm_take_string(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		     struct kjvm_account *account, struct kjvm_name *string);
int kjvm_take_strings(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		      struct kjvm_account *account, struct kjvm_strings *strings);

/* Returns how many elements of @size an array has, or a negative errno. */
int kjvm_array_length(struct kjvm_call *call, const char *what, const struct kjvm_buffer *array,
		      size_t size);

/* Copies @bytes to the caller's answer buffer, as far as they fit, and sets the answer's size. */
int kjvm_give(struct kjvm_call *call, const char *what, struct kjvm_answer *to,
	      const void *bytes, size_t size);

/*
 * Adds an array of struct kjvm_file_spec to the tree @files. For the class library, all paths must
 * be within @home; otherwise @home is NULL.
 */
int kjvm_take_files(struct kjvm_call *call, const struct kjvm_buffer *array,
		    struct kjvm_files *files, const struct kjvm_name *home);

#endif
