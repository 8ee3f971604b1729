// SPDX-License-Identifier: GPL-2.0
/*
 * java.util.zip.Deflater. The kernel's zlib has neither dictionaries nor changes of level, so both
 * are built from sync flushes. A sync flush ends on a byte boundary, and later data may refer to
 * earlier data but need not. To set a dictionary, we compress it, flush, and discard the output. To
 * change the level, we flush and start a new compressor.
 */
#include "natives/zip/zip.h"

/* The highest level can take several microseconds for each byte. */
#define INPUT_PIECE	SZ_2K
#define WORK_PER_BYTE	16

#define DEFAULT_LEVEL	6

/* Deflater's constants, which are not the kernel's. */
enum {
	JAVA_SYNC_FLUSH = 2,
	JAVA_FULL_FLUSH,
	JAVA_FINISH,
};

enum stage {
	HEADER,
	BODY,
	FINISHING,
	FINISHED,	/* once @queue is empty */
};

/**
 * struct deflater - the state of one Deflater
 * @stream: what it has in common with an Inflater
 * @stage: what comes next in the output
 * @level: 0 to 9
 * @strategy: Java's constants are zlib's
 * @unflushed: zlib may hold input or output
 * @queue_start: the first byte of @queue that has yet to be given out
 * @queue_end: past the last
 * @queue: output that comes before any more from zlib
 * @dictionary_size: 0 if there is none. Until the header is written, @stream.adler is the
 *	dictionary's checksum.
 * @dictionary: the end of the dictionary. It is kept until compression starts, because a
 *	change of level before that would restart zlib.
 * @workspace: zlib's
 */
struct deflater {
	struct kjvm_zip_stream stream;
	enum stage stage;
	int level, strategy;
	bool unflushed;
	u32 queue_start, queue_end;
	u8 queue[512];
	u32 dictionary_size;
	u8 dictionary[KJVM_ZIP_WINDOW];
	u8 workspace[] __aligned(16);
};

static void set_level(struct deflater *deflater, int level, int strategy)
{
	deflater->level = level == Z_DEFAULT_COMPRESSION ? DEFAULT_LEVEL : level;
	deflater->strategy = strategy;
}

/* Forgets all that zlib has seen. */
static int start_zlib(struct kjvm_thread *thread, struct deflater *deflater)
{
	if (zlib_deflateInit2(&deflater->stream.z, deflater->level, Z_DEFLATED, -MAX_WBITS,
			      DEF_MEM_LEVEL, deflater->strategy) != Z_OK)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	return 0;
}

static int restart(struct kjvm_thread *thread, struct deflater *deflater)
{
	deflater->stream.adler = 1;
	deflater->stage = HEADER;
	deflater->dictionary_size = 0;
	deflater->unflushed = false;
	deflater->queue_start = 0;
	deflater->queue_end = 0;
	return start_zlib(thread, deflater);
}

static void queue_number(struct deflater *deflater, u32 number, u32 size)
{
	while (size--)
		deflater->queue[deflater->queue_end++] = number >> 8 * size;
}

static void queue_header(struct deflater *deflater)
{
	int level = deflater->strategy == Z_HUFFMAN_ONLY ? 0 : deflater->level;
	u32 effort = (level >= 2) + (level >= DEFAULT_LEVEL) + (level > DEFAULT_LEVEL);
	u32 header = (MAX_WBITS - 8) << 12 | Z_DEFLATED << 8 | effort << 6 |
		     (deflater->dictionary_size ? PRESET_DICT : 0);

	queue_number(deflater, roundup(header + 1, KJVM_ZIP_HEADER_MODULUS), 2);
	if (deflater->dictionary_size)
		queue_number(deflater, deflater->stream.adler, 4);
	deflater->stream.adler = 1;
}

static int prime_with_dictionary(struct kjvm_thread *thread, struct deflater *deflater)
{
	const u8 *end = deflater->dictionary + deflater->dictionary_size;
	z_stream *z = &deflater->stream.z;
	int err;

	z->next_in = deflater->dictionary;
	do {
		z->avail_in = min_t(u32, end - z->next_in, INPUT_PIECE);
		z->next_out = deflater->queue;
		z->avail_out = sizeof(deflater->queue);
		if (zlib_deflate(z, z->next_in + z->avail_in < end ? Z_NO_FLUSH : Z_SYNC_FLUSH))
			return 0;
		err = kjvm_work(thread, INPUT_PIECE * WORK_PER_BYTE);
	} while (!err && (z->next_in < end || !z->avail_out));
	return err;
}

static int begin(struct kjvm_thread *thread, struct deflater *deflater)
{
	int err = deflater->dictionary_size ? prime_with_dictionary(thread, deflater) : 0;

	if (deflater->stream.wrapped)
		queue_header(deflater);
	deflater->stage = BODY;
	return err;
}

