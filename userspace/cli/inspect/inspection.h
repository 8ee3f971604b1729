/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What jmap, jstack, jcmd and the attach socket can tell of a VM. Each show_*() prints HotSpot's
 * layout, or one JSON object, and returns 0 or fails.
 */
#ifndef KJVM_INSPECTION_H
#define KJVM_INSPECTION_H

#include <inttypes.h>

#include "cli/base/command.h"
#include "cli/output/json.h"
#include "cli/output/text.h"
#include "uapi/kjvm_inspect.h"

/* Where HotSpot has an address, there is an offset in the heap. */
#define ADDRESS "0x%016" PRIx32

#define NO_EXTENDED_DUMP "there is nothing more to show of a thread"

static inline void warn_of_extended_dump(void)
{
	warning("ignoring -e: " NO_EXTENDED_DUMP);
}

struct inspection {
	uint32_t id;
	FILE *out;
	bool wants_json;
	bool shows_progress;	/* of a dump, on stderr */
	uint32_t patience_ms;	/* or 0 */
};

/* Takes --json and --patience out of @words, wherever they are, for a command that prints. */
int take_inspection_options(const struct command *command, char **words,
			    struct inspection *inspection);

/* Begins the JSON object that is a command's whole output, and writes the VM's ID into it. */
struct json begin_json(const struct inspection *inspection);

/* A record of a report. The strings that it lacks are empty. */
struct item {
	enum kjvm_item_type type;
	union {
		struct kjvm_thread_item thread;
		struct kjvm_frame_item frame;
		struct kjvm_lock_item lock;
		struct kjvm_instances_item instances;
		struct kjvm_class_space_item space;
		struct kjvm_flag_item flag;
	};
	char *text[5];
};

/* A zeroed item follows the last. Class names have been turned into Class.getName()'s. */
struct items {
	struct item *item;
	size_t count;
	struct buffer bytes;
};

/* Reads a whole report. Free @items even if it fails. */
int read_items(const struct inspection *inspection, enum kjvm_report_kind kind, uint32_t flags,
	       struct items *items);
void items_free(struct items *items);

/* Reads a report, and has @show print it. */
int show_items(const struct inspection *inspection, enum kjvm_report_kind kind, uint32_t flags,
	       void (*show)(const struct inspection *inspection, struct items *items));

/* The value of a flag in the report on flags, as -XX:+PrintFlagsFinal has it; or NULL. */
const char *flag_value(const struct items *flags, const char *name);

/* Prints "java.base@17.0.9", or the name alone of a module without a version. */
void print_module(FILE *out, const char *name, const char *version);

static inline const char *unless_empty(const char *text)
{
	return *text ? text : NULL;
}

/* thread_dump.c and thread_json.c */
int show_threads(const struct inspection *inspection, bool synchronizers);
void write_threads_json(const struct inspection *inspection, struct items *items,
			bool synchronizers);
const char *thread_state(const struct item *thread);
const struct item *find_thread(const struct items *items, uint32_t index);
uint32_t count_deadlocks(const struct items *items);

/*
 * Returns the first thread of deadlock @number, counted from 1. To go round the cycle, follow the
 * owner of the lock that each thread waits for.
 */
const struct item *find_deadlock(const struct items *items, uint32_t number);

/* histogram.c */
int show_histogram(const struct inspection *inspection, bool live);
int save_histogram(const struct inspection *inspection, bool live, const char *path);
void warn_of_counting_threads(const char *count);
int show_finalizers(const struct inspection *inspection);
int show_loaders(const struct inspection *inspection);

/* heap_info.c */
int show_heap_summary(const struct inspection *inspection);
int show_heap_usage(const struct inspection *inspection);
int collect_garbage(const struct inspection *inspection);

/* heap_dump.c */
struct dump_request {
	const char *path;
	bool live, overwrites;
	int level;		/* of gzip, or 0 for a plain file */
};

int parse_compression(const char *word, int *level);
int dump_heap(const struct inspection *inspection, const struct dump_request *request);

/* native_memory.c. @scale is "KB" or the like. */
enum memory_view { MEMORY_SUMMARY, MEMORY_BASELINE, MEMORY_DIFF };

int show_native_memory(const struct inspection *inspection, enum memory_view view,
		       const char *scale);

/* settings.c */
int show_flags(const struct inspection *inspection, bool all);
int show_flag(const struct inspection *inspection, const char *name);
int show_properties(const struct inspection *inspection);
int show_uptime(const struct inspection *inspection, bool with_date);
int show_version(const struct inspection *inspection);
int show_command_line(const struct inspection *inspection);

/* diagnostic.c: runs one of jcmd's commands, given as words or as a line. Bad usage is -EINVAL. */
int run_diagnostic(const struct inspection *inspection, char *const *words);
int run_diagnostic_line(const struct inspection *inspection, const char *line);

#endif
