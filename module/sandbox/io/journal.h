/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A resident VM's log, which keeps its latest output. New bytes overwrite the oldest, and reading
 * removes nothing. A position is an offset into all bytes that were ever written.
 */
#ifndef KJVM_SANDBOX_IO_JOURNAL_H
#define KJVM_SANDBOX_IO_JOURNAL_H

#include "sandbox/io/streams.h"

/**
 * struct kjvm_journal_piece - the arguments and results of one read
 * @position: where to begin; afterwards, where to go on
 * @dropped: out: how many bytes from there on had been overwritten
 * @end: out: the position of the next byte to be written
 * @stream: out: KJVM_STREAM_STDOUT or KJVM_STREAM_STDERR
 * @size: the most bytes wanted; afterwards, how many there were
 */
struct kjvm_journal_piece {
	u64 position, dropped, end;
	enum kjvm_stream stream;
	u32 size;
};

/*
 * Sends the VM's further output to a new log. Call it before the VM runs. May sleep. Returns 0 or
 * -ENOMEM.
 */
int kjvm_journal_open(struct kjvm_sandbox *sandbox);

/* Context: Under the output's lock. */
void kjvm_journal_add(struct kjvm_journal *journal, enum kjvm_stream stream, const u8 *bytes,
		      u32 size);

/* These take the output's lock. Each read copies bytes of only one stream into @bytes. */
u64 kjvm_journal_end(struct kjvm_sandbox *sandbox);
void kjvm_journal_read(struct kjvm_sandbox *sandbox, struct kjvm_journal_piece *piece, u8 *bytes);

#endif