/* Returns whether the queue is now empty. */
static bool drain_queue(struct deflater *deflater, struct kjvm_span *span, u8 *output)
{
	u32 count = min(deflater->queue_end - deflater->queue_start, span->size);

	memcpy(output, deflater->queue + deflater->queue_start, count);
	kjvm_span_advance(span, count);
	deflater->queue_start += count;
	if (deflater->queue_start < deflater->queue_end)
		return false;
	deflater->queue_start = 0;
	deflater->queue_end = 0;
	return true;
}

/*
 * Compresses a piece of @input into the @room bytes at @output, and then polls. @flush applies only
 * to the last piece. Returns how many bytes it wrote, or a status.
 */
static long deflate_piece(struct kjvm_thread *thread, struct deflater *deflater,
			  struct kjvm_span *input, u8 *output, u32 room, int flush)
{
	const u8 *bytes = kjvm_span_bytes(thread, input, false);
	z_stream *z = &deflater->stream.z;
	bool ended;
	u32 taken;

	if (!bytes)
		return -KJVM_THROWN;
	z->next_in = bytes;
	z->avail_in = min_t(u32, input->size, INPUT_PIECE);
	z->next_out = output;
	z->avail_out = room;
	if (z->avail_in < input->size)
		flush = Z_NO_FLUSH;
	if (flush == Z_FINISH)
		deflater->stage = FINISHING;
	ended = zlib_deflate(z, flush) == Z_STREAM_END;

	taken = z->next_in - bytes;
	kjvm_span_advance(input, taken);
	deflater->unflushed = flush == Z_NO_FLUSH || !z->avail_out;
	if (deflater->stream.wrapped)
		deflater->stream.adler = zlib_adler32(deflater->stream.adler, bytes, taken);
	if (ended) {
		deflater->stage = FINISHED;
		if (deflater->stream.wrapped)
			queue_number(deflater, deflater->stream.adler, 4);
	}
	return kjvm_work(thread, 16 + taken * WORK_PER_BYTE) ?: (long)(room - z->avail_out);
}

/*
 * Copies queued bytes to @span. Sets *@output to where more may go, or to NULL if @span is full.
 * Returns 0 or a status.
 */
static int next_output(struct kjvm_thread *thread, struct deflater *deflater,
		       struct kjvm_span *span, u8 **output)
{
	u8 *bytes = kjvm_span_bytes(thread, span, true);
	u32 room = span->size;

	if (!bytes)
		return -KJVM_THROWN;
	*output =
		drain_queue(deflater, span, bytes) && span->size ? bytes + room - span->size : NULL;
	return 0;
}

static int run(struct kjvm_thread *thread, struct deflater *deflater, struct kjvm_zip_call *call,
	       int flush)
{
	bool more = true;

	if (deflater->stage == HEADER && call->output.size && begin(thread, deflater))
		return -EINTR;
	for (;;) {
		u32 left = call->input.size;
		u8 *output = NULL;
		long given = next_output(thread, deflater, &call->output, &output);

		if (given || !output || !more || deflater->stage == FINISHED)
			return given;
		given = deflate_piece(thread, deflater, &call->input, output, call->output.size,
				      flush);
		if (given < 0)
			return given;
		kjvm_span_advance(&call->output, given);
		more = call->input.size && call->input.size < left;
	}
}

/*
 * Compresses all pending input at the old level. The output goes through the queue, because zlib
 * never finishes a flush if it is given only a few bytes of room at a time. Returns 1 when it is
 * done.
 */
static int flush_old_level(struct kjvm_thread *thread, struct deflater *deflater,
			   struct kjvm_zip_call *call)
{
	while (deflater->stage == BODY && (deflater->unflushed || call->input.size)) {
		u8 *output = NULL;
		long given = next_output(thread, deflater, &call->output, &output);

		if (given || !output)
			return given;
		given = deflate_piece(thread, deflater, &call->input, deflater->queue,
				      sizeof(deflater->queue), Z_SYNC_FLUSH);
		if (given < 0)
			return given;
		deflater->queue_end = given;
	}
	return 1;
}

/* @params has a flag in bit 0, the strategy in the next two, and the level above them. */
static int set_params(struct kjvm_thread *thread, struct deflater *deflater,
		      struct kjvm_zip_call *call, int params)
{
	int done = flush_old_level(thread, deflater, call);

	if (done <= 0)
		return done ?: kjvm_zip_return(thread, call, false, true);
	set_level(deflater, params >> 3, params >> 1 & 3);
	/* A stream that is finishing keeps its level. */
	return (deflater->stage < FINISHING ? start_zlib(thread, deflater) : 0) ?:
	       kjvm_zip_return(thread, call, false, false);
}

