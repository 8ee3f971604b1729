// SPDX-License-Identifier: GPL-2.0
/*
 * Files that go to the kernel in one request. They are mapped, so the kernel makes the only copy.
 */
#include "batch.h"
#include "common/file.h"
#include "handle.h"

static int64_t modified(const struct stat *status)
{
	return status->st_mtim.tv_sec * 1000LL + status->st_mtim.tv_nsec / 1000000;
}

static int add(struct batch *batch, const char *path, struct kjvm_file_spec spec)
{
	strings_add(&batch->paths, path);
	if (batch->paths.failed)
		return fail_no_memory();
	spec.path = of_text(batch->paths.item[batch->paths.count - 1]);
	buffer_add(&batch->specs, &spec, sizeof(spec));
	return buffer_check(&batch->specs);
}

int batch_add_file(struct batch *batch, const char *path, const char *source)
{
	struct mapping file;
	int error = file_map(source, &file);

	if (error)
		return error;
	buffer_add(&batch->mappings, &file, sizeof(file));
	if (batch->mappings.failed) {
		file_unmap(&file);
		return fail_no_memory();
	}
	return add(batch, path, (struct kjvm_file_spec){ .data = of_bytes(file.data, file.size),
							 .modified = modified(&file.status) });
}

int batch_add_stub(struct batch *batch, const char *path, const struct stat *status)
{
	struct kjvm_file_spec spec = { .modified = modified(status), .flags = KJVM_FILE_STUB };

	if (S_ISDIR(status->st_mode))
		spec.flags |= KJVM_FILE_FOLDER;
	else
		spec.data.size = status->st_size;
	return add(batch, path, spec);
}

int batch_add_empty(struct batch *batch, const char *path, uint32_t flags, int error)
{
	return add(batch, path, (struct kjvm_file_spec){ .flags = flags, .error = -error });
}

void batch_free(struct batch *batch)
{
	struct mapping *mappings = (struct mapping *)batch->mappings.data;

	for (size_t i = 0; i < batch->mappings.size / sizeof(*mappings); i++)
		file_unmap(&mappings[i]);
	buffer_free(&batch->mappings);
	buffer_free(&batch->specs);
	strings_free(&batch->paths);
}
