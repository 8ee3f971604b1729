// SPDX-License-Identifier: GPL-2.0
/* From a command line to a running program, for both "kjvm run" and "kjvm start". */
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/inspect/heap_dump.h"
#include "cli/monitor/reading.h"
#include "cli/program/classfile.h"
#include "cli/program/host_java.h"
#include "cli/program/source.h"
#include "cli/setup/compiler.h"
#include "launcher.h"
#include "options/check.h"

/* Limits for a folder that is on a resident VM's class path only by default, without -cp. */
#define MAX_IMPLIED_MIB		64
#define MAX_IMPLIED_FILES	10000

/* The mode that a VM with @options would get. */
static const char *expected_mode(const struct strings *options)
{
	struct buffer list = {};
	int mode;

	for (size_t i = 0; i < options->count; i++)
		buffer_add(&list, options->item[i], strlen(options->item[i]) + 1);
	mode = module_mode_of_options(buffer_text(&list), list.size);
	buffer_free(&list);
	return mode_text(why_no_compiler() ? KJVM_MODE_INTERPRETED : mode);
}

/* Tools that start java look for the quoted version in the first line. */
int print_java_version(struct run *run)
{
	const struct libkjvm_library_info *library;
	FILE *stream = run->line.version_stream;
	int error = libkjvm_library_info(run->kjvm, &library);

	if (error)
		return error;
	fprintf(stream, stream == stdout ? "openjdk %s %s\n" : "openjdk version \"%s\" %s\n",
		library->version, library->date);
	fprintf(stream, "OpenJDK Runtime Environment (build %s)\n", library->runtime_version);
	fprintf(stream, "kjvm 64-Bit Kernel VM (build %s, %s)\n", libkjvm_version(),
		expected_mode(&run->line.vm_options));
	fflush(stream);
	return 0;
}

int describe_vm(struct run *run)
{
	const struct strings *options = &run->line.vm_options;
	int result = libkjvm_launch_new(&run->launch);

	for (size_t i = 0; i < options->count && !result; i++)
		result = libkjvm_launch_add_option(run->launch, options->item[i]);
	return result;
}

int create_vm(struct run *run)
{
	int result = describe_vm(run);

	if (!run->kjvm)
		result = result ?: libkjvm_open(&run->kjvm);
	result = result ?: libkjvm_create(run->kjvm, run->launch);
	if (result < 0)
		return result;
	run->id = result;
	return 0;
}

static int compile(struct run *run, const char *class_path, struct buffer *name,
		   struct buffer *root)
{
	char java_home[PATH_MAX];
	struct source source = {
		.path = run->line.program,
		.code = run->line.code,
		.class_path = class_path ?: "",
		.release = run->line.source_release,
		.java_home = java_home,
	};

	return host_java_home(run->kjvm, java_home) ?:
	       source_compile(&source, &run->scratch, name, root);
}

/* Keeps "kjvm start Main" in a home folder, or in /, from copying all of that into the kernel. */
static int check_implied_folder(char *folder)
{
	FTS *walk = fts_open((char *[]){ folder, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
	uint64_t size = 0, count = 0;
	bool is_small = true;
	FTSENT *entry;

	if (!walk)
		return fail_errno("cannot list %s", folder);
	while (is_small && (entry = fts_read(walk))) {
		count += entry->fts_info != FTS_DP;
		if (entry->fts_info == FTS_F)
			size += entry->fts_statp->st_size;
		is_small = count <= MAX_IMPLIED_FILES && size <= MAX_IMPLIED_MIB << 20;
	}
	fts_close(walk);
	if (is_small)
		return 0;
	return fail(-EFBIG, "%s, and the folder '%s' has over %d MiB or %d files; %s",
		    "a resident VM takes a copy of its whole class path", folder, MAX_IMPLIED_MIB,
		    MAX_IMPLIED_FILES, "move the classes, or name their folder with -cp FOLDER CLASS");
}

/*
 * Sets the main class and the class path. If the program is a source file or a class file, the
 * folder that holds its classes goes in front of the user's class path.
 */
static int choose_class(struct run *run)
{
	const char *class_path = run->line.class_path ?: getenv("CLASSPATH");
	const char *program = run->line.program;
	struct buffer name = {}, root = {};
	int error = 0;

	if (run->line.code || run->line.source_release || has_suffix(program, ".java")) {
		error = compile(run, class_path, &name, &root);
		/* A resident VM would take a copy of all that is in the working folder. */
		class_path = class_path ?: run->is_resident ? NULL : ".";
	} else if (has_suffix(program, ".class")) {
		error = class_file_locate(program, &run->scratch, &name, &root);
		if (!error && run->is_resident && root.size && !*run->scratch.path)
			error = check_implied_folder(root.data);
	} else if (has_suffix(program, ".jar") && !access(program, F_OK)) {
		error = fail(-EINVAL, "%s is a jar, not a class; run it with -jar", program);
	} else if (run->is_resident && !class_path) {
		error = check_implied_folder(".");
	}

	/* What is in the scratch folder goes to the kernel at once, so that it can be removed. */
	if (!error && root.size)
		error = libkjvm_launch_add_class_path(run->launch, root.data, *run->scratch.path ?
						      LIBKJVM_CLASS_PATH_EAGER : 0);
	if (!error && class_path)
		error = libkjvm_launch_add_class_path(run->launch, class_path, 0);
	error = error ?: libkjvm_launch_set_main_class(run->launch, name.data ?: program);
	buffer_free(&name);
	buffer_free(&root);
	return error;
}

int choose_program(struct run *run)
{
	return run->line.is_jar ? libkjvm_launch_set_jar(run->launch, run->line.program) :
				  choose_class(run);
}

int start_program(struct run *run)
{
	int error = choose_program(run);

	for (char **argument = run->line.arguments; *argument && !error; argument++)
		error = libkjvm_launch_add_argument(run->launch, *argument);
	if (run->is_resident)
		warn_of_unwatched_oom(run->kjvm, run->id);
	else
		watch_for_oom(run->kjvm, run->id);
	error = error ?: libkjvm_run(run->kjvm, run->launch);
	scratch_remove(&run->scratch);
	return error;
}

void run_free(struct run *run)
{
	libkjvm_close(run->kjvm);
	libkjvm_launch_free(run->launch);
	command_line_free(&run->line);
}
