// SPDX-License-Identifier: GPL-2.0
/*
 * What the host's JDK does for the tool. javac compiles a source file, whose first class is then
 * run; and java tries a main class, where there is no VM to do that.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache.h"
#include "common/api_jar.h"
#include "common/file.h"
#include "common/host.h"
#include "common/jdk.h"
#include "common/wildcards.h"
#include "host_java.h"
#include "outline.h"
#include "source.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The class that EvalCompiler.java puts the code into. */
#define EVAL_CLASS "Eval"

/* What java compiles a source file with. */
static const char *const javac_options[] = {
	"-proc:none", "-Xdiags:verbose", "-Xlint:deprecation,unchecked,overrides,-options",
	"-sourcepath", "",
};

/* These can give the JVM or the compiler more options. */
static const char *const option_variables[] = {
	"JDK_JAVAC_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",
};

/* The file that the compiler is given, and what is in it. */
struct unit {
	char file[PATH_MAX];
	const char *text;
	size_t size;
};

/* The compiler's command in its parts. None has a path that differs from one run to the next. */
struct compiler {
	struct strings launcher;
	struct strings options;
	struct buffer class_path;
};

/* The library's own JDK suits best. If that is a JRE, any later javac can compile for it. */
static void choose_javac(const struct source *source, struct compiler *compiler)
{
	char javac[PATH_MAX];
	struct jdk jdk;

	if (!path_join(javac, source->java_home, "bin/javac") && !access(javac, X_OK)) {
		strings_add(&compiler->launcher, javac);
	} else {
		strings_add(&compiler->launcher, "javac");
		if (!source->release && !jdk_find(&jdk, source->java_home))
			strings_addf(&compiler->options, "--release=%d", jdk.release);
	}
	host_java_add_options("-J", &compiler->launcher);
}

static int build_class_path(const struct source *source, struct buffer *class_path)
{
	struct strings entries = {};
	char api[PATH_MAX] = "";
	int error = api_jar_find(api) ?: class_path_expand(source->class_path, &entries);

	buffer_add_text(class_path, api);
	for (size_t i = 0; i < entries.count; i++)
		buffer_join(class_path, ":", *entries.item[i] ? entries.item[i] : ".");
	strings_free(&entries);
	return error ?: buffer_check(class_path);
}

static int choose_compiler(const struct source *source, struct compiler *compiler)
{
	struct strings *options = &compiler->options;
	int error = build_class_path(source, &compiler->class_path);
	char plugin[PATH_MAX];

	if (source->code)
		error = error ?: host_java_command(source->java_home, &compiler->launcher);
	else
		choose_javac(source, compiler);
	if (error)
		return error;
	for (size_t i = 0; i < COUNT_OF(javac_options); i++)
		strings_add(options, javac_options[i]);
	if (source->release)
		strings_addf(options, "--release=%s", source->release);
	strings_addf(options, "--class-path=%s", compiler->class_path.data);
	/* Only the cache needs the plug-in, so a tool that lacks its jar can still compile. */
	if (!api_jar_find_beside(plugin, CLI_JAR)) {
		strings_addf(options, "--processor-path=%s", plugin);
		strings_add(options, "-Xplugin:CompilerInputs");
	}
	return strings_check(&compiler->launcher) ?: strings_check(options);
}

static int run_compiler(const struct source *source, const struct compiler *compiler,
			const struct scratch *scratch, const char *file)
{
	const char *to_jvm = source->code ? "" : "-J";
	struct strings command = {};
	int result;

	for (char **word = compiler->launcher.item; *word; word++)
		strings_add(&command, *word);
	strings_addf(&command, "%s-Dkjvm.inputs=%s/" INPUTS_FILE, to_jvm, scratch->path);
	strings_addf(&command, "%s-Dkjvm.class.path=%s", to_jvm, compiler->class_path.data);
	if (source->code)
		strings_add(&command, "kjvm.cli.EvalCompiler");
	for (char **word = compiler->options.item; *word; word++)
		strings_add(&command, *word);
	strings_add(&command, "-d");
	strings_addf(&command, "%s/" CLASSES_FOLDER, scratch->path);
	/* javac would take a leading "@" or "-" for an argument file or an option. */
	strings_addf(&command, "%s%s", strchr("@-", *file) ? "./" : "", file);
	result = host_java_run(&command);
	if (result > 0)
		return fail(-ENOEXEC, "compilation failed: javac refused %s",
			    source->code ? "the code of --eval" : source->path);
	return result;
}

