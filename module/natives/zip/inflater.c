// SPDX-License-Identifier: GPL-2.0
/* java.util.zip.Inflater. */
#include "natives/zip/zip.h"

/* This much input and KJVM_SPAN_PIECE of output take a fraction of a millisecond. */
#define INPUT_PIECE SZ_16K

enum stage {
	HEADER,
	DICTIONARY_ID,
	DICTIONARY,
	BODY,
	CHECKSUM,
	FINISHED,
	BROKEN,
};

/**
 * struct inflater - the state of one Inflater
 * @stream: what it has in common with a Deflater
 * @stage: what comes next in the input
 * @started: zlib has seen some of the body
 * @field: the bytes so far of a header, a dictionary's ID or a checksum
 * @field_size: how many those are
 * @fault: why it is %BROKEN
 * @workspace: zlib's
 */
struct inflater {
	struct kjvm_zip_stream stream;
	enum stage stage;
	bool started;
	u32 field, field_size;
	const char *fault;
	u8 workspace[] __aligned(16);
};

static void enter(struct inflater *inflater, enum stage stage)
{
	inflater->stage = stage;
	inflater->field = 0;
	inflater->field_size = 0;
}

static void fail(struct inflater *inflater, const char *fault)
{
	inflater->stage = BROKEN;
	inflater->fault = fault;
}

static void restart(struct inflater *inflater)
{
	zlib_inflateReset(&inflater->stream.z);
	inflater->stream.adler = inflater->stream.wrapped;
	inflater->started = false;
	enter(inflater, inflater->stream.wrapped ? HEADER : BODY);
}

static void check_header(struct inflater *inflater, u16 header)
{
	if (header % KJVM_ZIP_HEADER_MODULUS)
		fail(inflater, "incorrect header check");
	else if ((header >> 8 & 0xf) != Z_DEFLATED)
		fail(inflater, "unknown compression method");
	else if ((header >> 12) + 8 > MAX_WBITS)
		fail(inflater, "invalid window size");
	else
		enter(inflater, header & PRESET_DICT ? DICTIONARY_ID : BODY);
}

static void add_to_field(struct inflater *inflater, u8 byte)
{
	inflater->field = inflater->field << 8 | byte;
	if (++inflater->field_size < (inflater->stage == HEADER ? 2 : 4))
		return;

	if (inflater->stage == HEADER) {
		check_header(inflater, inflater->field);
	} else if (inflater->stage == DICTIONARY_ID) {
		inflater->stream.adler = inflater->field;
		enter(inflater, DICTIONARY);
	} else if (inflater->field == inflater->stream.adler) {
		enter(inflater, FINISHED);
	} else {
		fail(inflater, "incorrect data check");
	}
}

/* Returns how many bytes it took and gave. */
static u32 inflate_piece(struct inflater *inflater, struct kjvm_zip_call *call, const u8 *input,
			 u8 *output)
{
	z_stream *z = &inflater->stream.z;
	u32 taken, given;
	int result;

	/* Once zlib_inflate() has been called, even with no input, zlib refuses a dictionary. */
	if (!inflater->started && !call->input.size)
		return 0;
	inflater->started = true;
	z->next_in = input;
	z->avail_in = min_t(u32, call->input.size, INPUT_PIECE);
	z->next_out = output;
	z->avail_out = kjvm_span_piece(&call->output);
	result = zlib_inflate(z, Z_SYNC_FLUSH);

	taken = z->next_in - input;
	given = z->next_out - output;
	kjvm_span_advance(&call->input, taken);
	kjvm_span_advance(&call->output, given);
	if (inflater->stream.wrapped)
		inflater->stream.adler = zlib_adler32(inflater->stream.adler, output, given);
	if (result == Z_STREAM_END)
		enter(inflater, inflater->stream.wrapped ? CHECKSUM : FINISHED);
	else if (result != Z_OK && result != Z_BUF_ERROR)
		fail(inflater, z->msg ?: "invalid deflate data");
	return taken + given;
}

static int run(struct kjvm_thread *thread, struct inflater *inflater, struct kjvm_zip_call *call)
{
	int err = 0;

	while (!err && inflater->stage != DICTIONARY && inflater->stage < FINISHED) {
		const u8 *input = kjvm_span_bytes(thread, &call->input, false);
		u8 *output = kjvm_span_bytes(thread, &call->output, true);

		if (!input || !output)
			return -KJVM_THROWN;
		if (inflater->stage == BODY) {
			u32 moved = inflate_piece(inflater, call, input, output);

			if (!moved && inflater->stage == BODY)
				break;
			err = kjvm_work(thread, moved);
		} else if (call->input.size) {
			add_to_field(inflater, *input);
			kjvm_span_advance(&call->input, 1);
		} else {
			break;
		}
	}
	return err;
}

static int report(struct kjvm_thread *thread, jref self, const struct inflater *inflater,
		  const struct kjvm_zip_call *call)
{
	if (inflater->stage != BROKEN)
		return kjvm_zip_return(thread, call, inflater->stage == FINISHED,
				       inflater->stage == DICTIONARY);
	kjvm_set(thread, s32, self, Inflater_inputConsumed, call->input_size - call->input.size);
	kjvm_set(thread, s32, self, Inflater_outputConsumed, call->output_size - call->output.size);
	return kjvm_throw(thread, KJVM_DataFormatException, "%s", inflater->fault);
}

