// SPDX-License-Identifier: GPL-2.0
/* kjvm logs: printing a resident VM's stdout and stderr, and saying how much was overwritten. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "cli/base/signals.h"
#include "common/file.h"
#include "logs.h"

/*
 * When the log has overwritten the start of a line, the rest of that "torn" line is skipped too, up
 * to this many bytes.
 */
#define LONGEST_TORN_LINE 1024

static int read_piece(struct log_reader *reader, unsigned int flags)
{
	int error;

	do
		error = libkjvm_read_log(reader->kjvm, reader->position, flags, &reader->piece);
	while (error == -EINTR);
	if (!error)
		reader->position = reader->piece->next;
	return error;
}

int log_seek_last_lines(struct log_reader *reader, unsigned long count)
{
	struct buffer text = {};
	uint64_t end = UINT64_MAX;
	size_t start;
	int error = 0;

	while (reader->position < end && !(error = read_piece(reader, 0))) {
		end = end == UINT64_MAX ? reader->piece->end : end;
		if (reader->piece->dropped)
			buffer_truncate(&text, 0);
		buffer_add(&text, reader->piece->bytes, reader->piece->size);
	}
	for (start = text.size; start && count; start--)
		if (start < text.size && text.data[start - 1] == '\n' && !--count)
			break;
	/* If the log has fewer lines than that, start at 0, so that dropped output is reported. */
	reader->position = count ? 0 : reader->position - (text.size - start);
	error = error ?: buffer_check(&text);
	buffer_free(&text);
	return error;
}

/* Returns how many of the piece's first bytes belong to a torn line. */
static size_t skip_torn_line(struct log_reader *reader)
{
	const struct libkjvm_log_piece *piece = reader->piece;
	const char *newline;
	size_t size;

	if (piece->dropped)
		reader->torn_room = LONGEST_TORN_LINE;
	size = piece->size < reader->torn_room ? piece->size : reader->torn_room;
	newline = memchr(piece->bytes, '\n', size);
	size = newline ? (size_t)(newline + 1 - piece->bytes) : size;
	reader->torn_room = newline || piece->next == piece->end ? 0 : reader->torn_room - size;
	reader->dropped += piece->dropped + size;
	return size;
}

static void report_dropped(struct log_reader *reader)
{
	if (reader->dropped)
		fprintf(stderr, "kjvm: %" PRIu64 " bytes of output were dropped; %s\n",
			reader->dropped, "-XX:LogSize keeps more");
	reader->dropped = 0;
}

static int print_piece(struct log_reader *reader)
{
	const struct libkjvm_log_piece *piece = reader->piece;
	size_t skipped = skip_torn_line(reader);
	int error;

	if (!reader->torn_room)
		report_dropped(reader);
	error = write_fully(reader->only_stderr ? STDERR_FILENO : piece->stream,
			    piece->bytes + skipped, piece->size - skipped);
	return error ? fail(error, "cannot write the output: %s", strerror(-error)) : 0;
}

int log_print(struct log_reader *reader)
{
	uint64_t end = UINT64_MAX;

	while (reader->position < end) {
		int error = read_piece(reader, reader->follows ? LIBKJVM_LOG_WAIT : 0) ?:
			    print_piece(reader);

		if (error)
			return error;
		/* Without --follow, stop at the end that the log had at first, even if it grows. */
		if (reader->piece->state >= LIBKJVM_EXITED ||
		    (!reader->follows && end == UINT64_MAX))
			end = reader->piece->end;
	}
	report_dropped(reader);
	return 0;
}

int log_report_end(const struct log_reader *reader)
{
	const struct libkjvm_log_piece *piece = reader->piece;

	if (*piece->cause)
		fprintf(stderr, "kjvm: %s\n", piece->cause);
	else if (piece->status)
		fprintf(stderr, "kjvm: VM %u has exited with status %d\n", reader->id, piece->status);
	return piece->state == LIBKJVM_KILLED ? STATUS_FOR_SIGNAL(SIGKILL) : piece->status;
}

void print_log_as_error(struct libkjvm *kjvm)
{
	struct log_reader reader = { .kjvm = kjvm, .only_stderr = true };

	if (!libkjvm_follow(kjvm, 0))
		log_print(&reader);
}

static const struct option options[] = {
	{ "follow", no_argument, NULL, 'f' },
	{ "tail", required_argument, NULL, 'n' },
	{}
};

struct logs {
	struct log_reader reader;
	const char *lines;	/* the argument of --tail, or NULL */
};

static int set_option(int option, const char *argument, void *context)
{
	struct logs *logs = context;

	if (option == 'f') {
		logs->reader.follows = true;
		return 0;
	}
	if (!*argument || argument[strspn(argument, "0123456789")])
		return fail_usage(&logs_command, "'%s' is not a number of lines", argument);
	logs->lines = argument;
	return 0;
}

static int logs_main(char **words)
{
	struct logs logs = {};
	struct log_reader *reader = &logs.reader;
	int error;

	error = parse_options(&logs_command, words, set_option, &logs) ?:
		parse_required_vm(&logs_command, words, &reader->id) ?:
		libkjvm_open(&reader->kjvm) ?: libkjvm_follow(reader->kjvm, reader->id);
	if (!error && logs.lines)
		error = log_seek_last_lines(reader, strtoul(logs.lines, NULL, 10));
	error = error ?: log_print(reader);
	if (!error)
		log_report_end(reader);
	libkjvm_close(reader->kjvm);
	return error;
}

const struct command logs_command = {
	.name = "logs",
	.summary = "print a resident VM's output",
	.options = options,
	.run = logs_main,
	.help =
	"Usage: kjvm logs [-f] [-n LINES] ID\n"
	"\n"
	"Prints what a resident VM has written, its stdout on stdout and its stderr on\n"
	"stderr. The VM keeps the last 256 KiB (-XX:LogSize), also after it has ended and\n"
	"until it is stopped. If older output was dropped, a line on stderr says how much.\n"
	"\n"
	"  -f, --follow          go on until the VM ends\n"
	"  -n, --tail LINES      begin with the last LINES lines\n",
};
