// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and printing the scripts' own metrics. A thread reads each VM, so one VM that is slow
 * holds up none of the others. The script API has checked the names and escaped the texts.
 */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/base/background.h"
#include "script_metrics.h"
#include "uapi/kjvm_inspect.h"

/* Both leave room within the 10 s that Prometheus gives a scrape by default. */
#define SUPPLIERS_MS	2000
#define LONGEST_READ_S	7

/* The thread owns all of this until it has been joined. */
struct fetch {
	pthread_t thread;
	uint32_t id;
	struct buffer records;
};

struct series {
	const struct reading *vm;
	const struct kjvm_metric_item *item;
	const char *name, *help, *labels;
};

#define for_each_record(record, buffer)								\
	for (const struct kjvm_item *record = (const void *)(buffer)->data;			\
	     record && (const char *)record < (buffer)->data + (buffer)->size;			\
	     record = (const void *)((const char *)record + record->size))

static const struct kjvm_metric_item *metric_of(const struct kjvm_item *record)
{
	const struct kjvm_metric_item *item = (const void *)(record + 1);

	if (record->type != KJVM_ITEM_METRIC)
		return NULL;
	return item->kind <= KJVM_METRIC_HISTOGRAM ? item : NULL;
}

static int read_records(struct fetch *fetch)
{
	const struct libkjvm_report_piece *piece;
	struct libkjvm_report *report;
	int error = libkjvm_report_open(fetch->id, KJVM_REPORT_METRICS, 0, 0, &report);

	buffer_truncate(&fetch->records, 0);
	while (!error && !(error = libkjvm_report_read(report, &piece)) && piece->size)
		buffer_add(&fetch->records, piece->bytes, piece->size);
	libkjvm_report_close(report);
	return error ?: buffer_check(&fetch->records);
}

static bool has_suppliers(const struct fetch *fetch)
{
	for_each_record(record, &fetch->records)
		if (metric_of(record) && metric_of(record)->kind == KJVM_METRIC_SAMPLED)
			return true;
	return false;
}

/* Only suppliers need Java code to run. If the VM cannot run it now, their last values stand. */
static int sample_and_read(struct fetch *fetch)
{
	const struct libkjvm_reply *reply;
	struct libkjvm *kjvm;
	int error = libkjvm_open(&kjvm);

	if (!error)
		libkjvm_ask(kjvm, fetch->id, (const char *[]){ "gauges", NULL }, NULL, 0,
			    SUPPLIERS_MS, &reply);
	libkjvm_close(kjvm);
	return error ?: read_records(fetch);
}

static void *run_fetch(void *argument)
{
	struct fetch *fetch = argument;
	int error = read_records(fetch);

	if (!error && has_suppliers(fetch))
		error = sample_and_read(fetch);
	if (error)
		buffer_free(&fetch->records);
	/* A VM may end at any time. A module that lacks this report has no such metrics. */
	if (error && error != -ESRCH && error != -EINVAL)
		warning("cannot read the metrics of VM %u's script: %s", fetch->id,
			libkjvm_error());
	return NULL;
}

/* Fills in @fetches, which has a NULL for each VM that has not been read. */
static int fetch_all(const struct readings *readings, struct fetch **fetches)
{
	struct timespec deadline;
	int error = 0;

	for (size_t i = 0; i < readings->count && !error; i++) {
		struct fetch *fetch;

		if (!readings->vm[i].has_heap)
			continue;
		fetch = calloc(1, sizeof(*fetch));
		if (fetch)
			fetch->id = readings->vm[i].id;
		error = fetch ? start_background_thread(run_fetch, fetch, &fetch->thread) :
				fail_no_memory();
		if (error)
			free(fetch);
		else
			fetches[i] = fetch;
	}
	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += LONGEST_READ_S;
	for (size_t i = 0; i < readings->count; i++) {
		if (!fetches[i] ||
		    !pthread_clockjoin_np(fetches[i]->thread, NULL, CLOCK_MONOTONIC, &deadline))
			continue;
		warning("cannot read the metrics of VM %u's script: it has stood still for %d s, %s",
			readings->vm[i].id, LONGEST_READ_S, "as during a heap dump");
		/* The thread keeps its memory, and ends with the process. */
		pthread_detach(fetches[i]->thread);
		fetches[i] = NULL;
	}
	return error;
}

