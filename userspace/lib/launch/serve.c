// SPDX-License-Identifier: GPL-2.0
/* Serving a VM's events until it ends. */
#include <errno.h>
#include <stdlib.h>

#include "common/file.h"
#include "input.h"
#include "supply.h"

#define RECORDS_SIZE (64 << 10)

struct server {
	struct libkjvm *kjvm;
	struct feeder feeder;
	int descriptor[KJVM_STREAM_LOG + 1];	/* by stream; -1 if its output is dropped */
	char *records;
};

static int write_stream(struct server *server, uint32_t stream, const void *bytes, size_t size)
{
	struct kjvm_ioc_close_output close = { .stream = stream };
	int error;

	if (stream >= COUNT_OF(server->descriptor) || server->descriptor[stream] < 0)
		return 0;
	error = write_fully(server->descriptor[stream], bytes, size);
	if (!error)
		return 0;
	if (error == -EPIPE)
		return fail(error, "nothing reads the program's output any more");
	/*
	 * As on java, an error such as a full disk is reported to the program, by closing its
	 * stream. The program does not write the collector's log and would not notice, so warn.
	 */
	if (stream == KJVM_STREAM_LOG)
		warning("cannot write the collector's log: %s", strerror(-error));
	server->descriptor[stream] = -1;
	return request(server->kjvm, KJVM_IOC_CLOSE_OUTPUT, &close.request);
}

/* Writes out @size bytes of records, with one system call for each run of one stream. */
static int write_records(struct server *server, size_t size)
{
	size_t gathered = 0;
	uint32_t stream = 0;

	for (size_t at = 0; at + sizeof(struct kjvm_record) <= size;) {
		struct kjvm_record record;

		memcpy(&record, server->records + at, sizeof(record));
		if (record.stream != stream) {
			int error = write_stream(server, stream, server->records, gathered);

			if (error)
				return error;
			stream = record.stream;
			gathered = 0;
		}
		memmove(server->records + gathered, server->records + at + sizeof(record),
			record.size);
		gathered += record.size;
		at += KJVM_RECORD_SPACE(record.size);
	}
	return write_stream(server, stream, server->records, gathered);
}

/* Reads the VM's pending output and writes it out. Returns the number of bytes read. */
static int pass_output(struct server *server)
{
	struct kjvm_ioc_read_output output = {
		.records = { (uintptr_t)server->records, RECORDS_SIZE },
	};
	int error = request(server->kjvm, KJVM_IOC_READ_OUTPUT, &output.request);

	error = error ?: write_records(server, output.records.size);
	return error ?: (int)output.records.size;
}

static int serve_events(struct server *server, uint32_t events)
{
	int result = 0;

	if (events & KJVM_EVENT_OUTPUT)
		result = pass_output(server);
	if (result >= 0 && events & KJVM_EVENT_FILE)
		result = supply_wanted_file(server->kjvm);
	if (result >= 0 && events & KJVM_EVENT_INPUT_QUERY)
		result = feeder_tell_available(&server->feeder);
	if (result >= 0 && events & KJVM_EVENT_INPUT)
		result = feeder_start(&server->feeder);
	return result < 0 ? result : 0;
}

static int explain_kill(struct libkjvm *kjvm)
{
	const struct libkjvm_vm_status *status;

	if (!libkjvm_status(kjvm, 0, &status) && *status->cause)
		return fail(-ECANCELED, "%s", status->cause);
	return fail(-ECANCELED, "the VM was killed");
}

static int finish(struct server *server, const struct kjvm_ioc_wait *wait)
{
	int result;

	do
		result = pass_output(server);
	while (result > 0);
	if (result)
		return result;
	if (wait->state == KJVM_STATE_KILLED)
		return explain_kill(server->kjvm);
	return wait->state == KJVM_STATE_EXITED ? wait->status & 0xff : 0;
}

static int serve(struct server *server)
{
	/*
	 * The first request does not block, since a VM that was never run has no end to wait for.
	 */
	for (uint32_t flags = KJVM_WAIT_NONBLOCK;; flags = 0) {
		struct kjvm_ioc_wait wait = {
			.request.flags = flags,
			.wanted = KJVM_EVENT_OUTPUT | KJVM_EVENT_FILE | KJVM_EVENT_INPUT_QUERY |
				  (server->feeder.is_started ? 0 : KJVM_EVENT_INPUT),
		};
		int error = request(server->kjvm, KJVM_IOC_WAIT, &wait.request);

		if (error == -EINTR)
			continue;
		if (error)
			return error;
		if (wait.events & KJVM_EVENT_ENDED || wait.state == KJVM_STATE_CREATED)
			return finish(server, &wait);
		error = serve_events(server, wait.events);
		if (error)
			return error;
	}
}

int libkjvm_serve(struct libkjvm *kjvm, int input, int output, int error, int log)
{
	struct server server = {
		.kjvm = kjvm,
		.feeder = { .kjvm = kjvm, .descriptor = input },
		.descriptor = { -1, output, error, log },
		.records = malloc(RECORDS_SIZE),
	};
	int result = server.records ? serve(&server) : fail_no_memory();

	if (result < 0)
		libkjvm_kill(kjvm, 0);
	feeder_stop(&server.feeder);
	free(server.records);
	return result;
}
