/* SPDX-License-Identifier: GPL-2.0 */
/* What is fuzzed. libFuzzer drives these in fuzz/libfuzzer.c, and unit/fuzz.c does briefly. */
#ifndef KJVM_SELFTESTS_FUZZ_TARGET_H
#define KJVM_SELFTESTS_FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/**
 * struct fuzz_target - one parser, and what comes after it
 * @name: also that of its seeds' folder
 * @start: optional; called in the folder that inputs/fuzz was prepared in
 * @run: aborts on a fault. Returns whether the input was accepted.
 * @mutate: optional; like LLVMFuzzerMutate(), but it knows the format
 * @stop: optional
 */
struct fuzz_target {
	const char *name;
	void (*start)(void);
	bool (*run)(const uint8_t *data, size_t size);
	size_t (*mutate)(uint8_t *data, size_t size, size_t capacity, unsigned int seed);
	void (*stop)(void);
};

extern const struct fuzz_target fuzz_classes, fuzz_options, fuzz_manifest, fuzz_service;
extern const struct fuzz_target fuzz_packets;

/* The driver's. Changes any bytes, and returns their new number. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

#define REQUIRE(condition, format, ...) do {						\
	if (!(condition)) {								\
		fprintf(stderr, "%s:%d: " format "\n", __FILE__, __LINE__, ##__VA_ARGS__); \
		abort();								\
	}										\
} while (0)

#endif
