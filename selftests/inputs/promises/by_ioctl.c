// SPDX-License-Identifier: GPL-2.0
/* Runs the class file on stdin as Survey, with the requests that the manual lists. */
#include <err.h>
#include <fcntl.h>
#include <kjvm/kjvm.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>

#define STRING(literal)	{ (uintptr_t)(literal), sizeof(literal) - 1 }
#define LIST(literal)	{ (uintptr_t)(literal), sizeof(literal) }

static int device;

static void ask(unsigned long number, struct kjvm_request *request)
{
	static char refusal[KJVM_REFUSAL_SIZE];

	request->refusal = (uintptr_t)refusal;
	request->refusal_size = sizeof(refusal);
	if (ioctl(device, number, request))
		err(1, "request %#lx: %s", number, refusal);
}

static void print_output(void)
{
	static __u64 records[1024];
	struct kjvm_ioc_read_output output = { .records = { (uintptr_t)records, sizeof(records) } };
	const struct kjvm_record *record;

	ask(KJVM_IOC_READ_OUTPUT, &output.request);
	for (__u32 at = 0; at < output.records.size; at += KJVM_RECORD_SPACE(record->size)) {
		record = (void *)records + at;
		fwrite(record + 1, 1, record->size, stdout);
	}
}

int main(void)
{
	static char bytes[1 << 16];
	__u64 counters[KJVM_NR_STATS];
	struct kjvm_file_spec file = {
		.path = STRING("/classes/Survey.class"),
		.data = { (uintptr_t)bytes, fread(bytes, 1, sizeof(bytes), stdin) },
	};
	struct kjvm_ioc_create create = { .options = LIST("-Xmx8m") };
	struct kjvm_ioc_submit_files submit = { .files = { (uintptr_t)&file, sizeof(file) } };
	struct kjvm_ioc_run run = {
		.main_class = STRING("Survey"), .properties = LIST("java.class.path=/classes"),
	};
	struct kjvm_ioc_stats stats = { .values = { (uintptr_t)counters, sizeof(counters) } };
	struct kjvm_ioc_wait wait = {};

	device = open(KJVM_DEVICE_PATH, O_RDWR);
	ask(KJVM_IOC_CREATE, &create.request);
	ask(KJVM_IOC_SUBMIT_FILES, &submit.request);
	ask(KJVM_IOC_RUN, &run.request);
	ask(KJVM_IOC_WAIT, &wait.request);
	print_output();
	ask(KJVM_IOC_STATS, &stats.request);
	printf("%llu MiB\n", (counters[KJVM_STAT_YOUNG_MAX] + counters[KJVM_STAT_OLD_MAX]) >> 20);
	return wait.state == KJVM_STATE_EXITED ? wait.status : 1;
}
