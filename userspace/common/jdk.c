// SPDX-License-Identifier: GPL-2.0
/* Finding the installed OpenJDK. A JRE is enough: only lib/ and conf/ are read. */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "jdk.h"
#include "lib/java.h"
#include "libkjvm.h"

#define INSTALL_CURE "install it (on Debian: apt install default-jre-headless)"

/* Copies the value of the line KEY="value" of a JDK's release file. */
static void read_release_field(const char *release, const char *key, char *value, size_t size)
{
	const char *found = NULL;

	for (const char *line = release; *line && !found; line += strspn(line, "\n")) {
		found = after_prefix(line, key);
		found = found ? after_prefix(found, "=\"") : NULL;
		line = strchrnul(line, '\n');
	}
	snprintf(value, size, "%.*s", found ? (int)strcspn(found, "\"\n") : 0, found ?: "");
}

static int read_release(struct jdk *jdk)
{
	struct buffer release = {};
	char path[PATH_MAX];
	const char *text;
	int error;

	error = path_join(path, jdk->home, "release") ?: file_read(path, &release);
	text = buffer_text(&release);
	read_release_field(text, "JAVA_VERSION", jdk->version, sizeof(jdk->version));
	read_release_field(text, "JAVA_VERSION_DATE", jdk->date, sizeof(jdk->date));
	read_release_field(text, "JAVA_RUNTIME_VERSION", jdk->runtime_version,
			   sizeof(jdk->runtime_version));
	read_release_field(text, "MODULES", jdk->modules, sizeof(jdk->modules));
	if (!*jdk->runtime_version)
		memcpy(jdk->runtime_version, jdk->version, sizeof(jdk->version));
	buffer_free(&release);
	return error;
}

static int examine(struct jdk *jdk, const char *home)
{
	if (!realpath(home, jdk->home))
		return fail_errno("cannot find the JDK %s", home);
	if (read_release(jdk) || !*jdk->version)
		return fail(-ENOENT, "%s is not a JDK: it has no release file with a version",
			    home);
	jdk->release = atoi(jdk->version);
	if (!KJVM_RUNS_JAVA(jdk->release))
		return fail(-ENOTSUP, "%s is Java %s, and kjvm runs the class library of Java %s",
			    home, jdk->version, KJVM_JAVA_RELEASES);
	return 0;
}

/* Examines the JDK that a bin/java belongs to. */
static int examine_launcher(struct jdk *jdk, const char *folder)
{
	char launcher[PATH_MAX], home[PATH_MAX];

	if (path_join(launcher, folder, "java") || !realpath(launcher, home))
		return -ENOENT;
	path_to_parent(home);
	path_to_parent(home);
	return examine(jdk, home);
}

static bool find_on_path(struct jdk *jdk)
{
	struct strings folders = {};
	bool found = false;

	strings_split(&folders, getenv("PATH") ?: "/usr/bin", ':');
	for (size_t i = 0; i < folders.count && !found; i++)
		found = *folders.item[i] == '/' && !examine_launcher(jdk, folders.item[i]);
	strings_free(&folders);
	return found;
}

static bool find_installed(struct jdk *jdk)
{
	bool found = false;
	glob_t homes;

	if (glob("/usr/lib{,64}/jvm/*", GLOB_BRACE | GLOB_ONLYDIR, NULL, &homes))
		return false;
	for (size_t i = 0; i < homes.gl_pathc && !found; i++)
		found = !examine(jdk, homes.gl_pathv[i]);
	globfree(&homes);
	return found;
}

int jdk_find(struct jdk *jdk, const char *home)
{
	int error;

	if (home)
		return examine(jdk, home);
	home = getenv("JAVA_HOME");
	if (home && *home) {
		error = examine(jdk, home);
		if (error)
			fail(error, "%s; set JAVA_HOME to an OpenJDK %s, or unset it",
			     libkjvm_error(), KJVM_JAVA_RELEASES);
		return error;
	}
	if (find_on_path(jdk) || find_installed(jdk))
		return 0;
	return fail(-ENOENT, "found no OpenJDK %s on PATH or in /usr/lib/jvm; %s or set JAVA_HOME",
		    KJVM_JAVA_RELEASES, INSTALL_CURE);
}

/*
 * Every program in a VM can read these files. They are listed by name, not by folder, because
 * conf/ may also hold passwords. Those that a JDK lacks are left out.
 */
static const char *const data_file_patterns[] = {
	"release",
	"conf/{logging,net,jaxp,stax}.properties",
	"conf/security/java.{security,policy}",
	"conf/security/policy/*/*.policy",
	"lib/tzdb.dat",
	"lib/security/{blocked.certs,cacerts,default.policy,public_suffix_list.dat}",
};

static bool is_public_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && (status.st_mode & 0004);
}

static void add_matches(const struct jdk *jdk, const char *pattern, struct strings *names)
{
	struct buffer absolute = {};
	glob_t found;

	for (const char *at = jdk->home; *at; at++) {
		if (strchr("\\*?[{},", *at))
			buffer_add_byte(&absolute, '\\');
		buffer_add_byte(&absolute, *at);
	}
	buffer_join(&absolute, "/", pattern);
	names->failed |= absolute.failed;
	if (!glob(buffer_text(&absolute), GLOB_BRACE, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++) {
			const char *name = path_within(found.gl_pathv[i], jdk->home);

			if (name && is_public_file(found.gl_pathv[i]))
				strings_add(names, name);
		}
		globfree(&found);
	}
	buffer_free(&absolute);
}

int jdk_list_data_files(const struct jdk *jdk, struct strings *names)
{
	for (size_t i = 0; i < COUNT_OF(data_file_patterns); i++)
		add_matches(jdk, data_file_patterns[i], names);
	return strings_check(names);
}
