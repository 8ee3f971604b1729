// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's way into the target that FUZZ_TARGET names. */
#include <string.h>

#include "../unit/fuzz/target.h"

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	static const struct fuzz_target *const all[] = {
		&fuzz_classes, &fuzz_options, &fuzz_manifest, &fuzz_service, &fuzz_packets,
	};

	for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++)
		if (!strcmp(all[i]->name, getenv("FUZZ_TARGET") ?: ""))
			target = all[i];
	REQUIRE(target, "FUZZ_TARGET names no target; selftests/fuzz/run sets it");
	if (target->start)
		target->start();
	if (target->stop)
		atexit(target->stop);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	target->run(data, size);
	return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned int seed)
{
	return target->mutate ? target->mutate(data, size, capacity, seed) :
				LLVMFuzzerMutate(data, size, capacity);
}
