// SPDX-License-Identifier: GPL-2.0
/* Writing pcapng. A packet's verdict goes into its comment, which Wireshark shows and keeps. */
#include <string.h>
#include <time.h>

#include "libkjvm.h"
#include "pcapng.h"
#include "remark.h"

enum block_type { SECTION = 0x0a0d0d0a, INTERFACE = 1, STATISTICS = 5, PACKET = 6 };

enum option_code {
	END_OF_OPTIONS = 0,
	COMMENT = 1,
	SECTION_APPLICATION = 4,
	INTERFACE_NAME = 2,
	INTERFACE_RESOLUTION = 9,
	PACKET_DROP_COUNT = 4,
	STATISTICS_RECEIVED = 4,
	STATISTICS_DROPPED = 5,
};

#define BYTE_ORDER_MAGIC	0x1a2b3c4d
#define LINK_TYPE_ETHERNET	1
#define NANOSECOND_DIGITS	9

static void add_word(struct buffer *out, uint32_t word)
{
	buffer_add(out, &word, sizeof(word));
}

static void add_halves(struct buffer *out, uint16_t first, uint16_t second)
{
	buffer_add(out, &first, sizeof(first));
	buffer_add(out, &second, sizeof(second));
}

static void add_padded(struct buffer *out, const void *bytes, size_t size)
{
	buffer_add(out, bytes, size);
	buffer_add(out, "\0\0\0", -size % sizeof(uint32_t));
}

static void add_option(struct buffer *out, enum option_code code, const void *value, size_t size)
{
	add_halves(out, code, size);
	add_padded(out, value, size);
}

/* Adds an option whose value is @text, and frees that. */
static void add_text_option(struct buffer *out, enum option_code code, struct buffer *text)
{
	add_option(out, code, buffer_text(text), text->size);
	out->failed |= text->failed;
	buffer_free(text);
}

/* Returns where the block starts, for end_block(). */
static size_t begin_block(struct buffer *out, enum block_type type)
{
	size_t start = out->size;

	add_word(out, type);
	add_word(out, 0);
	return start;
}

/* A block has its size both after its type and at its end. */
static void end_block(struct buffer *out, size_t start)
{
	uint32_t size;

	add_halves(out, END_OF_OPTIONS, 0);
	size = out->size + sizeof(size) - start;
	add_word(out, size);
	if (!out->failed)
		memcpy(out->data + start + sizeof(uint32_t), &size, sizeof(size));
}

static void add_interface_and_time(struct buffer *out, uint64_t ns)
{
	add_word(out, 0);
	add_word(out, ns >> 32);
	add_word(out, ns);
}

void pcapng_begin(struct buffer *out, const char *interface, uint32_t snap_length)
{
	size_t start = begin_block(out, SECTION);
	uint8_t resolution = NANOSECOND_DIGITS;
	struct buffer application = {};
	int64_t unknown_length = -1;

	add_word(out, BYTE_ORDER_MAGIC);
	add_halves(out, 1, 0);		/* the format's version */
	buffer_add(out, &unknown_length, sizeof(unknown_length));
	buffer_add_text(&application, "kjvm ");
	buffer_add_text(&application, libkjvm_version());
	add_text_option(out, SECTION_APPLICATION, &application);
	end_block(out, start);

	start = begin_block(out, INTERFACE);
	add_halves(out, LINK_TYPE_ETHERNET, 0);
	add_word(out, snap_length);
	add_option(out, INTERFACE_NAME, interface, strlen(interface));
	add_option(out, INTERFACE_RESOLUTION, &resolution, sizeof(resolution));
	end_block(out, start);
}

void pcapng_add_packet(struct buffer *out, const struct kjvm_captured_packet *packet)
{
	size_t start = begin_block(out, PACKET);
	struct buffer comment = {};

	add_interface_and_time(out, packet->time_ns);
	add_word(out, packet->captured_length);
	add_word(out, packet->length);
	add_padded(out, (const char *)packet + packet->frame_offset, packet->captured_length);
	buffer_add_text(&comment, "kjvm ");
	add_remark(&comment, packet);
	add_text_option(out, COMMENT, &comment);
	if (packet->missed)
		add_option(out, PACKET_DROP_COUNT, &packet->missed, sizeof(packet->missed));
	end_block(out, start);
}

void pcapng_end(struct buffer *out, uint64_t written, uint64_t missed)
{
	size_t start = begin_block(out, STATISTICS);
	uint64_t received = written + missed;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	add_interface_and_time(out, now.tv_sec * 1000000000ULL + now.tv_nsec);
	add_option(out, STATISTICS_RECEIVED, &received, sizeof(received));
	add_option(out, STATISTICS_DROPPED, &missed, sizeof(missed));
	end_block(out, start);
}
