/* SPDX-License-Identifier: GPL-2.0 */
/* Showing a resident VM's log. */
#ifndef KJVM_LOGS_H
#define KJVM_LOGS_H

#include <stdbool.h>

#include "libkjvm.h"

/* A zeroed one, with a handle that follows a VM, prints all that is in the log now. */
struct log_reader {
	struct libkjvm *kjvm;
	uint32_t id;
	bool follows;		/* until the VM has ended */
	bool only_stderr;	/* is where both streams go */
	uint64_t position;
	uint64_t dropped;	/* bytes that are yet to be reported */
	size_t torn_room;	/* how much more to skip, in search of a line's start */
	const struct libkjvm_log_piece *piece;	/* the last */
};

/* Moves the reader to the start of the last @count lines. */
int log_seek_last_lines(struct log_reader *reader, unsigned long count);

int log_print(struct log_reader *reader);

/* After log_print(): tells of a bad end. Returns the VM's exit status, or 0 while it lives. */
int log_report_end(const struct log_reader *reader);

/* Prints the log of the handle's own VM on stderr, as far as it can. */
void print_log_as_error(struct libkjvm *kjvm);

#endif
