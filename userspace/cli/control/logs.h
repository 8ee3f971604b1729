/* SPDX-License-Identifier: GPL-2.0 */
/* Showing a resident VM's log. */
#ifndef KJVM_LOGS_H
#define KJVM_LOGS_H

#include <stdbool.h>

#include "libkjvm.h"

/*
 * Set @kjvm to a handle that follows a VM. If the rest is zero, all that is in the log is printed.
 */
struct log_reader {
	struct libkjvm *kjvm;
	uint32_t id;
	bool follows;		/* until the VM has ended */
	bool only_stderr;	/* print the VM's stdout on stderr too */
	uint64_t position;
	uint64_t dropped;	/* bytes that are yet to be reported */
	size_t torn_room;	/* how much more to skip, in search of a line's start */
	const struct libkjvm_log_piece *piece;	/* the last */
};

/* Moves the reader to the start of the last @count lines. */
int log_seek_last_lines(struct log_reader *reader, unsigned long count);

int log_print(struct log_reader *reader);

/*
 * Call this after log_print(). If the VM has failed, it says so on stderr. Returns the VM's exit
 * status, or 0 if it is still running.
 */
int log_report_end(const struct log_reader *reader);

/* Prints the log of the handle's own VM on stderr, as far as it can. */
void print_log_as_error(struct libkjvm *kjvm);

#endif
