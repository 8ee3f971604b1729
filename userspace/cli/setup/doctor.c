// SPDX-License-Identifier: GPL-2.0
/* kjvm doctor: checking all that a program needs in order to run, and saying how to fix it. */
#include <errno.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "common/api_jar.h"
#include "common/file.h"
#include "common/jdk.h"
#include "compiler.h"

#define MODULE_FOLDER	"/sys/module/kjvm"
#define SECURE_BOOT	"/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define SIGNATURE_MARK	"~Module signature appended~\n"

enum verdict { FINE, NOTE, PROBLEM };

struct checkup {
	struct utsname system;
	char module_file[PATH_MAX];	/* empty if none is installed */
	bool is_loaded;
	struct libkjvm *kjvm;
	struct jdk jdk;
	bool has_jdk;
	int nr_problems;
};

PRINTF_LIKE(4, 5)
static void report(struct checkup *checkup, enum verdict verdict, const char *subject,
		   const char *format, ...)
{
	static const char *const labels[] = { "ok", "note", "PROBLEM" };
	va_list arguments;

	printf("%-8s %-10s", labels[verdict], subject);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	checkup->nr_problems += verdict == PROBLEM;
}

static bool file_holds(const char *path, const char *text)
{
	struct buffer contents = {};
	bool holds = !file_read(path, &contents) && strstr(buffer_text(&contents), text);

	buffer_free(&contents);
	return holds;
}

static void check_kernel(struct checkup *checkup)
{
	const char *release = checkup->system.release, *dot = strchr(release, '.');
	int major = atoi(release), minor = dot ? atoi(dot + 1) : 0;

	if (major < 6 || (major == 6 && minor < 1))
		report(checkup, PROBLEM, "kernel", "Linux %s is too old; boot 6.1 or later", release);
	else if (strstr(checkup->system.version, "PREEMPT_RT"))
		report(checkup, PROBLEM, "kernel", "Linux %s is real-time; boot an ordinary kernel",
		       release);
	else if (!(major == 6 && (minor == 1 || minor == 12)) && !(major == 7 && minor == 3))
		report(checkup, NOTE, "kernel", "Linux %s; kjvm is tested on 6.1, 6.12 and 7.3",
		       release);
	else
		report(checkup, FINE, "kernel", "Linux %s", release);
}

static void find_module_file(struct checkup *checkup)
{
	char pattern[PATH_MAX];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "/lib/modules/%s/{updates/dkms,updates,extra}/kjvm.ko*",
		 checkup->system.release);
	if (glob(pattern, GLOB_BRACE, NULL, &found))
		return;
	snprintf(checkup->module_file, sizeof(checkup->module_file), "%s", found.gl_pathv[0]);
	globfree(&found);
}

static void check_module(struct checkup *checkup)
{
	const char *release = checkup->system.release;
	char headers[PATH_MAX];

	snprintf(headers, sizeof(headers), "/lib/modules/%s/build/Makefile", release);
	if (checkup->is_loaded)
		report(checkup, FINE, "module", "loaded");
	else if (*checkup->module_file)
		report(checkup, PROBLEM, "module", "not loaded; as root, run 'modprobe kjvm'");
	else if (access(headers, F_OK))
		report(checkup, PROBLEM, "module", "%s; run 'apt install linux-headers-%s', then %s",
		       "not built, and this kernel's headers are missing", release,
		       "'dkms autoinstall' or 'make install'");
	else
		report(checkup, PROBLEM, "module", "not built for this kernel; %s",
		       "install kjvm-dkms and run 'dkms autoinstall', or run 'make install'");
}

/* Says why this kernel loads only signed modules, or gives NULL. */
static const char *why_signed(void)
{
	struct buffer variable = {};
	bool is_secure;

	/* The variable's value follows four bytes of attributes. */
	is_secure = !file_read(SECURE_BOOT, &variable) && variable.size > 4 && variable.data[4];
	buffer_free(&variable);
	if (is_secure)
		return "Secure Boot is on";
	if (file_holds("/sys/module/module/parameters/sig_enforce", "Y"))
		return "the kernel enforces signatures";
	return NULL;
}

static bool lacks_signature(const char *path)
{
	size_t size = strlen(SIGNATURE_MARK);
	struct mapping file;
	bool lacks;

	/* The signature of a compressed module cannot be seen without unpacking it. */
	if (!has_suffix(path, ".ko") || file_map(path, &file))
		return false;
	lacks = file.size < size || memcmp(file.data + file.size - size, SIGNATURE_MARK, size);
	file_unmap(&file);
	return lacks;
}

