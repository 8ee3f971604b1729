/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What Inflater and Deflater share. The kernel's zlib has no preset dictionaries and cannot change
 * its level. So it is used only for raw deflate data, and the code here handles the header and the
 * checksum of RFC 1950 itself.
 */
#ifndef KJVM_NATIVES_ZIP_ZIP_H
#define KJVM_NATIVES_ZIP_ZIP_H

#include <linux/zutil.h>

#include "natives/direct/span.h"
#include "natives/io/files.h"

#define KJVM_ZIP_HEADER_MODULUS	31
#define KJVM_ZIP_WINDOW		(1U << MAX_WBITS)

/* The start of either class's state, which is one allocation with zlib's workspace at its end. */
struct kjvm_zip_stream {
	z_stream z;
	bool wrapped;		/* in a header and a checksum */
	u32 adler;		/* what getAdler() gives */
};

/* One call of inflate() or deflate(). The spans shrink as it goes. */
struct kjvm_zip_call {
	struct kjvm_span input, output;
	u32 input_size, output_size;
};

/*
 * Takes the input and the output from @args, each as (byte[], int, int) or as
 * (long address, int), both of which fill three slots.
 */
int kjvm_zip_call_init(struct kjvm_thread *thread, struct kjvm_zip_call *call,
		       const union kjvm_slot *args, bool direct_input, bool direct_output);

#define KJVM_ZIP_FORM(verb, form, direct_input, direct_output)			\
	static int verb##_##form(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{									\
		return verb##_any(thread, args, direct_input, direct_output);	\
	}

/* Defines the four natives over @verb_any(): input and output are each an array or a buffer. */
#define KJVM_ZIP_FORMS(verb)				\
	KJVM_ZIP_FORM(verb, bytes_bytes, false, false)	\
	KJVM_ZIP_FORM(verb, bytes_buffer, false, true)	\
	KJVM_ZIP_FORM(verb, buffer_bytes, true, false)	\
	KJVM_ZIP_FORM(verb, buffer_buffer, true, true)

/* Packs the counts of bytes read and written and two flags into a long, as the library expects. */
static inline int kjvm_zip_return(struct kjvm_thread *thread, const struct kjvm_zip_call *call,
				  bool finished, bool other)
{
	return kjvm_return_long(thread, (call->input_size - call->input.size) |
					(u64)(call->output_size - call->output.size) << 31 |
					(u64)finished << 62 | (u64)other << 63);
}

/* As kjvm_fd_borrow_state(), but it throws where that gives NULL. */
void *kjvm_zip_borrow(struct kjvm_thread *thread, s64 handle, enum kjvm_node_kind kind);

/* Gives back the state that a native has borrowed, and returns @status. */
static inline int kjvm_zip_done(struct kjvm_thread *thread, s64 handle, int status)
{
	kjvm_fd_return_state(thread->vm, handle);
	return status;
}

/* The native end(long) of both. */
int kjvm_zip_end(struct kjvm_thread *thread, union kjvm_slot *args);

/* Adds @span to the checksum in @adler. A GC point. */
int kjvm_adler32(struct kjvm_thread *thread, u32 *adler, struct kjvm_span span);

/* Keeps only the end of a dictionary, since deflate cannot refer back further than its window. */
static inline void kjvm_zip_trim_dictionary(struct kjvm_span *dictionary)
{
	if (dictionary->size > KJVM_ZIP_WINDOW)
		kjvm_span_advance(dictionary, dictionary->size - KJVM_ZIP_WINDOW);
}

#endif
