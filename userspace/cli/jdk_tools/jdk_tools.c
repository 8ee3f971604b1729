// SPDX-License-Identifier: GPL-2.0
/*
 * The thread that keeps the hsperfdata file up to date. It sleeps before it creates the file, so a
 * short program ends without paying for that.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#include "attach_socket.h"
#include "cli/base/background.h"
#include "cli/base/interval.h"
#include "cli/monitor/reading.h"
#include "jdk_tools.h"
#include "perf_data.h"
#include "perf_file.h"

#define DEFAULT_INTERVAL_MS 50

static uint32_t vm_id;
static pthread_t publisher;
static bool has_publisher, is_attachable;
static sem_t stopped;

/* Sleeps. Returns false if jdk_tools_finish() has asked the thread to end. */
static bool sleep_unless_stopped(long milliseconds)
{
	int64_t end = now_ms() + milliseconds;

	return sem_clockwait(&stopped, CLOCK_MONOTONIC,
			     &(struct timespec){ end / 1000, end % 1000 * 1000000 });
}

/* Returns 0 if there is to be no file. The module has checked the value. */
static long interval_of(const struct libkjvm_vm_info *vm)
{
	const char *value = option_of(vm, "-XX:PerfDataSamplingInterval=");
	char *unit;
	long interval;

	if (!flag_of(vm, "UsePerfData", true) || flag_of(vm, "PerfDisableSharedMem", false))
		return 0;
	if (!value)
		return DEFAULT_INTERVAL_MS;
	interval = strtol(value, &unit, 10);
	return (*unit ? interval * 1024 : interval) ?: DEFAULT_INTERVAL_MS;
}

static void publish(struct libkjvm *kjvm)
{
	const struct libkjvm_vm_info *vm;
	uint64_t stats[KJVM_NR_STATS];
	struct perf_data data = {};
	void *shared = NULL;
	long interval;

	if (libkjvm_describe(kjvm, vm_id, &vm))
		return;
	interval = interval_of(vm);
	if (interval && !perf_data_build(&data, kjvm, vm_id, is_attachable))
		shared = perf_file_create(&data.image);
	while (shared && sleep_unless_stopped(interval) &&
	       libkjvm_stats(kjvm, vm_id, stats, KJVM_NR_STATS) >= 0)
		perf_data_update(&data, shared, stats);
	perf_data_free(&data);
}

/* As on HotSpot, there is no warning if the file cannot be created. */
static void *run_publisher(void *unused)
{
	struct libkjvm *kjvm;

	if (sleep_unless_stopped(DEFAULT_INTERVAL_MS) && !libkjvm_open(&kjvm)) {
		publish(kjvm);
		libkjvm_close(kjvm);
	}
	return NULL;
}

void jdk_tools_start(uint32_t id)
{
	vm_id = id;
	is_attachable = attach_socket_start(id);
	sem_init(&stopped, 0, 0);
	has_publisher = !start_background_thread(run_publisher, NULL, &publisher);
}

void jdk_tools_stop(void)
{
	perf_file_remove();
	attach_socket_remove();
}

void jdk_tools_finish(void)
{
	jdk_tools_stop();
	if (!has_publisher)
		return;
	sem_post(&stopped);
	pthread_join(publisher, NULL);
	has_publisher = false;
}
