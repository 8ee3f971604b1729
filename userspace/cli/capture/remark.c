// SPDX-License-Identifier: GPL-2.0
/* A captured packet in words. kjvm.net.TestPacket reads the remark back. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "remark.h"

#define WORD(NAME, word) word,

/* A newer module may know a value that this tool does not. */
#define NAME_IN(table, index) ((size_t)(index) < COUNT_OF(table) ? table[index] : "unknown")

static const char *const verdicts[] = { "ACCEPT", "DROP", "REJECT" };
static const char *const holds[] = { KJVM_HOLD_REASONS(WORD) };
static const char *const failures[] = { KJVM_FAILURE_REASONS(WORD) };
static const char *const states[] = { "NEW", "ESTABLISHED", "RELATED", "INVALID", "UNTRACKED" };
static const char *const hooks[] = {
	"PRE_ROUTING", "LOCAL_IN", "FORWARD", "LOCAL_OUT", "POST_ROUTING",
	"XDP", "TC_INGRESS", "TC_EGRESS"
};

static PRINTF_LIKE(2, 3) void add(struct buffer *text, const char *format, ...)
{
	char piece[128];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(piece, sizeof(piece), format, arguments);
	va_end(arguments);
	buffer_add_text(text, piece);
}

/*
 * A name may have any bytes, so those that are not plain are written as in a URL. Only the name of
 * a class can have a slash, and Java shows a dot there.
 */
static void add_name(struct buffer *text, const char *field, const char *name)
{
	if (!*name)
		return;
	add(text, " %s=", field);
	for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
		if (*at <= ' ' || *at > '~' || *at == '%' || *at == '+')
			add(text, "%%%02X", *at);
		else
			buffer_add_byte(text, *at == '/' ? '.' : *at);
	}
}

void add_remark(struct buffer *text, const struct kjvm_captured_packet *packet)
{
	add(text, "verdict=%s", packet->verdict == KJVM_CAPTURED_UNDECIDED ? "none" :
				NAME_IN(verdicts, packet->verdict));
	add_name(text, "failure", NAME_IN(failures, packet->failure));
	add_name(text, "thrown", packet->exception);
	if (packet->hold)
		add(text, " held=%s held-us=%" PRIu64, NAME_IN(holds, packet->hold),
		    (uint64_t)packet->held_ns / 1000);
	if (packet->nr_sent)
		add(text, " sent=%u", packet->nr_sent);
	add(text, " vm=%u filter=%u hook=%s", packet->vm, packet->filter,
	    NAME_IN(hooks, packet->hook));
	add_name(text, "in", packet->interfaces[0]);
	add_name(text, "out", packet->interfaces[1]);
	if (packet->mark)
		add(text, " mark=%u", packet->mark);
	if (packet->connection_state >= 0)
		add(text, " state=%s", NAME_IN(states, packet->connection_state));
	if (packet->connection_mark > 0)
		add(text, " ct-mark=%" PRId64, (int64_t)packet->connection_mark);
	if (packet->socket_owner >= 0)
		add(text, " owner=%" PRId64, (int64_t)packet->socket_owner);
	if (packet->flags & KJVM_CAPTURED_ETHERNET)
		buffer_add_text(text, " link=ethernet");
	if (packet->flags & KJVM_CAPTURED_MERGED)
		buffer_add_text(text, " merged=yes");
}

static void add_endpoint(struct buffer *text, const struct kjvm_captured_packet *packet, int side)
{
	char address[INET6_ADDRSTRLEN];
	bool is_ipv6 = packet->version == 6;

	inet_ntop(is_ipv6 ? AF_INET6 : AF_INET, packet->addresses[side] + (is_ipv6 ? 0 : 12),
		  address, sizeof(address));
	if (packet->ports[side] < 0)
		buffer_add_text(text, address);
	else
		add(text, is_ipv6 ? "[%s]:%d" : "%s:%d", address, packet->ports[side]);
}

static void add_protocol(struct buffer *text, int protocol)
{
	static const char *const names[] = {
		[IPPROTO_ICMP] = "ICMP", [IPPROTO_TCP] = "TCP", [IPPROTO_UDP] = "UDP",
		[IPPROTO_ICMPV6] = "ICMPv6",
	};

	if ((size_t)protocol < COUNT_OF(names) && names[protocol])
		add(text, "%s ", names[protocol]);
	else
		add(text, "protocol %d ", protocol);
}

void add_summary(struct buffer *text, const struct kjvm_captured_packet *packet)
{
	time_t seconds = packet->time_ns / 1000000000;
	struct tm time;

	localtime_r(&seconds, &time);
	add(text, "%02d:%02d:%02d.%06u ", time.tm_hour, time.tm_min, time.tm_sec,
	    (unsigned int)(packet->time_ns % 1000000000 / 1000));
	if (!packet->version) {
		buffer_add_text(text, "not IP");
		return;
	}
	add_protocol(text, packet->protocol);
	add_endpoint(text, packet, 0);
	buffer_add_text(text, " > ");
	add_endpoint(text, packet, 1);
}
