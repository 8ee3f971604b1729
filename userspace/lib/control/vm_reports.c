// SPDX-License-Identifier: GPL-2.0
/* Reading the kernel's reports on a VM. */
#include <errno.h>
#include <stdlib.h>

#include "lib/device/handle.h"
#include "uapi/kjvm_inspect.h"

/* A piece is small enough to still be in the CPU's cache when the caller writes it out. */
#define PIECE_SIZE (256 << 10)

struct libkjvm_report {
	struct libkjvm *kjvm;
	struct libkjvm_report_piece piece;
	char shortage[64];
	char bytes[PIECE_SIZE];
};

int libkjvm_report_open(uint32_t id, uint32_t kind, uint32_t flags, uint32_t patience_ms,
			struct libkjvm_report **opened)
{
	struct libkjvm_report *report = calloc(1, sizeof(*report));
	struct kjvm_ioc_inspect inspect = {
		.request.flags = flags,
		.id = id,
		.kind = kind,
		.patience_ms = patience_ms,
	};
	int error;

	*opened = NULL;
	if (!report)
		return fail_no_memory();
	error = libkjvm_open(&report->kjvm) ?:
		request(report->kjvm, KJVM_IOC_INSPECT, &inspect.request);
	if (error)
		libkjvm_report_close(report);
	else
		*opened = report;
	return error;
}

void libkjvm_report_close(struct libkjvm_report *report)
{
	if (report)
		libkjvm_close(report->kjvm);
	free(report);
}

int libkjvm_report_read(struct libkjvm_report *report, const struct libkjvm_report_piece **piece)
{
	struct kjvm_ioc_read_report next = {
		.bytes = { (uintptr_t)report->bytes, sizeof(report->bytes) },
		.shortage = { (uintptr_t)report->shortage, sizeof(report->shortage) - 1 },
	};
	int error;

	do
		error = request(report->kjvm, KJVM_IOC_READ_REPORT, &next.request);
	while (error == -EINTR);
	if (error)
		return error;
	report->piece = (struct libkjvm_report_piece){
		report->bytes, next.bytes.size, next.done, next.total, report->shortage,
	};
	*piece = &report->piece;
	return 0;
}

int libkjvm_native_memory(struct libkjvm *kjvm, uint32_t id, uint32_t flags,
			  struct kjvm_native_memory *now, struct kjvm_native_memory *baseline,
			  size_t size)
{
	struct kjvm_ioc_native_memory memory = {
		.request.flags = flags,
		.id = id,
		.now = { (uintptr_t)now, size },
		.baseline = { (uintptr_t)baseline, size },
	};

	memset(now, 0, size);
	memset(baseline, 0, size);
	return request(kjvm, KJVM_IOC_NATIVE_MEMORY, &memory.request);
}
