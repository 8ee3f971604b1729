// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a command line as java does. This picks out the options that the tool itself handles. All
 * others are passed to the VM, and the module checks them.
 */
#include <errno.h>
#include <string.h>

#include "argfile.h"
#include "cli/base/command.h"
#include "cmdline.h"

#define EVAL "--eval"

#define OPENS "it would open the JDK's insides, and with them the kernel's memory"
#define AGENT "an agent could rewrite the trusted class library"
#define UNVERIFIED "the verifier protects the kernel, and is always on"
#define MODULAR "programs run from the class path; put the modular jars on -cp"

/* An option matches if it is the name, or the name and then one of ":=/". */
static const struct {
	const char *name;
	const char *reason;
} refused_options[] = {
	{ "--add-opens", OPENS },
	{ "--add-exports", OPENS },
	{ "--add-reads", OPENS },
	{ "--patch-module", OPENS },
	{ "--upgrade-module-path", OPENS },
	{ "--enable-native-access", OPENS },
	{ "--illegal-access", OPENS },
	{ "-Xbootclasspath", OPENS },
	{ "-javaagent", AGENT },
	{ "-agentlib", AGENT },
	{ "-agentpath", AGENT },
	{ "-Xverify:none", UNVERIFIED },
	{ "-noverify", UNVERIFIED },
	{ "-XX:-BytecodeVerificationRemote", UNVERIFIED },
	{ "--module-path", MODULAR },
	{ "-p", MODULAR },
	{ "--module", MODULAR },
	{ "-m", MODULAR },
	{ "--limit-modules", "a VM has all the modules of the class library" },
};

static const char *const class_path_options[] = { "-cp", "-classpath", "--class-path" };

/* The VM's options whose value may be the next word. */
static const char *const vm_options_with_value[] = {
	"--add-modules", "--allow", "--allow-read", "--allow-write", "--cpu-limit",
	"--memory-limit", "--name", "--restart",
};

static bool is_one_of(const char *word, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!strcmp(word, names[i]))
			return true;
	return false;
}

static bool takes_next_word(const char *word)
{
	return is_one_of(word, class_path_options, COUNT_OF(class_path_options)) ||
	       is_one_of(word, vm_options_with_value, COUNT_OF(vm_options_with_value)) ||
	       !strcmp(word, "--source") || !strcmp(word, "--wait");
}

static bool is_eval_option(const char *word)
{
	return !strcmp(word, EVAL) || after_prefix(word, EVAL "=");
}

/*
 * Argument files are expanded up to the program's name or code, and not inside each other. Code may
 * well begin with an annotation.
 */
static int expand(struct strings *expanded, char **words)
{
	bool is_value = false, is_done = false;
	size_t seen = 0;

	for (; *words; words++) {
		const char *word = *words;
		int error = 0;

		if (is_done || word[0] != '@' || !word[1])
			strings_add(expanded, word);
		else if (word[1] == '@')
			strings_add(expanded, word + 1);
		else
			error = argfile_read(word + 1, expanded);
		if (error)
			return error;

		for (; seen < expanded->count && !is_done; seen++) {
			word = expanded->item[seen];
			is_done = !is_value && (*word != '-' || is_eval_option(word) ||
						!strcmp(word, "--disable-@files"));
			is_value = !is_value && takes_next_word(word);
		}
	}
	return strings_check(expanded);
}

static int check_allowed(const char *option)
{
	for (size_t i = 0; i < COUNT_OF(refused_options); i++) {
		const char *rest = after_prefix(option, refused_options[i].name);

		if (rest && (!*rest || strchr(":=/", *rest)))
			return fail(-EPERM, "%s is refused: %s", refused_options[i].name,
				    refused_options[i].reason);
	}
	return 0;
}

/* Returns 1 if *@words starts with an option that has a value, and takes both. */
static int take_option_with_value(struct command_line *line, char ***words)
{
	const char *value;
	int taken;

	for (size_t i = 0; i < COUNT_OF(class_path_options); i++) {
		taken = take_option(words, class_path_options[i], &line->class_path);
		if (taken)
			return taken;
	}
	for (size_t i = 0; i < COUNT_OF(vm_options_with_value); i++) {
		taken = take_option(words, vm_options_with_value[i], &value);
		if (taken > 0)
			strings_addf(&line->vm_options, "%s=%s", vm_options_with_value[i], value);
		if (taken)
			return taken;
	}
	if (line->code && is_eval_option(**words))
		return fail(-EINVAL, EVAL " is given twice; put all statements into one");
	return take_option(words, EVAL, &line->code) ?:
	       take_option(words, "--source", &line->source_release) ?:
	       take_option(words, "--wait", &line->wait);
}

/* With one dash java prints its version on stderr, and with two on stdout. */
static bool take_version_option(struct command_line *line, const char *option)
{
	bool only = !strcmp(option, "-version") || !strcmp(option, "--version");

	if (!only && strcmp(option, "-showversion") && strcmp(option, "--show-version"))
		return false;
	line->only_version = only;
	line->version_stream = option[1] == '-' ? stdout : stderr;
	return true;
}

static int take_plain_option(struct command_line *line, const char *option)
{
	const char *class_path = after_prefix(option, "-Djava.class.path=");
	const char *log_file = after_prefix(option, "-Xloggc:");
	const char *replaced = after_prefix(option, "--replace=");

	if (take_version_option(line, option) || !strcmp(option, "--disable-@files"))
		return 0;
	if (is_help_option(option)) {
		line->only_help = true;
	} else if (!strcmp(option, "-jar")) {
		line->is_jar = true;
	} else if (replaced || !strcmp(option, "--replace")) {
		line->replaces = true;
		line->replaced = replaced;
	} else if (class_path) {
		line->class_path = class_path;
	} else if (log_file) {
		line->log_file = log_file;
		strings_add(&line->vm_options, "-verbose:gc");
	} else {
		strings_add(&line->vm_options, option);
	}
	return check_allowed(option);
}

int command_line_parse(struct command_line *line, char **words)
{
	int result;

	*line = (struct command_line){};
	result = expand(&line->words, words);
	if (result || !line->words.count)
		return result;

	for (words = line->words.item; *words && **words == '-';) {
		/* With no program's name to end the options, "--" can do that. */
		if (line->code && !strcmp(*words, "--")) {
			words++;
			break;
		}
		result = take_option_with_value(line, &words) ?: take_plain_option(line, *words++);
		if (result < 0)
			return result;
		if (line->only_help || line->only_version)
			return strings_check(&line->vm_options);
	}
	if (line->code && line->is_jar)
		return fail(-EINVAL, "give either -jar or " EVAL "; for a jar that the code uses, -cp");
	if (line->code) {
		line->program = EVAL;
		line->arguments = words;
	} else if (*words) {
		line->program = words[0];
		line->arguments = words + 1;
	}
	return strings_check(&line->vm_options);
}

void command_line_free(struct command_line *line)
{
	strings_free(&line->words);
	strings_free(&line->vm_options);
}