static void collect_series(const struct reading *vm, const struct fetch *fetch, struct buffer *all)
{
	for_each_record(record, &fetch->records) {
		struct series series = { vm, metric_of(record) };

		if (!series.item)
			continue;
		series.name = (const char *)(record + 1) + record->fixed_size;
		series.help = series.name + strlen(series.name) + 1;
		series.labels = series.help + strlen(series.help) + 1;
		buffer_add(all, &series, sizeof(series));
	}
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The first series of a name decides its help and its kind. Root's scripts come first. */
static int compare_series(const void *one, const void *other)
{
	const struct series *a = one, *b = other;

	return strcmp(a->name, b->name) ?: ORDER(a->vm->uid, b->vm->uid) ?:
	       ORDER(a->vm->id, b->vm->id) ?: strcmp(a->labels, b->labels);
}

static const char *type_of(const struct series *series)
{
	if (series->item->kind == KJVM_METRIC_HISTOGRAM)
		return "histogram";
	return series->item->kind == KJVM_METRIC_COUNTER ? "counter" : "gauge";
}

static uint64_t unit_of(const struct series *series)
{
	uint64_t unit = 1;

	for (uint32_t i = 0; i < series->item->decimals; i++)
		unit *= 10;
	return unit;
}

/* Prints the value exactly, with the decimal point moved, and no zeros at the fraction's end. */
static void print_number(const struct series *series, int64_t value)
{
	uint64_t unit = unit_of(series), size = value < 0 ? -(uint64_t)value : (uint64_t)value;
	uint64_t fraction = size % unit;
	int digits = series->item->decimals;

	printf("%s%" PRIu64, value < 0 ? "-" : "", size / unit);
	for (; fraction && fraction % 10 == 0; fraction /= 10)
		digits--;
	if (fraction)
		printf(".%0*" PRIu64, digits, fraction);
}

static void begin_line(const struct series *series, const char *ending, vm_labels_fn vm_labels)
{
	printf("%s%s{", series->name, ending);
	vm_labels(series->vm);
	fputs(series->labels, stdout);
}

static void print_value(const struct series *series, const char *ending, vm_labels_fn vm_labels)
{
	begin_line(series, ending, vm_labels);
	fputs("} ", stdout);
	print_number(series, series->item->value);
	putchar('\n');
}

static void print_sampled(const struct series *series, vm_labels_fn vm_labels)
{
	double value;

	memcpy(&value, &series->item->value, sizeof(value));
	if (isnan(value))
		return;
	begin_line(series, "", vm_labels);
	if (isinf(value))
		printf("} %cInf\n", value < 0 ? '-' : '+');
	else
		printf("} %.15g\n", value / unit_of(series));
}

static void print_histogram(const struct series *series, vm_labels_fn vm_labels)
{
	const struct kjvm_metric_bucket *buckets = (const void *)(series->item + 1);
	uint64_t count = 0;

	for (uint32_t i = 0; i < series->item->nr_buckets; i++) {
		count += buckets[i].count;
		begin_line(series, "_bucket", vm_labels);
		fputs(",le=\"", stdout);
		if (i + 1 < series->item->nr_buckets)
			print_number(series, buckets[i].bound);
		else
			fputs("+Inf", stdout);
		printf("\"} %" PRIu64 "\n", count);
	}
	print_value(series, "_sum", vm_labels);
	begin_line(series, "_count", vm_labels);
	printf("} %" PRIu64 "\n", count);
}

/* The format wants all series of a name together, under one help and one type. */
static void print_sorted(const struct series *all, size_t count, vm_labels_fn vm_labels)
{
	const struct series *first = NULL;

	for (const struct series *series = all; series < all + count; series++) {
		if (!first || strcmp(first->name, series->name)) {
			first = series;
			printf("# HELP %s %s\n", first->name, first->help);
			printf("# TYPE %s %s\n", first->name, type_of(first));
		}
		if (strcmp(type_of(series), type_of(first))) {
			if (series->vm != series[-1].vm)
				warning("leaving out the %s %s of VM %u, because it is a %s in VM %u",
					type_of(series), series->name, series->vm->id,
					type_of(first), first->vm->id);
		} else if (series->item->kind == KJVM_METRIC_HISTOGRAM) {
			print_histogram(series, vm_labels);
		} else if (series->item->kind == KJVM_METRIC_SAMPLED) {
			print_sampled(series, vm_labels);
		} else {
			print_value(series, "", vm_labels);
		}
	}
}

int print_script_metrics(const struct readings *readings, vm_labels_fn print_vm_labels)
{
	struct fetch **fetches = calloc(readings->count + 1, sizeof(*fetches));
	struct buffer all = {};
	int error;

	if (!fetches)
		return fail_no_memory();
	error = fetch_all(readings, fetches);
	for (size_t i = 0; i < readings->count; i++)
		if (fetches[i])
			collect_series(&readings->vm[i], fetches[i], &all);
	error = error ?: buffer_check(&all);
	if (!error && all.size) {
		size_t count = all.size / sizeof(struct series);

		qsort(all.data, count, sizeof(struct series), compare_series);
		print_sorted((const struct series *)all.data, count, print_vm_labels);
	}
	for (size_t i = 0; i < readings->count; i++) {
		if (fetches[i])
			buffer_free(&fetches[i]->records);
		free(fetches[i]);
	}
	free(fetches);
	buffer_free(&all);
	return error;
}
