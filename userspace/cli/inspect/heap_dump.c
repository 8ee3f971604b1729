// SPDX-License-Identifier: GPL-2.0
/* Taking a heap dump from the kernel to a file: on request, or when the VM runs out of memory. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/background.h"
#include "cli/base/interval.h"
#include "cli/monitor/reading.h"
#include "cli/output/gzip.h"
#include "cli/output/new_file.h"
#include "common/file.h"
#include "heap_dump.h"
#include "inspection.h"

#define BAR_WIDTH	40
#define BAR_PERIOD_MS	100

struct dump {
	const struct inspection *inspection;
	struct libkjvm_report *report;
	const struct libkjvm_report_piece *piece;
	struct new_file file;
	int level;		/* of compression, or 0 */
	struct gzip gzip;
	int64_t start_ms, last_drawn_ms;
	uint64_t size;		/* of the file */
};

static void draw_progress(struct dump *dump)
{
	double share = dump->piece->total ? (double)dump->piece->done / dump->piece->total : 0;
	char bar[BAR_WIDTH + 1] = "";

	if (!dump->inspection->shows_progress || now_ms() - dump->last_drawn_ms < BAR_PERIOD_MS)
		return;
	dump->last_drawn_ms = now_ms();
	memset(bar, '#', share * BAR_WIDTH);
	fprintf(stderr, "\r[%-*s] %3.0f%% %6.1f MiB", BAR_WIDTH, bar, 100 * share,
		dump->size / 1048576.0);
}

/* The report ends with an empty piece. */
static int write_piece(struct dump *dump)
{
	const struct libkjvm_report_piece *piece = dump->piece;
	int error;

	if (dump->level) {
		error = piece->size ? gzip_write(&dump->gzip, piece->bytes, piece->size) :
				      gzip_finish(&dump->gzip);
		dump->size = dump->gzip.written;
	} else {
		error = write_fully(dump->file.descriptor, piece->bytes, piece->size);
		dump->size += piece->size;
	}
	return error ? fail(error, "Unable to write %s: %s", dump->file.path, strerror(-error)) : 0;
}

/* Copies the report to the file. The caller has already read its first piece. */
static int copy_pieces(struct dump *dump)
{
	int error;

	while (!(error = write_piece(dump)) && dump->piece->size) {
		draw_progress(dump);
		error = libkjvm_report_read(dump->report, &dump->piece);
		if (error == -ETIMEDOUT)
			return fail(error, "%s: %s, or raise --patience", libkjvm_error(),
				    dump->level ? "compress less" : "dump to a faster disk");
		if (error)
			break;
	}
	return error;
}

static int begin_file(struct dump *dump, const char *path, bool overwrite)
{
	const struct inspection *inspection = dump->inspection;
	int error;

	if (!inspection->wants_json) {
		fprintf(inspection->out, "Dumping heap to %s ...\n", path);
		fflush(inspection->out);
	}
	dump->start_ms = now_ms();
	error = new_file_open(&dump->file, path, overwrite);
	if (!error && dump->level && gzip_open(&dump->gzip, dump->file.descriptor, dump->level))
		return fail_no_memory();
	return error;
}

static void close_file(struct dump *dump)
{
	gzip_close(&dump->gzip);
	new_file_close(&dump->file);
}

static int finish_file(struct dump *dump)
{
	const struct inspection *inspection = dump->inspection;
	int error = copy_pieces(dump) ?: new_file_publish(&dump->file);
	struct json json;

	if (dump->last_drawn_ms)
		fputs("\r\033[K", stderr);
	if (error)
		return error;
	if (!inspection->wants_json) {
		fprintf(inspection->out,
			"Heap dump file created [%" PRIu64 " bytes in %.3f secs]\n", dump->size,
			(now_ms() - dump->start_ms) / 1e3);
		return 0;
	}
	json = begin_json(inspection);
	json_string(&json, "file", dump->file.path);
	json_number(&json, "bytes", dump->size);
	json_double(&json, "seconds", (now_ms() - dump->start_ms) / 1e3);
	json_end(&json);
	return 0;
}

int parse_compression(const char *word, int *level)
{
	if (*word < '1' || *word > '9' || word[1])
		return fail(-EINVAL, "Compression level out of range (1-9): %s", word);
	*level = *word - '0';
	return 0;
}

