/* SPDX-License-Identifier: GPL-2.0 */
/* The device's requests, one function each, for tests that go below libkjvm. */
#ifndef KJVM_SELFTESTS_DEVICE_H
#define KJVM_SELFTESTS_DEVICE_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "uapi/kjvm.h"

/* The test supplies this: ioctl(), but it returns a negative errno. */
static long device_ioctl(int device, unsigned long number, void *argument);

#define BYTES(bytes, size)	((struct kjvm_buffer){ (uintptr_t)(bytes), size })
#define STRING(string)		BYTES(string, strlen(string))
#define LIST(literal)		BYTES(literal, sizeof(literal))		/* "one\0two" */
#define NOTHING			BYTES(NULL, 0)
#define ANSWER(array)		((struct kjvm_answer){ (uintptr_t)(array), sizeof(array) })

/* The text of this thread's last refusal. */
static __thread char refusal[KJVM_REFUSAL_SIZE];

#define EXPECT_REFUSED(call, code, text) do {					\
	EXPECT_EQ(-(code), call) TH_LOG("the refusal was: %s", refusal);	\
	EXPECT_NE(NULL, strstr(refusal, text)) TH_LOG("the refusal was: %s", refusal);	\
} while (0)

#define ASSERT_DONE(call) ASSERT_EQ(0, call) TH_LOG("the refusal was: %s", refusal)

static inline int ask(int device, unsigned long number, void *argument)
{
	struct kjvm_request *request = argument;

	refusal[0] = '\0';
	request->refusal = (uintptr_t)refusal;
	request->refusal_size = sizeof(refusal);
	return device_ioctl(device, number, request);
}

/* Returns the ID. */
static inline int create(int device, struct kjvm_buffer options)
{
	struct kjvm_ioc_create args = { .options = options };

	return ask(device, KJVM_IOC_CREATE, &args) ?: (int)args.id;
}

static inline int submit(int device, struct kjvm_file_spec spec)
{
	struct kjvm_ioc_submit_files args = { .files = BYTES(&spec, sizeof(spec)) };

	return ask(device, KJVM_IOC_SUBMIT_FILES, &args);
}

static inline int submit_file(int device, const char *path, const char *text)
{
	return submit(device, (struct kjvm_file_spec){ STRING(path), STRING(text) });
}

static inline int submit_empty(int device, const char *path, __u32 flags)
{
	return submit(device, (struct kjvm_file_spec){ STRING(path), .flags = flags });
}

static inline int run(int device, const char *main_class, struct kjvm_buffer arguments,
		      struct kjvm_buffer properties)
{
	struct kjvm_ioc_run args = {
		.main_class = STRING(main_class), .arguments = arguments, .properties = properties,
	};

	return ask(device, KJVM_IOC_RUN, &args);
}

/* A failure leaves no event. */
static inline struct kjvm_ioc_wait await_with(int device, __u32 wanted, __u32 flags)
{
	struct kjvm_ioc_wait args = { .request.flags = flags, .wanted = wanted };

	ask(device, KJVM_IOC_WAIT, &args);
	return args;
}

#define await(device, wanted)	await_with(device, wanted, 0)
#define holds(device, event)	(await_with(device, event, KJVM_WAIT_NONBLOCK).events & (event))

static inline int kill_vm(int device, __u32 id)
{
	return ask(device, KJVM_IOC_KILL, &(struct kjvm_ioc_kill){ .id = id });
}

/* Returns how many bytes were taken. */
static inline int write_input(int device, struct kjvm_buffer data, __u32 flags)
{
	struct kjvm_ioc_write_input args = { .request.flags = flags, .data = data };

	return ask(device, KJVM_IOC_WRITE_INPUT, &args) ?: (int)args.taken;
}

/* The output so far, with "<N>" wherever stream N takes over. */
static inline const char *read_output(int device)
{
	static char text[1 << 16];
	char *end = text;
	__u32 stream = 0;
	__u64 records[64];

	for (;;) {
		struct kjvm_ioc_read_output args = { .records = ANSWER(records) };

		if (end + 2 * sizeof(records) > text + sizeof(text) ||
		    ask(device, KJVM_IOC_READ_OUTPUT, &args) || !args.records.size)
			break;
		for (__u32 at = 0; at < args.records.size;) {
			struct kjvm_record *record = (void *)records + at;

			if (record->stream != stream)
				end += sprintf(end, "<%u>", record->stream);
			stream = record->stream;
			end = mempcpy(end, record + 1, record->size);
			at += KJVM_RECORD_SPACE(record->size);
		}
	}
	*end = '\0';
	return text;
}

/* A counter, or a negative errno. */
static inline long long read_stat(int device, __u32 id, enum kjvm_stat stat)
{
	__u64 values[KJVM_NR_STATS];
	struct kjvm_ioc_stats args = { .id = id, .values = ANSWER(values) };

	return ask(device, KJVM_IOC_STATS, &args) ?: (long long)values[stat];
}

static inline int is_listed(int device, __u32 id)
{
	__u32 ids[256];
	struct kjvm_ioc_list args = { .ids = ANSWER(ids) };

	if (ask(device, KJVM_IOC_LIST, &args))
		return 0;
	for (__u32 i = 0; i < args.ids.size / sizeof(*ids); i++)
		if (ids[i] == id)
			return 1;
	return 0;
}

/* The least library that the kernel takes. No VM could boot on it. */
struct toy_library {
	struct kjvm_ioc_library_submit args;
	struct kjvm_buffer extents[2];
	struct kjvm_class_spec classes[2];
	struct kjvm_file_spec file;
	char header[8];
};

static inline void make_toy_library(struct toy_library *toy, const char *identity)
{
	*toy = (struct toy_library){
		.args = {
			.identity = STRING(identity),
			.java_home = STRING("/jdk/17"),
			.modules = LIST("java.base\0java.logging\0java.management\0java.xml"),
			.image = BYTES(toy->extents, sizeof(toy->extents)),
			.names = STRING("java/lang/Objectjavax/Xml"),
			.classes = BYTES(toy->classes, sizeof(toy->classes)),
			.files = BYTES(&toy->file, sizeof(toy->file)),
		},
		.extents = { BYTES(toy->header, sizeof(toy->header)), STRING("xml") },
		.classes = { { 0, 16, 0, 0, 8 }, { 16, 9, 3, 8, 3 } },
		.file = { STRING("/jdk/17/conf/net"), STRING("settings") },
		.header = "\xca\xfe\xba\xbe\0\0\0\x3d",
	};
}

#endif
