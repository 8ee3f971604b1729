// SPDX-License-Identifier: GPL-2.0
/* kjvm capture: the packets that a VM's filters see, each with its verdict. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "cli/base/signals.h"
#include "cli/output/new_file.h"
#include "common/file.h"
#include "pcapng.h"
#include "remark.h"

/* After a signal, the tool gives up on a reader that takes nothing for this long. */
#define PATIENCE_SECONDS 3

struct capture {
	const char *path;		/* NULL for stdout */
	bool writes, prints;		/* pcapng, or lines of text; never both */
	unsigned int flags;
	uint64_t snap_length, buffer_mib, limit;

	uint32_t id;
	struct libkjvm *kjvm;
	int descriptor;
	struct buffer out;
	uint64_t written, missed;
};

static atomic_bool is_ending;

static void give_up(int number)
{
	static const char text[] = "kjvm: the reader takes no more, so the capture is cut short\n";

	write_fully(STDERR_FILENO, text, sizeof(text) - 1);
	_exit(EXIT_FAILURE);
}

static void end_capture(int number)
{
	is_ending = true;
	alarm(PATIENCE_SECONDS);
}

/* A pipe is written in small pieces, so that a slow reader can be told from one that is stuck. */
static int flush(struct capture *capture)
{
	struct buffer *out = &capture->out;
	int error = buffer_check(out);

	for (size_t at = 0, size; !error && at < out->size; at += size) {
		size = out->size - at < 16 * PIPE_BUF ? out->size - at : 16 * PIPE_BUF;
		alarm(is_ending ? PATIENCE_SECONDS : 0);
		error = write_fully(capture->descriptor, out->data + at, size);
		if (error)
			fail(error, "cannot write the capture: %s", strerror(-error));
	}
	alarm(0);
	buffer_truncate(out, 0);
	return error;
}

/* Without this, the capture would outlive its reader for as long as no packet comes. */
static int check_reader(const struct capture *capture)
{
	struct pollfd output = { .fd = capture->descriptor };

	return poll(&output, 1, 0) > 0 ? -EPIPE : 0;
}

static void add_packet(struct capture *capture, const struct kjvm_captured_packet *packet)
{
	capture->written++;
	if (capture->writes) {
		pcapng_add_packet(&capture->out, packet);
		return;
	}
	add_summary(&capture->out, packet);
	buffer_add_byte(&capture->out, ' ');
	add_remark(&capture->out, packet);
	buffer_add_byte(&capture->out, '\n');
}

static int pass_packets_on(struct capture *capture)
{
	const struct libkjvm_captured *captured;
	int error;

	do {
		error = libkjvm_read_capture(capture->kjvm, is_ending ? LIBKJVM_CAPTURE_STOP : 0,
					     &captured);
		if (error)
			return error;
		capture->missed = captured->missed;
		for (size_t i = 0; i < captured->nr_packets; i++)
			if (capture->written < capture->limit)
				add_packet(capture, captured->packets[i]);
		error = flush(capture) ?: check_reader(capture);
	} while (!error && !captured->has_ended && capture->written < capture->limit);
	if (!error && captured->has_ended && !is_ending)
		fputs("kjvm: the script has ended\n", stderr);
	return error;
}

static int write_capture(struct capture *capture, struct new_file *file)
{
	char interface[sizeof("kjvm-4294967295")];
	int error;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGALRM, give_up);
	on_ending_signals(end_capture);
	snprintf(interface, sizeof(interface), "kjvm-%u", capture->id);
	if (capture->writes)
		pcapng_begin(&capture->out, interface, capture->snap_length);
	/* The file gets its name as soon as it is valid, so that others can read it as it grows. */
	error = flush(capture) ?: (file ? new_file_publish(file) : 0);
	if (error)
		return error;
	fprintf(stderr, "kjvm: capturing the packets of VM %u\n", capture->id);

	error = pass_packets_on(capture);
	if (!error && capture->writes) {
		pcapng_end(&capture->out, capture->written, capture->missed);
		error = flush(capture);
	}
	if (error == -EPIPE)
		fputs("kjvm: the reader has gone\n", stderr);
	fprintf(stderr, "kjvm: %" PRIu64 " packet%s captured, %" PRIu64 " missed%s\n",
		capture->written, capture->written == 1 ? "" : "s", capture->missed,
		capture->missed ? "; try --dropped, a lower -s or a higher -B" : "");
	return error == -EPIPE ? 0 : error;
}