static int zlib_flush_mode(int flush)
{
	switch (flush) {
	case JAVA_SYNC_FLUSH:
		return Z_SYNC_FLUSH;
	case JAVA_FULL_FLUSH:
		return Z_FULL_FLUSH;
	case JAVA_FINISH:
		return Z_FINISH;
	default:
		return Z_NO_FLUSH;
	}
}

/* (long handle, the input, the output, int flush, int params) */
static int deflate_any(struct kjvm_thread *thread, union kjvm_slot *args, bool direct_input,
		       bool direct_output)
{
	struct deflater *deflater = kjvm_zip_borrow(thread, args[1].j, KJVM_NODE_DEFLATER);
	struct kjvm_zip_call call;
	int err;

	if (!deflater)
		return -KJVM_THROWN;
	err = kjvm_zip_call_init(thread, &call, args + 3, direct_input, direct_output);
	if (!err && args[10].i & 1)
		err = set_params(thread, deflater, &call, args[10].i);
	else if (!err)
		err = run(thread, deflater, &call, zlib_flush_mode(args[9].i)) ?:
		      kjvm_zip_return(thread, &call,
				      deflater->stage == FINISHED && !deflater->queue_end, false);
	return kjvm_zip_done(thread, args[1].j, err);
}

KJVM_ZIP_FORMS(deflate)

static int load_dictionary(struct kjvm_thread *thread, struct deflater *deflater,
			   struct kjvm_span dictionary)
{
	const u8 *bytes;
	int err = 0;

	if (deflater->stage != HEADER && deflater->stream.wrapped)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	if (deflater->stage != HEADER)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "the kernel's zlib takes a dictionary only at a stream's start");
	deflater->stream.adler = 1;
	if (deflater->stream.wrapped)
		err = kjvm_adler32(thread, &deflater->stream.adler, dictionary);
	if (err)
		return err;
	kjvm_zip_trim_dictionary(&dictionary);
	bytes = kjvm_span_bytes(thread, &dictionary, false);
	if (!bytes)
		return -KJVM_THROWN;
	memcpy(deflater->dictionary, bytes, dictionary.size);
	deflater->dictionary_size = dictionary.size;
	return 0;
}

static int set_dictionary(struct kjvm_thread *thread, s64 handle, struct kjvm_span dictionary)
{
	struct deflater *deflater = kjvm_zip_borrow(thread, handle, KJVM_NODE_DEFLATER);

	if (!deflater)
		return -KJVM_THROWN;
	return kjvm_zip_done(thread, handle, load_dictionary(thread, deflater, dictionary));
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

/* (int level, int strategy, boolean nowrap) */
static int init(struct kjvm_thread *thread, union kjvm_slot *args)
{
	size_t size =
		sizeof(struct deflater) + zlib_deflate_workspacesize(MAX_WBITS, DEF_MEM_LEVEL);
	struct deflater *deflater = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, size);
	int handle, err;

	if (!deflater)
		return -ENOMEM;
	deflater->stream.z.workspace = deflater->workspace;
	deflater->stream.wrapped = !args[2].i;
	set_level(deflater, args[0].i, args[1].i);
	err = restart(thread, deflater);
	if (err) {
		kjvm_free(deflater);
		return err;
	}
	handle = kjvm_fd_open_state(thread->vm, KJVM_NODE_DEFLATER, deflater);
	return handle < 0 ? handle : kjvm_return_long(thread, handle);
}

static int reset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct deflater *deflater = kjvm_zip_borrow(thread, args[0].j, KJVM_NODE_DEFLATER);

	if (!deflater)
		return -KJVM_THROWN;
	return kjvm_zip_done(thread, args[0].j, restart(thread, deflater));
}

static int get_adler(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct deflater *deflater = kjvm_zip_borrow(thread, args[0].j, KJVM_NODE_DEFLATER);

	if (!deflater)
		return -KJVM_THROWN;
	return kjvm_zip_done(thread, args[0].j, kjvm_return_int(thread, deflater->stream.adler));
}

static const struct kjvm_native methods[] = {
	{ "deflateBufferBuffer", "(JJIJIII)J", deflate_buffer_buffer },
	{ "deflateBufferBytes", "(JJI[BIIII)J", deflate_buffer_bytes },
	{ "deflateBytesBuffer", "(J[BIIJIII)J", deflate_bytes_buffer },
	{ "deflateBytesBytes", "(J[BII[BIIII)J", deflate_bytes_bytes },
	{ "end", "(J)V", kjvm_zip_end },
	{ "getAdler", "(J)I", get_adler },
	{ "init", "(IIZ)J", init },
	{ "reset", "(J)V", reset },
	{ "setDictionary", "(J[BII)V", set_dictionary_bytes },
	{ "setDictionaryBuffer", "(JJI)V", set_dictionary_buffer },
};

KJVM_NATIVES(Deflater, "java/util/zip/Deflater", methods);