static void check_signing(struct checkup *checkup)
{
	const char *why = why_signed();

	if (!why)
		report(checkup, FINE, "signing", "not needed: Secure Boot is off");
	else if (checkup->is_loaded)
		report(checkup, FINE, "signing", "%s, and the kernel took the module", why);
	else if (lacks_signature(checkup->module_file))
		report(checkup, PROBLEM, "signing", "%s, and %s is not signed; %s", why,
		       checkup->module_file,
		       "install kjvm-dkms, which signs it, or use the kernel's sign-file");
	else
		report(checkup, NOTE, "signing", "%s; if modprobe says that the key was rejected, %s",
		       why, "run 'mokutil --import /var/lib/dkms/mok.pub' and reboot");
}

static void check_device(struct checkup *checkup)
{
	const struct libkjvm_module_info *module;

	if (libkjvm_open(&checkup->kjvm) || libkjvm_module_info(checkup->kjvm, &module)) {
		report(checkup, PROBLEM, "device", "%s", libkjvm_error());
		return;
	}
	report(checkup, FINE, "device", "/dev/kjvm is open to you");
	if (!strcmp(module->release, libkjvm_version()))
		report(checkup, FINE, "release", "tool and module are both %s", module->release);
	else if (strverscmp(module->release, libkjvm_version()) > 0)
		report(checkup, NOTE, "release", "the tool is %s and the module %s; %s",
		       libkjvm_version(), module->release, "that works, but upgrade the tool");
	else
		report(checkup, PROBLEM, "release", "the tool is %s and the loaded module %s; %s",
		       libkjvm_version(), module->release, OLD_MODULE_CURE);
}

static void check_compiler(struct checkup *checkup)
{
	const char *absent = why_no_compiler(), *hampered = why_hampered_compiler();

	if (absent)
		report(checkup, NOTE, "compiler", "all methods are interpreted, because %s", absent);
	else if (hampered)
		report(checkup, NOTE, "compiler", "%s", hampered);
	else
		report(checkup, FINE, "compiler", "hot methods are compiled to native code");
}

static void check_jdk(struct checkup *checkup)
{
	struct jdk *jdk = &checkup->jdk;
	char path[PATH_MAX];

	checkup->has_jdk = !jdk_find(jdk, NULL);
	if (!checkup->has_jdk)
		report(checkup, PROBLEM, "JDK", "%s", libkjvm_error());
	else if (path_join(path, jdk->home, "bin/javac") || access(path, X_OK))
		report(checkup, NOTE, "JDK", "%s has no javac, so it runs classes and jars; %s",
		       jdk->home, "for .java files, run 'apt install default-jdk-headless'");
	else
		report(checkup, FINE, "JDK", "%s in %s", jdk->version, jdk->home);

	if (!api_jar_find(path))
		report(checkup, FINE, "API", "%s", path);
	else
		report(checkup, PROBLEM, "API", "%s", libkjvm_error());
}

static void check_library_can_load(struct checkup *checkup)
{
	int may_load = libkjvm_library_may_load(checkup->kjvm);

	if (may_load > 0)
		report(checkup, FINE, "library", "the first program will load it");
	else if (!may_load)
		report(checkup, PROBLEM, "library", "not loaded; as root, run 'kjvm library load'");
	else
		report(checkup, PROBLEM, "library", "not loaded: %s", libkjvm_error());
}

static void check_library(struct checkup *checkup)
{
	const struct libkjvm_library_info *library;
	int error = libkjvm_library_info(checkup->kjvm, &library);

	if (error == -ENOPKG)
		check_library_can_load(checkup);
	else if (error)
		report(checkup, PROBLEM, "library", "%s", libkjvm_error());
	else if (checkup->has_jdk && strcmp(library->runtime_version, checkup->jdk.runtime_version))
		report(checkup, NOTE, "library", "the kernel has %s and the JDK is %s; %s",
		       library->runtime_version, checkup->jdk.runtime_version,
		       "as root, run 'kjvm library load'");
	else
		report(checkup, FINE, "library", "%s is loaded", library->version);
}

static int doctor_main(char **words)
{
	struct checkup checkup = { .is_loaded = !access(MODULE_FOLDER, F_OK) };
	int error = parse_options(&doctor_command, words, NULL, NULL);

	if (error)
		return error;
	if (*words)
		return fail_usage(&doctor_command, "unknown argument '%s'", *words);
	uname(&checkup.system);
	find_module_file(&checkup);

	check_kernel(&checkup);
	check_module(&checkup);
	check_signing(&checkup);
	if (checkup.is_loaded) {
		check_device(&checkup);
		check_compiler(&checkup);
	}
	check_jdk(&checkup);
	if (checkup.kjvm)
		check_library(&checkup);
	libkjvm_close(checkup.kjvm);
	return checkup.nr_problems ? EXIT_FAILURE : 0;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "check the installation, and say how to mend it",
	.options = no_options,
	.run = doctor_main,
	.help =
	"Usage: kjvm doctor\n"
	"\n"
	"Checks the kernel, the module and its signature, the device, the match of tool and\n"
	"module, the JDK and the class library, and whether methods can be compiled. It\n"
	"changes nothing. The exit status is 1 if it finds a problem.\n",
};