static int write_to_file(struct capture *capture)
{
	struct new_file file;
	int error = new_file_open(&file, capture->path, true);

	capture->descriptor = file.descriptor;
	error = error ?: write_capture(capture, &file);
	new_file_close(&file);
	return error;
}

enum { DROPPED = FIRST_LONG_ONLY_OPTION, PRINT };

static const struct option options[] = {
	{ "write", required_argument, NULL, 'w' },
	{ "print", no_argument, NULL, PRINT },
	{ "dropped", no_argument, NULL, DROPPED },
	{ "count", required_argument, NULL, 'c' },
	{ "snap-length", required_argument, NULL, 's' },
	{ "buffer", required_argument, NULL, 'B' },
	{}
};

static int parse_amount(int option, const char *word, uint64_t least, uint64_t most,
			uint64_t *amount)
{
	*amount = strtoull(word, NULL, 10);
	if (*word && !word[strspn(word, "0123456789")] && *amount >= least && *amount <= most)
		return 0;
	return fail_usage(&capture_command, "-%c takes a number from %" PRIu64 " to %" PRIu64
			  ", not '%s'", option, least, most, word);
}

static int set_option(int option, const char *argument, void *context)
{
	struct capture *capture = context;

	switch (option) {
	case 'w':
		capture->writes = true;
		capture->path = strcmp(argument, "-") ? argument : NULL;
		return 0;
	case PRINT:
		capture->prints = true;
		return 0;
	case DROPPED:
		capture->flags |= LIBKJVM_CAPTURE_DROPPED;
		return 0;
	case 'c':
		return parse_amount(option, argument, 1, INT64_MAX, &capture->limit);
	case 's':
		return parse_amount(option, argument, 0, KJVM_CAPTURE_MAX_SNAP_LENGTH,
				    &capture->snap_length);
	default:
		return parse_amount(option, argument, KJVM_CAPTURE_MIN_BUFFER >> 20,
				    KJVM_CAPTURE_MAX_BUFFER >> 20, &capture->buffer_mib);
	}
}

static int choose_format(struct capture *capture)
{
	bool is_terminal = isatty(STDOUT_FILENO);

	if (capture->writes && capture->prints)
		return fail_usage(&capture_command, "give either -w or --print");
	if (capture->writes && !capture->path && is_terminal)
		return fail_usage(&capture_command, "pcapng is not for a terminal; name a file");
	capture->writes |= !capture->prints && !is_terminal;
	/* A line of text needs none of the packet's bytes. As for tcpdump, 0 means all of them. */
	if (!capture->snap_length)
		capture->snap_length = capture->writes ? KJVM_CAPTURE_MAX_SNAP_LENGTH : 1;
	return 0;
}

static int capture_main(char **words)
{
	struct capture capture = { .limit = UINT64_MAX, .descriptor = STDOUT_FILENO };
	int error = parse_options(&capture_command, words, set_option, &capture) ?:
		    choose_format(&capture) ?:
		    parse_required_vm(&capture_command, words, &capture.id) ?:
		    libkjvm_open(&capture.kjvm) ?:
		    libkjvm_capture(capture.kjvm, capture.id, capture.flags, capture.snap_length,
				    capture.buffer_mib << 20);

	if (!error)
		error = capture.path ? write_to_file(&capture) : write_capture(&capture, NULL);
	libkjvm_close(capture.kjvm);
	buffer_free(&capture.out);
	return error;
}

const struct command capture_command = {
	.name = "capture",
	.summary = "record the packets that a VM's filters see, with their verdicts",
	.options = options,
	.run = capture_main,
	.help =
	"Usage: kjvm capture ID [-w FILE | --print] [--dropped] [-c COUNT] [-s BYTES] [-B MIB]\n"
	"\n"
	"Records each packet that reaches one of a VM's filters, as it was before the\n"
	"handler ran, with its verdict and the reason for any failure or wait. It goes on\n"
	"through restarts and replacements, until Ctrl-C or the script's end. Without -w\n"
	"or --print, a terminal gets lines of text, and anything else gets pcapng.\n"
	"\n"
	"  -w, --write FILE         write pcapng, for tcpdump, Wireshark and TestPacket;\n"
	"                           - is stdout. A packet's comment has its verdict.\n"
	"  --print                  print a line for each packet\n"
	"  --dropped                leave out the packets that their handler accepted\n"
	"  -c, --count COUNT        end after so many packets\n"
	"  -s, --snap-length BYTES  keep only so much of each packet (262144)\n"
	"  -B, --buffer MIB         the kernel's room for unread packets (8). A packet that\n"
	"                           finds no room is counted as missed, and is not delayed.\n",
};
