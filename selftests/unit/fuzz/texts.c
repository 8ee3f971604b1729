// SPDX-License-Identifier: GPL-2.0
/* The tool's parsers of text: manifests, and service files with the argument files within. */
#include <string.h>

#include "cli/service/service_file.h"
#include "lib/libkjvm.h"
#include "lib/classpath/manifest.h"
#include "target.h"

static void check_manifest(const struct manifest *manifest)
{
	struct strings paths = {};

	/* manifest_get() counts on this. */
	for (size_t i = 0; i < manifest->headers.count; i++) {
		const char *header = manifest->headers.item[i], *colon = strchr(header, ':');

		REQUIRE(colon && colon > header && colon[1] == ' ', "a bad header: %s", header);
	}
	REQUIRE(!strpbrk(manifest_get(manifest, "Main-Class") ?: "", "\r\n"), "a line break");
	REQUIRE(!manifest_class_path(manifest, &paths), "%s", libkjvm_error());
	for (size_t i = 0; i < paths.count; i++)
		REQUIRE(*paths.item[i], "an empty path, which would be the working folder");
	strings_free(&paths);
}

static bool run_manifest(const uint8_t *data, size_t size)
{
	struct manifest manifest;
	int error = manifest_parse(&manifest, (const char *)data, size);

	REQUIRE(!error || *libkjvm_error(), "a refusal without a reason");
	if (!error)
		check_manifest(&manifest);
	manifest_free(&manifest);
	return !error;
}

const struct fuzz_target fuzz_manifest = { .name = "manifest", .run = run_manifest };

static bool run_service(const uint8_t *data, size_t size)
{
	/* It takes a file as file_read() leaves it, with a zero byte behind. */
	char *text = memcpy(calloc(1, size + 1), data, size);
	struct strings words = {}, problems = {};
	struct service_file file = {};
	bool is_right;

	REQUIRE(!service_file_parse(&file, "a", text, size), "%s", libkjvm_error());
	service_file_problems(&file, "a.conf", &problems);
	service_file_words(&file, file.count, NR_SERVICE_KEYS, &words);
	is_right = !problems.count;
	REQUIRE(problems.count == file.nr_problems, "a problem is not shown");
	REQUIRE(!is_right || words.count > 1, "no program");
	service_file_free(&file);
	strings_free(&problems);
	strings_free(&words);
	free(text);
	return is_right;
}

const struct fuzz_target fuzz_service = { .name = "service", .run = run_service };
