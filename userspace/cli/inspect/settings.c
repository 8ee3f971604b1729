// SPDX-License-Identifier: GPL-2.0
/* How a VM was started and is set up: jcmd's VM.flags, VM.system_properties and their like. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "inspection.h"

/* Sorts by name. Items with the same name keep the order that they have in the report. */
static int by_name(const void *first, const void *second)
{
	const struct item *a = first, *b = second;

	return strcmp(a->text[0], b->text[0]) ?: a->text[0] < b->text[0] ? -1 : 1;
}

static void print_as_option(FILE *out, const struct item *flag)
{
	if (!strcmp(flag->text[1], "bool")) {
		fprintf(out, "-XX:%c%s", *flag->text[2] == 't' ? '+' : '-', flag->text[0]);
	} else {
		fprintf(out, "-XX:%s=", flag->text[0]);
		print_text(out, flag->text[2]);
	}
}

static void print_as_row(FILE *out, const struct item *flag)
{
	static const char *const origins[] = { "default", "ergonomic", "command line" };
	char *value = printable(flag->text[2]);
	uint32_t origin = flag->flag.origin;

	fprintf(out, "%9s %-40s = %-30s %20s {%s}\n", flag->text[1], flag->text[0], value ?: "",
		"{product}", origin < COUNT_OF(origins) ? origins[origin] : "");
	free(value);
}

static void write_flags(const struct inspection *inspection, const struct items *flags, bool all)
{
	struct json json = begin_json(inspection);

	json_object(&json, "flags");
	for (const struct item *flag = flags->item; flag->type; flag++) {
		if (!all && flag->flag.origin == KJVM_ORIGIN_DEFAULT)
			continue;
		if (!strcmp(flag->text[1], "bool"))
			json_bool(&json, flag->text[0], *flag->text[2] == 't');
		else if (!strcmp(flag->text[1], "ccstr"))
			json_string(&json, flag->text[0], flag->text[2]);
		else
			json_number(&json, flag->text[0], strtoull(flag->text[2], NULL, 10));
	}
	json_end(&json);
	json_end(&json);
}

static void print_flags(FILE *out, const struct items *flags, bool all)
{
	if (all)
		fputs("[Global flags]\n", out);
	for (const struct item *flag = flags->item; flag->type; flag++) {
		if (all) {
			print_as_row(out, flag);
		} else if (flag->flag.origin != KJVM_ORIGIN_DEFAULT) {
			print_as_option(out, flag);
			putc(' ', out);
		}
	}
	if (!all)
		putc('\n', out);
}

int show_flags(const struct inspection *inspection, bool all)
{
	struct items flags;
	int error = read_items(inspection, KJVM_REPORT_FLAGS, 0, &flags);

	if (!error) {
		qsort(flags.item, flags.count, sizeof(*flags.item), by_name);
		if (inspection->wants_json)
			write_flags(inspection, &flags, all);
		else
			print_flags(inspection->out, &flags, all);
	}
	items_free(&flags);
	return error;
}

int show_flag(const struct inspection *inspection, const char *name)
{
	struct items flags;
	int error = read_items(inspection, KJVM_REPORT_FLAGS, 0, &flags);

	if (!error && !flag_value(&flags, name))
		error = fail(-ENOENT, "no such flag '%s'", name);
	for (size_t i = 0; !error && i < flags.count; i++) {
		if (strcmp(flags.item[i].text[0], name))
			continue;
		print_as_option(inspection->out, &flags.item[i]);
		putc('\n', inspection->out);
	}
	items_free(&flags);
	return error;
}

/* As Properties.store() writes it, so that Properties.load() gives it back. */
static void print_stored(FILE *out, const char *text, bool is_key)
{
	static const char plain[] = "\t\n\r\f\\=:#!", escaped[] = "tnrf\\=:#!";

	for (const char *start = text, *end = text + strlen(text); text < end;) {
		bool is_first = text == start;
		uint32_t c = text_next(&text, end);
		const char *special = c && c < 0x80 ? strchr(plain, c) : NULL;

		if (special)
			fprintf(out, "\\%c", escaped[special - plain]);
		else if (c == ' ' && (is_key || is_first))
			fputs("\\ ", out);
		else if (c >= ' ' && c <= '~')
			putc(c, out);
		else if (c > 0xffff)
			fprintf(out, "\\u%04X\\u%04X", 0xd7c0 + (c >> 10), 0xdc00 + (c & 0x3ff));
		else
			fprintf(out, "\\u%04X", c);
	}
}

static void print_now(FILE *out, const char *format, time_t now)
{
	char date[64];
	struct tm tm;

	strftime(date, sizeof(date), format, localtime_r(&now, &tm));
	fputs(date, out);
}