int dump_heap(const struct inspection *inspection, const struct dump_request *request)
{
	struct dump dump = { inspection, .level = request->level };
	int error = begin_file(&dump, request->path, request->overwrites) ?:
		    libkjvm_report_open(inspection->id, KJVM_REPORT_HEAP_DUMP,
					request->live ? KJVM_INSPECT_LIVE : 0,
					inspection->patience_ms, &dump.report) ?:
		    libkjvm_report_read(dump.report, &dump.piece) ?: finish_file(&dump);

	libkjvm_report_close(dump.report);
	close_file(&dump);
	return error;
}

/* A process launches one VM. */
static struct {
	struct inspection inspection;
	struct libkjvm_report *report;
	char *path;		/* as -XX:HeapDumpPath has it */
	pthread_mutex_t writing;
} watch = { .writing = PTHREAD_MUTEX_INITIALIZER };

static int dump_for_oom(struct dump *dump)
{
	char name[32], joined[PATH_MAX];
	const char *path = *watch.path ? watch.path : name;
	struct stat status;
	int error;

	snprintf(name, sizeof(name), "java_pid%d.hprof", getpid());
	if (!stat(watch.path, &status) && S_ISDIR(status.st_mode)) {
		if (path_join(joined, watch.path, name))
			return -ENAMETOOLONG;
		path = joined;
	}
	printf("java.lang.OutOfMemoryError: %s\n", dump->piece->shortage);
	error = begin_file(dump, path, false) ?: finish_file(dump);
	close_file(dump);
	return error;
}

/*
 * Waits for an OutOfMemoryError, and writes the dump. The VM throws that error only after the
 * report is closed.
 */
static void *await_oom(void *unused)
{
	struct dump dump = { &watch.inspection, watch.report };
	int error = libkjvm_report_read(dump.report, &dump.piece);

	pthread_mutex_lock(&watch.writing);
	if (error != -ESRCH && (error || dump_for_oom(&dump)))
		printf("%s\n", libkjvm_error());
	fflush(stdout);
	libkjvm_report_close(dump.report);
	pthread_mutex_unlock(&watch.writing);
	return NULL;
}

/*
 * Runs at exit. Another Java thread may end the VM while the last pieces of the dump are still
 * being written, so wait for the writer to finish.
 */
static void await_writer(void)
{
	pthread_mutex_lock(&watch.writing);
}

static int start_watching(uint32_t id, const char *path)
{
	int error = libkjvm_report_open(id, KJVM_REPORT_HEAP_DUMP, KJVM_INSPECT_AT_SHORTAGE,
					KJVM_PATIENCE_MAX_MS, &watch.report);

	watch.inspection = (struct inspection){ .id = id, .out = stdout };
	watch.path = strdup(path);
	if (!error)
		error = watch.path ? start_background_thread(await_oom, NULL, NULL) :
				     fail_no_memory();
	if (error)
		libkjvm_report_close(watch.report);
	else
		atexit(await_writer);
	return error;
}

static bool wants_dump(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_vm_info **vm)
{
	return !libkjvm_describe(kjvm, id, vm) && flag_of(*vm, "HeapDumpOnOutOfMemoryError", false);
}

void warn_of_unwatched_oom(struct libkjvm *kjvm, uint32_t id)
{
	const struct libkjvm_vm_info *vm;

	if (wants_dump(kjvm, id, &vm))
		warning("an OutOfMemoryError dumps the heap only while 'kjvm attach' runs");
}

void watch_for_oom(struct libkjvm *kjvm, uint32_t id)
{
	const struct libkjvm_vm_info *vm;
	int error;

	if (!wants_dump(kjvm, id, &vm))
		return;
	/* The path comes from the VM's options, so its owner could make root write to any file. */
	if (vm->uid != geteuid())
		error = fail(-EPERM, "VM %u belongs to another user", id);
	else
		error = start_watching(id, option_of(vm, "-XX:HeapDumpPath=") ?: "");
	if (error && error != -EALREADY && error != -ESRCH)
		warning("will not dump the heap at an OutOfMemoryError: %s", libkjvm_error());
}
