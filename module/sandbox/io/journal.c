// SPDX-License-Identifier: GPL-2.0
/*
 * A resident VM's log. It is a ring of bytes, with a bitmap that says which stream each byte came
 * from. There are no record headers, so old output can be overwritten at any byte.
 */

#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "sandbox/io/journal.h"
#include "sandbox/sandbox.h"

/* Guarded by the output's lock. One allocation: @bytes follow @is_error. */
struct kjvm_journal {
	u64 end;
	u32 size;
	u8 *bytes;
	unsigned long is_error[];
};

int kjvm_journal_open(struct kjvm_sandbox *sandbox)
{
	u32 size = sandbox->options.log_size, longs = BITS_TO_LONGS(size);
	struct kjvm_journal *journal;

	journal = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL,
			     struct_size(journal, is_error, longs) + size);
	if (!journal)
		return -ENOMEM;
	journal->size = size;
	journal->bytes = (u8 *)&journal->is_error[longs];
	kjvm_output_divert(sandbox, journal);
	return 0;
}

void kjvm_journal_add(struct kjvm_journal *journal, enum kjvm_stream stream, const u8 *bytes,
		      u32 size)
{
	while (size) {
		u32 at = journal->end % journal->size, count = min(size, journal->size - at);

		memcpy(journal->bytes + at, bytes, count);
		if (stream == KJVM_STREAM_STDERR)
			bitmap_set(journal->is_error, at, count);
		else
			bitmap_clear(journal->is_error, at, count);
		journal->end += count;
		bytes += count;
		size -= count;
	}
}

u64 kjvm_journal_end(struct kjvm_sandbox *sandbox)
{
	u64 end;

	spin_lock_bh(&sandbox->output.lock);
	end = sandbox->output.journal->end;
	spin_unlock_bh(&sandbox->output.lock);
	return end;
}

static void read_locked(const struct kjvm_journal *journal, struct kjvm_journal_piece *piece,
			u8 *bytes)
{
	u64 oldest = journal->end - min_t(u64, journal->end, journal->size);
	u64 position = clamp(piece->position, oldest, journal->end);
	u32 from = position % journal->size;
	u32 to = from + min_t(u64, journal->end - position, min(piece->size, journal->size - from));

	if (test_bit(from, journal->is_error)) {
		piece->stream = KJVM_STREAM_STDERR;
		to = find_next_zero_bit(journal->is_error, to, from);
	} else {
		piece->stream = KJVM_STREAM_STDOUT;
		to = find_next_bit(journal->is_error, to, from);
	}
	piece->size = to - from;
	memcpy(bytes, journal->bytes + from, piece->size);
	piece->dropped = position - min(position, piece->position);
	piece->position = position + piece->size;
	piece->end = journal->end;
}

void kjvm_journal_read(struct kjvm_sandbox *sandbox, struct kjvm_journal_piece *piece, u8 *bytes)
{
	spin_lock_bh(&sandbox->output.lock);
	read_locked(sandbox->output.journal, piece, bytes);
	spin_unlock_bh(&sandbox->output.lock);
}