static void make_key(struct cache *cache, const struct compiler *compiler, const struct unit *unit)
{
	struct host_locale locale;

	for (char **word = compiler->launcher.item; *word; word++)
		cache_add_text_to_key(cache, *word);
	for (char **word = compiler->options.item; *word; word++)
		cache_add_text_to_key(cache, *word);
	for (size_t i = 0; i < COUNT_OF(option_variables); i++)
		cache_add_text_to_key(cache, getenv(option_variables[i]) ?: "");
	/* The locale decides how the text is decoded, and a class records its file's name. */
	host_read_locale(&locale);
	cache_add_text_to_key(cache, locale.encoding);
	cache_add_text_to_key(cache, basename(unit->file));
	cache_add_to_key(cache, unit->text, unit->size);
}

/* The compiler reads the file for itself, and it may have been saved again since we read it. */
static bool is_unchanged(const struct unit *unit)
{
	struct mapping now;
	bool is_same = !file_map(unit->file, &now) && now.size == unit->size &&
		       (!now.size || !memcmp(now.data, unit->text, now.size));

	file_unmap(&now);
	return is_same;
}

/* Puts the classes of @unit into the scratch folder, and adds the path of their folder to @root. */
static int provide_classes(const struct source *source, const struct unit *unit,
			   const struct scratch *scratch, struct buffer *root)
{
	struct compiler compiler = {};
	int error = choose_compiler(source, &compiler);
	struct cache cache;

	cache_open(&cache);
	if (!error)
		make_key(&cache, &compiler, unit);
	if (!error && !cache_fetch(&cache, scratch)) {
		error = run_compiler(source, &compiler, scratch, unit->file);
		if (!error && is_unchanged(unit))
			cache_keep(&cache, scratch, unit->file);
	}
	cache_close(&cache);
	strings_free(&compiler.launcher);
	strings_free(&compiler.options);
	buffer_free(&compiler.class_path);
	buffer_add_text(root, scratch->path);
	buffer_join(root, "/", CLASSES_FOLDER);
	return error ?: buffer_check(root);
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

static int write_unit(struct unit *unit, const struct scratch *scratch, const char *name)
{
	return path_join(unit->file, scratch->path, name) ?:
	       scratch_write(scratch, name, unit->text, unit->size);
}

/*
 * Chooses the file to compile. java runs a source file of any name, but javac insists that it is
 * named after its public class. If the user's file can be compiled as it is, use it, so that
 * javac's messages name it. Otherwise write the text to a scratch file with the right name.
 */
static int choose_file(const struct source *source, const struct scratch *scratch,
		       const struct outline *outline, bool is_whole, struct unit *unit)
{
	const char *own_name = basename(source->path);
	char name[NAME_MAX + 1];

	if (outline->public_class.size)
		snprintf(name, sizeof(name), "%s.java", outline->public_class.data);
	else
		snprintf(name, sizeof(name), "%s%s", own_name,
			 has_suffix(own_name, ".java") ? "" : ".java");
	if (is_whole && !strcmp(name, own_name))
		return path_join(unit->file, source->path, "");
	return write_unit(unit, scratch, name);
}

static int compile_file(const struct source *source, struct scratch *scratch, struct buffer *name,
			struct buffer *root)
{
	struct outline outline = {};
	struct buffer contents = {};
	struct unit unit;
	int error;

	error = file_read(source->path, &contents);
	unit.text = skip_preamble(buffer_text(&contents));
	unit.size = contents.size - (unit.text - buffer_text(&contents));
	error = error ?: outline_scan(&outline, unit.text);
	error = error ?: scratch_create(scratch);
	error = error ?: choose_file(source, scratch, &outline, unit.text == contents.data, &unit);
	error = error ?: provide_classes(source, &unit, scratch, root);
	if (!error && outline.is_compact)
		buffer_add(name, basename(unit.file), strlen(basename(unit.file)) - strlen(".java"));
	else if (!error && !outline.first_class.size)
		error = fail(-ENOEXEC, "%s declares no class", source->path);

	buffer_add_text(name, buffer_text(&outline.first_class));
	outline_free(&outline);
	buffer_free(&contents);
	return error;
}

static int compile_code(const struct source *source, struct scratch *scratch, struct buffer *name,
			struct buffer *root)
{
	struct unit unit = { .text = source->code, .size = strlen(source->code) };

	buffer_add_text(name, EVAL_CLASS);
	return scratch_create(scratch) ?: write_unit(&unit, scratch, "code") ?:
	       provide_classes(source, &unit, scratch, root);
}

int source_compile(const struct source *source, struct scratch *scratch, struct buffer *name,
		   struct buffer *root)
{
	return (source->code ? compile_code : compile_file)(source, scratch, name, root) ?:
	       buffer_check(name);
}
