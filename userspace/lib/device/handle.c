// SPDX-License-Identifier: GPL-2.0
/* Opening the device, and making requests of it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "handle.h"
#include "lib/release.h"
#include "transport.h"

#define FIRST_ANSWER_ROOM 1024

const char *libkjvm_version(void)
{
	return KJVM_RELEASE;
}

int request(const struct libkjvm *kjvm, unsigned long number, struct kjvm_request *request)
{
	char refusal[KJVM_REFUSAL_SIZE];
	long result;

	refusal[0] = '\0';
	request->refusal = (uintptr_t)refusal;
	request->refusal_size = sizeof(refusal);
	result = kjvm_transport_ioctl(kjvm->descriptor, number, request);
	request->refusal = 0;
	if (result >= 0)
		return 0;
	if (result == -ENOTTY)
		return fail(result, "the loaded module is too old for this; " OLD_MODULE_CURE);
	return fail(result, "%s", *refusal ? refusal : strerror(-result));
}

void reply_free(struct reply *reply)
{
	for (size_t i = 0; i < COUNT_OF(reply->answer); i++)
		buffer_free(&reply->answer[i]);
	for (size_t i = 0; i < COUNT_OF(reply->list); i++)
		strings_free(&reply->list[i]);
}

int query(const struct libkjvm *kjvm, unsigned long number, struct kjvm_request *header,
	  struct kjvm_answer *answers, size_t count, struct reply *reply)
{
	bool complete = false;

	while (!complete) {
		int error;

		reply_free(reply);
		for (size_t i = 0; i < count; i++) {
			uint32_t capacity = answers[i].size + FIRST_ANSWER_ROOM;
			void *room = buffer_extend(&reply->answer[i], capacity);

			if (!room)
				return fail_no_memory();
			answers[i] = (struct kjvm_answer){ (uintptr_t)room, capacity };
		}
		error = request(kjvm, number, header);
		if (error)
			return error;
		complete = true;
		for (size_t i = 0; i < count; i++) {
			complete &= answers[i].size <= answers[i].capacity;
			buffer_truncate(&reply->answer[i], answers[i].size);
		}
	}
	return 0;
}

void pack_strings(const struct strings *list, struct buffer *packed)
{
	for (size_t i = 0; i < list->count; i++)
		buffer_add(packed, list->item[i], strlen(list->item[i]) + 1);
	packed->failed |= list->failed;
}

void unpack_strings(const struct buffer *packed, struct strings *list)
{
	for (size_t at = 0; at < packed->size; at += strlen(packed->data + at) + 1)
		strings_add(list, packed->data + at);
}

const char *const *public_list(const struct strings *list)
{
	static const char *const empty[] = { NULL };

	return list->item ? (const char *const *)list->item : empty;
}

static int explain_open_failure(int error)
{
	bool is_loaded = !access("/sys/module/" KJVM_DEVICE_NAME, F_OK);

	if (error == -ENOENT && is_loaded)
		return fail(error, "the kjvm module is loaded, but there is no %s here; %s",
			    KJVM_DEVICE_PATH, "mount devtmpfs, or pass it to the container");
	if (error == -ENOENT || error == -ENODEV || error == -ENXIO)
		return fail(error, "cannot open %s: the kjvm module is not loaded; %s",
			    KJVM_DEVICE_PATH, "as root, run 'modprobe kjvm' or 'insmod kjvm.ko'");
	if (error == -EACCES || error == -EPERM)
		return fail(error, "cannot open %s: %s; run as root, or have root open it to %s",
			    KJVM_DEVICE_PATH, strerror(-error),
			    "a group of yours with 'chgrp GROUP /dev/kjvm; chmod 660 /dev/kjvm'");
	return fail(error, "cannot open %s: %s", KJVM_DEVICE_PATH, strerror(-error));
}

static int check_abi(const struct libkjvm *kjvm)
{
	struct kjvm_ioc_version version = {};
	int error = request(kjvm, KJVM_IOC_VERSION, &version.request);

	if (!error && version.abi != KJVM_ABI_VERSION)
		return fail(-EPROTO, "the module has interface %u and this tool has %u; %s",
			    version.abi, KJVM_ABI_VERSION,
			    version.abi < KJVM_ABI_VERSION ? OLD_MODULE_CURE : "upgrade the tool");
	return error;
}

int libkjvm_open(struct libkjvm **opened)
{
	struct libkjvm *kjvm = calloc(1, sizeof(*kjvm));
	int error;

	*opened = NULL;
	if (!kjvm)
		return fail_no_memory();
	kjvm->descriptor = kjvm_transport_open();
	error = kjvm->descriptor < 0 ? explain_open_failure(kjvm->descriptor) : check_abi(kjvm);
	if (error)
		libkjvm_close(kjvm);
	else
		*opened = kjvm;
	return error;
}

void libkjvm_close(struct libkjvm *kjvm)
{
	if (!kjvm)
		return;
	if (kjvm->descriptor >= 0)
		kjvm_transport_close(kjvm->descriptor);
	mounts_free(&kjvm->mounts);
	reply_free(&kjvm->status_reply);
	reply_free(&kjvm->health_reply);
	reply_free(&kjvm->log_reply);
	reply_free(&kjvm->question_reply);
	reply_free(&kjvm->module_reply);
	reply_free(&kjvm->library_reply);
	reply_free(&kjvm->activity_reply);
	reply_free(&kjvm->vm_reply);
	reply_free(&kjvm->list_reply);
	reply_free(&kjvm->hooks_reply);
	reply_free(&kjvm->capture_reply);
	free(kjvm);
}

int libkjvm_module_info(struct libkjvm *kjvm, const struct libkjvm_module_info **info)
{
	struct reply *reply = &kjvm->module_reply;
	struct kjvm_ioc_version version = {};
	int error = query(kjvm, KJVM_IOC_VERSION, &version.request, &version.release, 2, reply);

	if (error)
		return error;
	kjvm->module.release = reply->answer[0].data;
	kjvm->module.option_help = reply->answer[1].data;
	*info = &kjvm->module;
	return 0;
}
