// SPDX-License-Identifier: GPL-2.0
/*
 * Version 2.0 of the format, as the JDK's sun.jvmstat.perfdata reads it: a prologue, then
 * entries that each have a header, a name and a value. A tick is a nanosecond here.
 */
#include <endian.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/monitor/reading.h"
#include "perf_data.h"

#define MAGIC		0xcafec0c0
#define CAUSE_SIZE	80

struct prologue {
	uint32_t magic;			/* big-endian, unlike the rest */
	uint8_t is_little_endian, major, minor, accessible;
	uint32_t used, overflow;
	uint64_t modified;
	uint32_t first_entry, nr_entries;
};

struct entry {
	uint32_t size, name_offset;
	uint32_t length;		/* of an array; 0 for a long */
	uint8_t type, is_supported, unit, variability;
	uint32_t value_offset;
};

enum unit { PLAIN = 1, BYTES, TICKS, EVENTS, STRING, HERTZ };
enum variability { CONSTANT = 1, MONOTONIC, VARIABLE };

/* The value is the sum of the counters; a STRING's is the text of a cause. */
struct counter {
	const char *name;
	enum unit unit;
	enum variability variability;
	unsigned int nr_stats;
	enum kjvm_stat stat[3];
};

#define NOTHING		0
#define OF(a)		1, { KJVM_STAT_##a }
#define OF3(a, b, c)	3, { KJVM_STAT_##a, KJVM_STAT_##b, KJVM_STAT_##c }