/* (long handle, the input, the output) */
static int inflate_any(struct kjvm_thread *thread, union kjvm_slot *args, bool direct_input,
		       bool direct_output)
{
	struct inflater *inflater = kjvm_zip_borrow(thread, args[1].j, KJVM_NODE_INFLATER);
	struct kjvm_zip_call call;
	int err;

	if (!inflater)
		return -KJVM_THROWN;
	err = kjvm_zip_call_init(thread, &call, args + 3, direct_input, direct_output) ?:
	      run(thread, inflater, &call) ?: report(thread, args[0].ref, inflater, &call);
	return kjvm_zip_done(thread, args[1].j, err);
}

KJVM_ZIP_FORMS(inflate)

static int check_dictionary(struct kjvm_thread *thread, const struct inflater *inflater,
			    struct kjvm_span dictionary)
{
	u32 adler = 1;
	int err;

	if (!inflater->stream.wrapped && inflater->started)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "the kernel's zlib takes a dictionary only at a stream's start");
	if (!inflater->stream.wrapped)
		return 0;
	if (inflater->stage != DICTIONARY)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	err = kjvm_adler32(thread, &adler, dictionary);
	if (!err && adler != inflater->stream.adler)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	return err;
}

static int load_dictionary(struct kjvm_thread *thread, struct inflater *inflater,
			   struct kjvm_span dictionary)
{
	z_stream *z = &inflater->stream.z;

	kjvm_zip_trim_dictionary(&dictionary);
	z->next_in = kjvm_span_bytes(thread, &dictionary, false);
	z->avail_in = dictionary.size;
	if (!z->next_in)
		return -KJVM_THROWN;
	if (zlib_inflateIncomp(z) != Z_OK)
		return kjvm_throw(thread, KJVM_InternalError, "zlib refused a dictionary");
	inflater->stream.adler = inflater->stream.wrapped;
	enter(inflater, BODY);
	return 0;
}

static int set_dictionary(struct kjvm_thread *thread, s64 handle, struct kjvm_span dictionary)
{
	struct inflater *inflater = kjvm_zip_borrow(thread, handle, KJVM_NODE_INFLATER);

	if (!inflater)
		return -KJVM_THROWN;
	return kjvm_zip_done(thread, handle, check_dictionary(thread, inflater, dictionary) ?:
					     load_dictionary(thread, inflater, dictionary));
}

static int set_dictionary_bytes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span;

	return kjvm_span_of_array(thread, &span, args + 2) ?:
	       set_dictionary(thread, args[0].j, span);
}

static int set_dictionary_buffer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_dictionary(thread, args[0].j, kjvm_span_of_memory(args[2].j, args[4].i));
}

/* (boolean nowrap) */
static int init(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct inflater *inflater;
	int handle;

	inflater = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL,
			      sizeof(*inflater) + zlib_inflate_workspacesize());
	if (!inflater)
		return -ENOMEM;
	inflater->stream.z.workspace = inflater->workspace;
	inflater->stream.wrapped = !args[0].i;
	if (zlib_inflateInit2(&inflater->stream.z, -MAX_WBITS) != Z_OK) {
		kjvm_free(inflater);
		return kjvm_throw(thread, KJVM_InternalError, "zlib refused to start inflating");
	}
	restart(inflater);
	handle = kjvm_fd_open_state(thread->vm, KJVM_NODE_INFLATER, inflater);
	return handle < 0 ? handle : kjvm_return_long(thread, handle);
}

static int reset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct inflater *inflater = kjvm_zip_borrow(thread, args[0].j, KJVM_NODE_INFLATER);

	if (!inflater)
		return -KJVM_THROWN;
	restart(inflater);
	return kjvm_zip_done(thread, args[0].j, 0);
}

static int get_adler(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct inflater *inflater = kjvm_zip_borrow(thread, args[0].j, KJVM_NODE_INFLATER);

	if (!inflater)
		return -KJVM_THROWN;
	return kjvm_zip_done(thread, args[0].j, kjvm_return_int(thread, inflater->stream.adler));
}

static const struct kjvm_native methods[] = {
	{ "end", "(J)V", kjvm_zip_end },
	{ "getAdler", "(J)I", get_adler },
	{ "inflateBufferBuffer", "(JJIJI)J", inflate_buffer_buffer },
	{ "inflateBufferBytes", "(JJI[BII)J", inflate_buffer_bytes },
	{ "inflateBytesBuffer", "(J[BIIJI)J", inflate_bytes_buffer },
	{ "inflateBytesBytes", "(J[BII[BII)J", inflate_bytes_bytes },
	{ "init", "(Z)J", init },
	{ "reset", "(J)V", reset },
	{ "setDictionary", "(J[BII)V", set_dictionary_bytes },
	{ "setDictionaryBuffer", "(JJI)V", set_dictionary_buffer },
};

KJVM_NATIVES(Inflater, "java/util/zip/Inflater", methods);
