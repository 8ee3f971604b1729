// SPDX-License-Identifier: GPL-2.0
/* A short pass of each fuzzer, the same every time. It needs no clang, and has no feedback. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sanitizer/common_interface_defs.h>

#include "kselftest_harness.h"

#include "fuzz/target.h"

#define CAPACITY	16384
#define GENERATIONS	16
#define SECONDS		600

static unsigned int seed = 1;

static const uint8_t *input;
static size_t input_size;

struct tally {
	size_t seeds, accepted, refused;
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity)
{
	size_t at = size ? rand_r(&seed) % size : 0;

	switch (size ? rand_r(&seed) % 8 : 0) {
	case 0:
		if (size == capacity)
			return size;
		memmove(data + at + 1, data + at, size++ - at);
		data[at] = rand_r(&seed);
		return size;
	case 1:
		memmove(data + at, data + at + 1, --size - at);
		return size;
	case 2:
		data[at] = rand_r(&seed);
		return size;
	case 3:
		data[at] = data[rand_r(&seed) % size];
		return size;
	default:
		data[at] += rand_r(&seed) % 5 - 2;
		return size;
	}
}

/* From a copy of the exact size, so that reading beyond it is caught. */
static bool run(const struct fuzz_target *target, const uint8_t *data, size_t size)
{
	uint8_t *copy = memcpy(malloc(size), data, size);
	bool accepted;

	input = data;
	input_size = size;
	accepted = target->run(copy, size);
	free(copy);
	return accepted;
}

static void save_input(void)
{
	int file = open("fault", O_WRONLY | O_CREAT | O_TRUNC, 0644);

	if (write(file, input, input_size) >= 0)
		dprintf(STDERR_FILENO, "the input is in build/selftests/inputs/fuzz/fault\n");
}

static void save_input_on_signal(int number)
{
	save_input();
}

/* A mutant starts from the last one that was accepted, and now and then from the seed. */
static void mutate_seed(const struct fuzz_target *target, const char *path, int mutants,
			struct tally *tally)
{
	static uint8_t first[CAPACITY], parent[CAPACITY], child[CAPACITY];
	FILE *file = fopen(path, "r");
	size_t first_size = fread(first, 1, CAPACITY, file), parent_size = 0, size;

	fclose(file);
	run(target, first, first_size);
	for (int i = 0; i < mutants; i++) {
		if (i % GENERATIONS == 0) {
			memcpy(parent, first, first_size);
			parent_size = first_size;
		}
		memcpy(child, parent, parent_size);
		size = parent_size;
		size = target->mutate ? target->mutate(child, size, CAPACITY, rand_r(&seed)) :
					LLVMFuzzerMutate(child, size, CAPACITY);
		if (run(target, child, size)) {
			memcpy(parent, child, size);
			parent_size = size;
			tally->accepted++;
		} else {
			tally->refused++;
		}
	}
}

static struct tally fuzz(const struct fuzz_target *target, int mutants_of_each)
{
	struct tally tally = {};
	char pattern[64];
	glob_t seeds;

	snprintf(pattern, sizeof(pattern), "seeds/%s/*", target->name);
	if (glob(pattern, 0, NULL, &seeds))
		return tally;
	__sanitizer_set_death_callback(save_input);
	signal(SIGABRT, save_input_on_signal);
	if (target->start)
		target->start();
	for (; tally.seeds < seeds.gl_pathc; tally.seeds++)
		mutate_seed(target, seeds.gl_pathv[tally.seeds], mutants_of_each, &tally);
	if (target->stop)
		target->stop();
	globfree(&seeds);
	ksft_print_msg("%zu seeds; %zu mutants accepted, %zu refused\n", tally.seeds,
		       tally.accepted, tally.refused);
	return tally;
}

FIXTURE(fuzz) {
};

FIXTURE_VARIANT(fuzz) {
	const struct fuzz_target *target;
	int mutants_of_each;
};

FIXTURE_VARIANT_ADD(fuzz, classes) { &fuzz_classes, 8 };
FIXTURE_VARIANT_ADD(fuzz, options) { &fuzz_options, 100 };
FIXTURE_VARIANT_ADD(fuzz, manifest) { &fuzz_manifest, 500 };
FIXTURE_VARIANT_ADD(fuzz, service) { &fuzz_service, 500 };
FIXTURE_VARIANT_ADD(fuzz, packets) { &fuzz_packets, 2000 };

FIXTURE_SETUP(fuzz)
{
}

FIXTURE_TEARDOWN(fuzz)
{
}

TEST_F_TIMEOUT(fuzz, mutants_are_refused_or_do_no_harm, SECONDS)
{
	struct tally tally = fuzz(variant->target, variant->mutants_of_each);

	EXPECT_GT(tally.accepted, 500);
	EXPECT_GT(tally.refused, 500);
}

TEST_HARNESS_MAIN
