// SPDX-License-Identifier: GPL-2.0
/*
 * What the host's JDK does for the tool. javac compiles a source file, whose first class is then
 * run; and java tries a main class, where there is no VM to do that.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/api_jar.h"
#include "common/file.h"
#include "common/jdk.h"
#include "common/wildcards.h"
#include "host_java.h"
#include "outline.h"
#include "source.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What java compiles a source file with. */
static const char *const javac_options[] = {
	"-proc:none", "-Xdiags:verbose", "-Xlint:deprecation,unchecked,overrides,-options",
	"-sourcepath", "",
};

/* The library's own JDK suits best. If that is a JRE, any later javac can compile for it. */
static void add_javac(const struct source *source, struct strings *command)
{
	const char *release = source->release;
	char javac[PATH_MAX], own[16];
	struct jdk jdk;

	if (!path_join(javac, source->java_home, "bin/javac") && !access(javac, X_OK)) {
		strings_add(command, javac);
	} else {
		strings_add(command, "javac");
		if (!release && !jdk_find(&jdk, source->java_home)) {
			snprintf(own, sizeof(own), "%d", jdk.release);
			release = own;
		}
	}
	if (release)
		strings_addf(command, "--release=%s", release);
}

static void build_command(const struct source *source, const char *api, const char *file,
			  const char *classes, struct strings *command)
{
	struct strings entries = {};
	struct buffer class_path = {};

	add_javac(source, command);
	host_java_add_options("-J", command);
	for (size_t i = 0; i < COUNT_OF(javac_options); i++)
		strings_add(command, javac_options[i]);
	buffer_add_text(&class_path, api);
	command->failed |= class_path_expand(source->class_path, &entries) < 0;
	for (size_t i = 0; i < entries.count; i++)
		buffer_join(&class_path, ":", *entries.item[i] ? entries.item[i] : ".");
	strings_addf(command, "--class-path=%s", buffer_text(&class_path));
	strings_add(command, "-d");
	strings_add(command, classes);
	/* javac would take a leading "@" or "-" for an argument file or an option. */
	strings_addf(command, "%s%s", strchr("@-", *file) ? "./" : "", file);
	command->failed |= class_path.failed;
	buffer_free(&class_path);
	strings_free(&entries);
}

static int run_javac(const struct source *source, const char *file, const char *classes)
{
	struct strings command = {};
	char api[PATH_MAX];
	int result = api_jar_find(api);

	if (result)
		return result;
	build_command(source, api, file, classes, &command);
	result = host_java_run(&command);
	if (result > 0)
		return fail(-ENOEXEC, "compilation failed: javac refused %s", source->path);
	return result;
}

/* With --dry-run, java loads and verifies the class and looks for main(), but runs none of it. */
int try_main_class(const char *java_home, const char *class_path, const char *name)
{
	static const char *const options[] = {
		"-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData", "--dry-run",
	};
	struct strings command = {};
	char api[PATH_MAX];
	int result;

	/* A manifest can name anything, and java must not take it for an option or a file. */
	if (strchr("-@", *name) || has_suffix(name, ".java"))
		return fail(-ENOEXEC, "'%s' is not the name of a class", name);
	result = api_jar_find(api);
	if (result)
		return result;
	strings_addf(&command, "%s/bin/java", java_home);
	for (size_t i = 0; i < COUNT_OF(options); i++)
		strings_add(&command, options[i]);
	strings_addf(&command, "--class-path=%s%s%s", api, *class_path ? ":" : "", class_path);
	strings_add(&command, name);
	result = host_java_run(&command);
	if (result > 0)
		return fail(-ENOEXEC, "the class %s is missing, cannot be loaded, or has no main()",
			    name);
	return result;
}

/* Skips what javac would stumble over: a byte order mark, or a script's first line. */
static const char *skip_preamble(const char *text)
{
	text = after_prefix(text, BYTE_ORDER_MARK) ?: text;
	return after_prefix(text, "#!") ? strchrnul(text, '\n') : text;
}

/*
 * Chooses the file to compile. java runs a source file of any name, but javac insists that it is
 * named after its public class. If the user's file can be compiled as it is, use it, so that
 * javac's messages name it. Otherwise write @text to a scratch file with the right name.
 */
static int choose_file(const struct source *source, const struct scratch *scratch,
		       const struct outline *outline, const char *text, bool is_whole,
		       char file[PATH_MAX])
{
	const char *own_name = basename(source->path);
	char name[NAME_MAX + 1];
	int descriptor, error;

	if (outline->public_class.size)
		snprintf(name, sizeof(name), "%s.java", outline->public_class.data);
	else
		snprintf(name, sizeof(name), "%s%s", own_name,
			 has_suffix(own_name, ".java") ? "" : ".java");
	if (is_whole && !strcmp(name, own_name))
		return path_join(file, source->path, "");

	error = path_join(file, scratch->path, name);
	if (error)
		return error;
	descriptor = open(file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (descriptor < 0)
		return fail_errno("cannot make %s", file);
	error = write_fully(descriptor, text, strlen(text));
	close(descriptor);
	return error ? fail(error, "cannot write %s: %s", file, strerror(-error)) : 0;
}

int source_compile(const struct source *source, struct scratch *scratch, struct buffer *name,
		   struct buffer *root)
{
	char file[PATH_MAX], classes[PATH_MAX] = "";
	struct outline outline = {};
	struct buffer contents = {};
	const char *text;
	int error;

	error = file_read(source->path, &contents);
	text = skip_preamble(buffer_text(&contents));
	error = error ?: outline_scan(&outline, text);
	error = error ?: scratch_create(scratch);
	error = error ?: choose_file(source, scratch, &outline, text, text == contents.data, file);
	error = error ?: path_join(classes, scratch->path, "classes");
	error = error ?: run_javac(source, file, classes);
	if (!error && outline.is_compact)
		buffer_add(name, basename(file), strlen(basename(file)) - strlen(".java"));
	else if (!error && !outline.first_class.size)
		error = fail(-ENOEXEC, "%s declares no class", source->path);

	buffer_add_text(name, buffer_text(&outline.first_class));
	buffer_add_text(root, classes);
	outline_free(&outline);
	buffer_free(&contents);
	return error ?: buffer_check(name) ?: buffer_check(root);
}
