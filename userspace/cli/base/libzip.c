// SPDX-License-Identifier: GPL-2.0
/*
 * The functions of libzip that libkjvm calls, for the tool. They load libzip at their first use.
 * It brings OpenSSL with it, and loading those two takes longer than most commands do in all.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <zip.h>

static void *find_in_libzip(const char *name)
{
	void *library = dlopen(LIBZIP_SONAME, RTLD_LAZY);
	void *function = library ? dlsym(library, name) : NULL;

	if (!function)
		errx(EXIT_FAILURE, "cannot read jars without libzip: %s", dlerror());
	return function;
}

/* libzip's own function @name, which each thread looks up once. */
#define REAL(name) ({							\
	static __thread typeof(name) *function;				\
									\
	function = function ?: find_in_libzip(#name);			\
})

void zip_discard(zip_t *archive)
{
	REAL(zip_discard)(archive);
}

void zip_error_fini(zip_error_t *error)
{
	REAL(zip_error_fini)(error);
}

const char *zip_error_strerror(zip_error_t *error)
{
	return REAL(zip_error_strerror)(error);
}

int zip_fclose(zip_file_t *file)
{
	return REAL(zip_fclose)(file);
}

const char *zip_file_strerror(zip_file_t *file)
{
	return REAL(zip_file_strerror)(file);
}

zip_file_t *zip_fopen_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags)
{
	return REAL(zip_fopen_index)(archive, index, flags);
}

zip_int64_t zip_fread(zip_file_t *file, void *bytes, zip_uint64_t size)
{
	return REAL(zip_fread)(file, bytes, size);
}

const char *zip_get_name(zip_t *archive, zip_uint64_t index, zip_flags_t flags)
{
	return REAL(zip_get_name)(archive, index, flags);
}

zip_int64_t zip_get_num_entries(zip_t *archive, zip_flags_t flags)
{
	return REAL(zip_get_num_entries)(archive, flags);
}

zip_int64_t zip_name_locate(zip_t *archive, const char *name, zip_flags_t flags)
{
	return REAL(zip_name_locate)(archive, name, flags);
}

zip_t *zip_open_from_source(zip_source_t *source, int flags, zip_error_t *error)
{
	return REAL(zip_open_from_source)(source, flags, error);
}

zip_source_t *zip_source_buffer_create(const void *bytes, zip_uint64_t size, int frees,
				       zip_error_t *error)
{
	return REAL(zip_source_buffer_create)(bytes, size, frees, error);
}

void zip_source_free(zip_source_t *source)
{
	REAL(zip_source_free)(source);
}

int zip_stat_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags, zip_stat_t *entry)
{
	return REAL(zip_stat_index)(archive, index, flags, entry);
}

const char *zip_strerror(zip_t *archive)
{
	return REAL(zip_strerror)(archive);
}