static void print_properties(const struct inspection *inspection, struct items *items)
{
	FILE *out = inspection->out;
	struct json json = {};

	qsort(items->item, items->count, sizeof(*items->item), by_name);
	if (inspection->wants_json) {
		json = begin_json(inspection);
		json_object(&json, "properties");
	} else {
		print_now(out, "#%a %b %d %T %Z %Y\n", time(NULL));
	}
	for (const struct item *item = items->item; item->type; item++) {
		if (item > items->item && !strcmp(item[-1].text[0], item->text[0]))
			continue;
		if (inspection->wants_json) {
			json_string(&json, item->text[0], item->text[1]);
			continue;
		}
		print_stored(out, item->text[0], true);
		putc('=', out);
		print_stored(out, item->text[1], false);
		putc('\n', out);
	}
	while (json.depth)
		json_end(&json);
}

int show_properties(const struct inspection *inspection)
{
	return show_items(inspection, KJVM_REPORT_PROPERTIES, 0, print_properties);
}

static int open_running(const struct inspection *inspection, struct libkjvm **kjvm,
			const struct libkjvm_vm_info **vm)
{
	int error = libkjvm_open(kjvm) ?: libkjvm_describe(*kjvm, inspection->id, vm);

	if (!error && (*vm)->state != LIBKJVM_RUNNING)
		return fail(-ESRCH, "VM %u is not running", inspection->id);
	return error;
}

int show_uptime(const struct inspection *inspection, bool with_date)
{
	const struct libkjvm_vm_info *vm;
	uint64_t stats[KJVM_NR_STATS];
	struct timespec now;
	struct libkjvm *kjvm;
	struct json json;
	int result = open_running(inspection, &kjvm, &vm) ?:
		     libkjvm_stats(kjvm, inspection->id, stats, COUNT_OF(stats));

	libkjvm_close(kjvm);
	if (result < 0)
		return result;
	if (inspection->wants_json) {
		json = begin_json(inspection);
		json_number(&json, "uptime_ns", stats[KJVM_STAT_UPTIME]);
		json_number(&json, "start_time_ns", stats[KJVM_STAT_START_TIME]);
		json_end(&json);
		return 0;
	}
	if (with_date) {
		clock_gettime(CLOCK_REALTIME, &now);
		print_now(inspection->out, "%FT%T", now.tv_sec);
		fprintf(inspection->out, ".%03ld", now.tv_nsec / 1000000);
		print_now(inspection->out, "%z: ", now.tv_sec);
	}
	fprintf(inspection->out, "%.3f s\n", stats[KJVM_STAT_UPTIME] / 1e9);
	return 0;
}

int show_version(const struct inspection *inspection)
{
	const struct libkjvm_library_info *library;
	const struct libkjvm_module_info *module;
	const struct libkjvm_vm_info *vm;
	struct libkjvm *kjvm;
	struct json json;
	int error = open_running(inspection, &kjvm, &vm) ?: libkjvm_module_info(kjvm, &module) ?:
		    libkjvm_library_info(kjvm, &library);

	if (!error && inspection->wants_json) {
		json = begin_json(inspection);
		json_string(&json, "kjvm", module->release);
		json_string(&json, "jdk", library->version);
		json_end(&json);
	} else if (!error) {
		fprintf(inspection->out, "kjvm 64-Bit Kernel VM version %s\nJDK %s\n",
			module->release, library->version);
	}
	libkjvm_close(kjvm);
	return error;
}

static void write_command_line(const struct inspection *inspection,
			       const struct libkjvm_vm_info *vm)
{
	struct json json = begin_json(inspection);

	json_strings(&json, "options", vm->options);
	json_string(&json, "main_class", vm->main_class);
	json_string(&json, "jar", vm->jar);
	json_strings(&json, "arguments", vm->arguments);
	json_string(&json, "class_path", vm->class_path);
	json_end(&json);
}

static void print_command_line(FILE *out, const struct libkjvm_vm_info *vm)
{
	fputs(*vm->options ? "VM Arguments:\njvm_args: " : "VM Arguments:", out);
	for (const char *const *option = vm->options; *option; option++) {
		print_text(out, *option);
		putc(' ', out);
	}
	fputs("\njava_command: ", out);
	print_text(out, vm->jar ?: vm->main_class);
	for (const char *const *argument = vm->arguments; *argument; argument++) {
		putc(' ', out);
		print_text(out, *argument);
	}
	fputs("\njava_class_path (initial): ", out);
	print_text(out, unless_empty(vm->class_path) ?: "<not set>");
	fputs("\nLauncher Type: SUN_STANDARD\n", out);
}

int show_command_line(const struct inspection *inspection)
{
	const struct libkjvm_vm_info *vm;
	struct libkjvm *kjvm;
	int error = open_running(inspection, &kjvm, &vm);

	if (!error && inspection->wants_json)
		write_command_line(inspection, vm);
	else if (!error)
		print_command_line(inspection->out, vm);
	libkjvm_close(kjvm);
	return error;
}
