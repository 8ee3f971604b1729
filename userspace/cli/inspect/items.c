// SPDX-License-Identifier: GPL-2.0
/* Reading a report's records. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "inspection.h"

/* For each type of record, bit N is set if its string N is the name of a class. */
static const uint8_t class_strings[] = {
	[KJVM_ITEM_THREAD] = 6, [KJVM_ITEM_FRAME] = 1, [KJVM_ITEM_LOCK] = 3,
	[KJVM_ITEM_SYNCHRONIZER] = 3, [KJVM_ITEM_INSTANCES] = 1, [KJVM_ITEM_CLASS_SPACE] = 3,
};

static void to_external_name(char *name)
{
	for (; *name; name++)
		*name = *name == '/' ? '.' : *name == '.' ? '/' : *name;
}

static void parse_item(struct item *item, const struct kjvm_item *header, char *record)
{
	char *text = record + sizeof(*header) + header->fixed_size, *end = record + header->size;

	*item = (struct item){ .type = header->type };
	/* @thread is the largest member of the union, so this copy serves every type. */
	memcpy(&item->thread, record + sizeof(*header),
	       MIN(header->fixed_size, sizeof(item->thread)));
	for (size_t i = 0; i < COUNT_OF(item->text); i++) {
		item->text[i] = text < end ? text : "";
		if (header->type < COUNT_OF(class_strings) && class_strings[header->type] >> i & 1)
			to_external_name(item->text[i]);
		text += strlen(item->text[i]) + 1;
	}
}

static int parse_items(struct items *items)
{
	struct buffer array = {};
	struct kjvm_item header;
	struct item item;

	for (size_t at = 0; at < items->bytes.size; at += header.size) {
		memcpy(&header, items->bytes.data + at, sizeof(header));
		parse_item(&item, &header, items->bytes.data + at);
		if (header.type > KJVM_ITEM_FLAG)
			continue;
		buffer_add(&array, &item, sizeof(item));
		items->count++;
	}
	buffer_add(&array, &(struct item){}, sizeof(item));
	items->item = (struct item *)array.data;
	return buffer_check(&array);
}

int read_items(const struct inspection *inspection, enum kjvm_report_kind kind, uint32_t flags,
	       struct items *items)
{
	const struct libkjvm_report_piece *piece;
	struct libkjvm_report *report;
	int error;

	*items = (struct items){};
	error = libkjvm_report_open(inspection->id, kind, flags, inspection->patience_ms, &report);
	while (!error && !(error = libkjvm_report_read(report, &piece)) && piece->size)
		buffer_add(&items->bytes, piece->bytes, piece->size);
	libkjvm_report_close(report);
	return error ?: buffer_check(&items->bytes) ?: parse_items(items);
}

void items_free(struct items *items)
{
	free(items->item);
	buffer_free(&items->bytes);
}

int show_items(const struct inspection *inspection, enum kjvm_report_kind kind, uint32_t flags,
	       void (*show)(const struct inspection *inspection, struct items *items))
{
	struct items items;
	int error = read_items(inspection, kind, flags, &items);

	if (!error)
		show(inspection, &items);
	items_free(&items);
	return error;
}

const char *flag_value(const struct items *flags, const char *name)
{
	for (const struct item *flag = flags->item; flag->type; flag++)
		if (!strcmp(flag->text[0], name))
			return flag->text[2];
	return NULL;
}
