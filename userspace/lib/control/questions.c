// SPDX-License-Identifier: GPL-2.0
/* Putting questions to a VM, and calling a script's commands in that way. */
#include <errno.h>

#include "lib/device/handle.h"
#include "uapi/kjvm_questions.h"

_Static_assert(LIBKJVM_INPUT_MAX - KJVM_QUESTION_MAX == 0, "the largest input");

static int error_of(enum kjvm_reply_status status)
{
	switch (status) {
	case KJVM_REPLY_UNKNOWN:
		return -ENOENT;
	case KJVM_REPLY_NEEDS_INPUT:
		return -ENODATA;
	case KJVM_REPLY_TOO_LARGE:
		return -EMSGSIZE;
	default:
		return -EREMOTEIO;
	}
}

/* Sends @ask with the words @service, unless that is NULL, and @words. */
static int exchange(struct libkjvm *kjvm, struct kjvm_ioc_ask *ask, const char *service,
		    const char *const *words, const struct libkjvm_reply **reply)
{
	const struct buffer *answer = &kjvm->question_reply.answer[0];
	struct kjvm_ioc_read_reply read = {};
	struct buffer packed = {};
	int error;

	kjvm->reply = (struct libkjvm_reply){ "", 0 };
	*reply = &kjvm->reply;
	if (service)
		buffer_add(&packed, service, strlen(service) + 1);
	for (; *words; words++)
		buffer_add(&packed, *words, strlen(*words) + 1);
	ask->words = of_buffer(&packed);
	error = buffer_check(&packed) ?: request(kjvm, KJVM_IOC_ASK, &ask->request) ?:
		query(kjvm, KJVM_IOC_READ_REPLY, &read.request, &read.bytes, 1,
		      &kjvm->question_reply);
	buffer_free(&packed);
	if (error)
		return error;
	kjvm->reply = (struct libkjvm_reply){ answer->data, answer->size };
	if (read.status == KJVM_REPLY_OK)
		return 0;
	return fail(error_of(read.status), "%.*s", (int)strcspn(answer->data, "\n"), answer->data);
}

int libkjvm_ask(struct libkjvm *kjvm, uint32_t id, const char *const *words, const void *data,
		size_t size, uint32_t timeout_ms, const struct libkjvm_reply **reply)
{
	struct kjvm_ioc_ask ask = {
		.id = id,
		.timeout_ms = timeout_ms,
		.data = of_bytes(data, size),
	};

	return exchange(kjvm, &ask, NULL, words, reply);
}

int libkjvm_call(struct libkjvm *kjvm, uint32_t id, const char *const *words, const void *input,
		 size_t size, uint32_t timeout_ms, const struct libkjvm_reply **reply)
{
	struct kjvm_ioc_ask ask = {
		.request.flags = KJVM_ASK_STATEFUL,
		.id = id,
		.timeout_ms = timeout_ms,
		.data = of_bytes(input, input ? size : 0),
	};

	return exchange(kjvm, &ask, input ? "feed" : "call", words, reply);
}

int libkjvm_commands(struct libkjvm *kjvm, uint32_t id, uint32_t timeout_ms,
		     const char *const **names)
{
	struct strings *list = &kjvm->question_reply.list[0];
	const struct libkjvm_reply *reply;
	int error = libkjvm_ask(kjvm, id, (const char *[]){ "commands", NULL }, NULL, 0, timeout_ms,
				&reply);

	if (error)
		return error;
	unpack_strings(&kjvm->question_reply.answer[0], list);
	*names = public_list(list);
	return strings_check(list) ?: (int)list->count;
}
