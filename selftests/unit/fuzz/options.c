// SPDX-License-Identifier: GPL-2.0
/* A VM's options, with spaces between them. Some that are accepted go on to lay out a heap. */
#include <stdlib.h>

#include <linux/kernel.h>

#include "lib/libkjvm.h"
#include "options/flags.h"
#include "target.h"

/* Creating a VM takes as long as parsing some hundred lists. */
#define CREATE_ONE_IN 64

static void check_flags(const struct kjvm_options *options)
{
	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++) {
		const struct kjvm_flag_row *row = &kjvm_flags[flag];
		u64 value = kjvm_flag_get(options, flag);

		if (row->kind == KJVM_FLAG_KIND_TEXT)
			REQUIRE(!value || value < options->list.size, "%s is astray", row->name);
		else if (options->given[flag])
			REQUIRE(value >= row->least && value <= row->most, "%s is %llu", row->name,
				value);
	}
	REQUIRE(options->initial_heap_size <= options->max_heap_size, "the heap starts too large");
	kjvm_options_assertions(options, KJVM_NAME("a/b/C"), false);
}

/* It may be refused, for lack of memory too. Closing it checks for leaks. */
static void create_vm(const struct kjvm_strings *list)
{
	struct libkjvm_launch *launch;
	struct libkjvm *kjvm;
	const char *option;

	REQUIRE(!libkjvm_open(&kjvm) && !libkjvm_launch_new(&launch), "%s", libkjvm_error());
	/* Another module would mean another library. */
	kjvm_strings_for_each(option, list)
		if (!strstarts(option, KJVM_ADD_MODULES))
			libkjvm_launch_add_option(launch, option);
	libkjvm_launch_add_option(launch, "--memory-limit=48m");
	if (libkjvm_create(kjvm, launch) < 0)
		REQUIRE(*libkjvm_error(), "a refusal without a reason");
	libkjvm_launch_free(launch);
	libkjvm_close(kjvm);
}

static void start(void)
{
	libkjvm_on_warning(NULL, NULL);
}

static bool run(const uint8_t *data, size_t size)
{
	char *bytes = memcpy(calloc(1, size + 1), data, size);
	struct kjvm_strings list = { bytes, size + 1 };
	static struct kjvm_options options;
	struct kjvm_error error = {};
	u32 sum = 0;
	int err;

	for (size_t i = 0; i < size; i++) {
		bytes[i] = bytes[i] == ' ' ? '\0' : bytes[i];
		sum += data[i];
	}
	err = kjvm_options_parse(&options, &list, &error);
	REQUIRE(!err || (err == -EINVAL && error.text[0]), "error %d: %s", err, error.text);
	if (!err)
		check_flags(&options);
	if (!err && sum % CREATE_ONE_IN == 0)
		create_vm(&list);
	free(bytes);
	return !err;
}

/* Adds a flag, with a value at or near one of its bounds. */
static size_t mutate(uint8_t *data, size_t size, size_t capacity, unsigned int seed)
{
	const struct kjvm_flag_row *row = &kjvm_flags[rand_r(&seed) % KJVM_NR_FLAGS];
	u64 values[] = { row->least, row->least + 1, row->most - 1, row->most,
			 1ULL << rand_r(&seed) % 34 };
	u64 value = values[rand_r(&seed) % ARRAY_SIZE(values)];
	char option[128];
	size_t length;

	if (row->kind == KJVM_FLAG_KIND_BOOL)
		length = sprintf(option, " -XX:%c%s", value & 1 ? '+' : '-', row->name);
	else
		length = sprintf(option, " -XX:%s=%llu", row->name, value);
	if (rand_r(&seed) % 2 || size + length > capacity)
		return LLVMFuzzerMutate(data, size, capacity);
	memcpy(data + size, option, length);
	return size + length;
}

const struct fuzz_target fuzz_options = { "options", start, run, mutate };