#define SPACE(name, SPACE)								\
	{ "sun.gc.generation." name ".used", BYTES, VARIABLE, OF(SPACE##_USED) },	\
	{ "sun.gc.generation." name ".capacity", BYTES, VARIABLE, OF(SPACE##_CAPACITY) }, \
	{ "sun.gc.generation." name ".maxCapacity", BYTES, CONSTANT, OF(SPACE##_MAX) }

#define COLLECTOR(number, KIND)								\
	{ "sun.gc.collector." number ".invocations", EVENTS, MONOTONIC, OF(KIND##_GC_COUNT) }, \
	{ "sun.gc.collector." number ".time", TICKS, MONOTONIC, OF(KIND##_GC_TIME) }

static const struct counter counters[] = {
	{ "sun.os.hrt.ticks", TICKS, MONOTONIC, OF(UPTIME) },

	SPACE("0.space.0", EDEN),
	SPACE("0.space.1", S0),
	SPACE("0.space.2", S1),
	SPACE("1.space.0", OLD),
	{ "sun.gc.generation.0.capacity", BYTES, VARIABLE,
	  OF3(EDEN_CAPACITY, S0_CAPACITY, S1_CAPACITY) },
	{ "sun.gc.generation.0.minCapacity", BYTES, CONSTANT, OF(YOUNG_MIN) },
	{ "sun.gc.generation.0.maxCapacity", BYTES, CONSTANT, OF(YOUNG_MAX) },
	{ "sun.gc.generation.1.capacity", BYTES, VARIABLE, OF(OLD_CAPACITY) },
	{ "sun.gc.generation.1.minCapacity", BYTES, CONSTANT, OF(OLD_MIN) },
	{ "sun.gc.generation.1.maxCapacity", BYTES, CONSTANT, OF(OLD_MAX) },
	{ "sun.gc.metaspace.used", BYTES, VARIABLE, OF(METASPACE_USED) },
	{ "sun.gc.metaspace.capacity", BYTES, VARIABLE, OF(METASPACE_CAPACITY) },
	{ "sun.gc.metaspace.maxCapacity", BYTES, VARIABLE, OF(METASPACE_MAX) },

	COLLECTOR("0", YOUNG),
	COLLECTOR("1", FULL),
	COLLECTOR("2", CONCURRENT),
	{ "sun.gc.cause", STRING, VARIABLE, OF(GC_CAUSE) },
	{ "sun.gc.lastCause", STRING, VARIABLE, OF(LAST_GC_CAUSE) },
	{ "sun.gc.policy.tenuringThreshold", PLAIN, VARIABLE, OF(TENURING_THRESHOLD) },
	{ "sun.gc.policy.maxTenuringThreshold", PLAIN, CONSTANT, OF(MAX_TENURING_THRESHOLD) },
	{ "sun.gc.policy.desiredSurvivorSize", BYTES, VARIABLE, OF(DESIRED_SURVIVOR_SIZE) },

	{ "java.cls.loadedClasses", EVENTS, MONOTONIC, OF(CLASSES_LOADED) },
	{ "java.cls.unloadedClasses", EVENTS, MONOTONIC, OF(CLASSES_UNLOADED) },
	{ "sun.cls.loadedBytes", BYTES, MONOTONIC, OF(CLASS_BYTES_LOADED) },
	{ "sun.cls.unloadedBytes", BYTES, MONOTONIC, OF(CLASS_BYTES_UNLOADED) },
	{ "sun.cls.time", TICKS, MONOTONIC, OF(CLASS_LOAD_TIME) },
	/* jstat needs these counters of class data sharing, which kjvm lacks, so they stay 0. */
	{ "java.cls.sharedLoadedClasses", EVENTS, MONOTONIC, NOTHING },
	{ "java.cls.sharedUnloadedClasses", EVENTS, MONOTONIC, NOTHING },
	{ "sun.cls.sharedLoadedBytes", BYTES, MONOTONIC, NOTHING },
	{ "sun.cls.sharedUnloadedBytes", BYTES, MONOTONIC, NOTHING },

	{ "sun.ci.totalCompiles", EVENTS, MONOTONIC, OF(COMPILES) },
	{ "sun.ci.totalBailouts", EVENTS, MONOTONIC, OF(COMPILE_FAILURES) },
	{ "sun.ci.totalInvalidates", EVENTS, MONOTONIC, OF(COMPILES_INVALIDATED) },
	{ "java.ci.totalTime", TICKS, MONOTONIC, OF(COMPILE_NS) },

	{ "java.threads.started", EVENTS, MONOTONIC, OF(THREADS_STARTED) },
	{ "java.threads.live", PLAIN, VARIABLE, OF(THREADS_LIVE) },
	{ "java.threads.livePeak", PLAIN, VARIABLE, OF(THREADS_PEAK) },
	{ "java.threads.daemon", PLAIN, VARIABLE, OF(THREADS_DAEMON) },
	{ "sun.rt.safepoints", EVENTS, MONOTONIC, OF(SAFEPOINT_COUNT) },
	{ "sun.rt.safepointTime", TICKS, MONOTONIC, OF(SAFEPOINT_TIME) },
	{ "sun.rt.safepointSyncTime", TICKS, MONOTONIC, OF(SAFEPOINT_SYNC_TIME) },
};

static void add_zeros(struct buffer *image, size_t count)
{
	void *bytes = buffer_extend(image, count);

	if (bytes)
		memset(bytes, 0, count);
}

/* Adds an entry with a zeroed value of @size bytes, and returns where that is. */
static uint32_t add_entry(struct perf_data *data, const char *name, enum unit unit,
			  enum variability variability, size_t size)
{
	uint32_t start = data->image.size;
	struct entry entry = {
		.name_offset = sizeof(entry),
		.length = unit == STRING ? size : 0,
		.type = unit == STRING ? 'B' : 'J',
		.is_supported = !after_prefix(name, "sun."),
		.unit = unit,
		.variability = variability,
		.value_offset = roundup(sizeof(entry) + strlen(name) + 1, sizeof(uint64_t)),
	};

	entry.size = entry.value_offset + roundup(size, sizeof(uint64_t));
	buffer_add(&data->image, &entry, sizeof(entry));
	buffer_add_text(&data->image, name);
	add_zeros(&data->image, entry.size - sizeof(entry) - strlen(name));
	data->nr_entries++;
	return start + entry.value_offset;
}

static void add_constant(struct perf_data *data, const char *name, enum unit unit,
			 const void *value, size_t size)
{
	uint32_t at = add_entry(data, name, unit, CONSTANT, size);

	if (!data->image.failed)
		memcpy(data->image.data + at, value, size);
}

static void add_number(struct perf_data *data, const char *name, enum unit unit, uint64_t number)
{
	add_constant(data, name, unit, &number, sizeof(number));
}

static void add_text(struct perf_data *data, const char *name, const char *text)
{
	add_constant(data, name, STRING, text, strlen(text) + 1);
}

static void add_words(struct perf_data *data, const char *name, const char *first,
		      const char *const *words)
{
	struct buffer line = {};

	buffer_add_text(&line, first);
	for (; *words; words++)
		buffer_join(&line, " ", *words);
	add_text(data, name, buffer_text(&line));
	data->image.failed |= line.failed;
	buffer_free(&line);
}

static int add_descriptions(struct perf_data *data, struct libkjvm *kjvm, uint32_t id)
{
	const struct libkjvm_activity *heap;
	const struct libkjvm_vm_info *vm;
	int error = libkjvm_describe(kjvm, id, &vm) ?: libkjvm_activity(kjvm, id, &heap);

	if (error)
		return error;
	add_words(data, "sun.rt.javaCommand", program_of(vm, true), vm->arguments);
	add_words(data, "java.rt.vmArgs", "", vm->options);
	add_text(data, "java.rt.vmFlags", "");
	add_text(data, "java.property.java.vm.name", "kjvm 64-Bit Kernel VM");
	add_text(data, "java.property.java.vm.version", libkjvm_version());
	add_text(data, "sun.gc.collector.0.name", heap->young_collector);
	add_text(data, "sun.gc.collector.1.name", heap->old_collector);
	add_number(data, "sun.os.hrt.frequency", HERTZ, 1000000000);
	add_number(data, "kjvm.id", PLAIN, id);
	return 0;
}

static void finish_image(struct perf_data *data)
{
	struct buffer *image = &data->image;
	struct prologue prologue = {
		.magic = htobe32(MAGIC),
		.is_little_endian = BYTE_ORDER == LITTLE_ENDIAN,
		.major = 2,
		.accessible = true,
		.used = image->size,
		.first_entry = sizeof(prologue),
		.nr_entries = data->nr_entries,
	};

	/* Readers stop at an entry of size 0, and want whole pages. */
	add_zeros(image, roundup(image->size + sizeof(struct entry), getpagesize()) - image->size);
	if (!image->failed)
		memcpy(image->data, &prologue, sizeof(prologue));
}

int perf_data_build(struct perf_data *data, struct libkjvm *kjvm, uint32_t id, bool attachable)
{
	uint64_t stats[KJVM_NR_STATS];
	char capabilities[65] = "";
	int error = libkjvm_stats(kjvm, id, stats, KJVM_NR_STATS);

	add_zeros(&data->image, sizeof(struct prologue));
	error = error < 0 ? error : add_descriptions(data, kjvm, id);
	if (error)
		return error;
	memset(capabilities, '0', sizeof(capabilities) - 1);
	capabilities[0] += attachable;
	add_text(data, "sun.rt.jvmCapabilities", capabilities);
	add_text(data, "java.property.java.vm.info", mode_text(stats[KJVM_STAT_MODE]));
	add_number(data, "sun.rt.createVmBeginTime", PLAIN, stats[KJVM_STAT_START_TIME] / 1000000);

	for (const struct counter *it = counters; it < counters + COUNT_OF(counters); it++) {
		uint32_t place = add_entry(data, it->name, it->unit, it->variability,
					   it->unit == STRING ? CAUSE_SIZE : sizeof(uint64_t));

		buffer_add(&data->places, &place, sizeof(place));
	}
	finish_image(data);
	error = buffer_check(&data->image) ?: buffer_check(&data->places);
	if (!error)
		perf_data_update(data, data->image.data, stats);
	return error;
}

void perf_data_update(const struct perf_data *data, char *shared, const uint64_t *stats)
{
	const uint32_t *places = (const uint32_t *)data->places.data;

	for (size_t i = 0; i < COUNT_OF(counters); i++) {
		char *value = shared + places[i];
		uint64_t sum = 0;

		for (unsigned int term = 0; term < counters[i].nr_stats; term++)
			sum += stats[counters[i].stat[term]];
		if (counters[i].unit == STRING)
			strncpy(value, cause_text(sum), CAUSE_SIZE - 1);
		else
			__atomic_store_n((uint64_t *)value, sum, __ATOMIC_RELAXED);
	}
}

void perf_data_free(struct perf_data *data)
{
	buffer_free(&data->image);
	buffer_free(&data->places);
}
