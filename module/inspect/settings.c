// SPDX-License-Identifier: GPL-2.0
/* The reports on how a VM is set up: its flags, its system properties, and its heap's layout. */
#include "gc/walk.h"
#include "inspect/items.h"
#include "options/flags.h"
#include "runtime/objects/access.h"

/* A limit is needed, because a program can make the chain of default properties a cycle. */
#define MAX_DEFAULTS 16

int kjvm_report_flags(struct kjvm_report *report)
{
	const struct kjvm_options *options = &report->pipe.sandbox->options;
	int err = 0;

	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS && !err; flag++) {
		struct kjvm_flag_item about = { KJVM_ORIGIN_DEFAULT };
		struct kjvm_amount digits;
		struct kjvm_item *item;

		if (options->given[flag])
			about.origin = KJVM_ORIGIN_COMMAND_LINE;
		else if (kjvm_flag_get(options, flag) != kjvm_flags[flag].initial)
			about.origin = KJVM_ORIGIN_ERGONOMIC;
		item = kjvm_item_begin(report, KJVM_ITEM_FLAG, &about, sizeof(about));
		kjvm_item_name(report, kjvm_name_of(kjvm_flags[flag].name));
		kjvm_item_name(report, kjvm_name_of(kjvm_flag_type(flag)));
		kjvm_item_name(report, kjvm_name_of(kjvm_flag_text(options, flag, &digits)));
		err = kjvm_item_end(report, item);
	}
	return err;
}

/* @node starts a bin of a ConcurrentHashMap. A TreeBin also links its nodes, from "first". */
static int write_bin(struct kjvm_report *report, jref node)
{
	const struct kjvm_thread *self = &report->self;
	int err = 0;

	for (node = kjvm_peek(self, node, "first") ?: node; node && !err;
	     node = kjvm_peek(self, node, "next")) {
		jref key = kjvm_peek(self, node, "key"), value = kjvm_peek(self, node, "val");
		struct kjvm_item *item;

		err = kjvm_report_work(report, 16);
		if (err || !kjvm_is_instance(self, key, KJVM_String) ||
		    !kjvm_is_instance(self, value, KJVM_String))
			continue;
		item = kjvm_item_begin(report, KJVM_ITEM_PROPERTY, NULL, 0);
		kjvm_item_string(report, key);
		kjvm_item_string(report, value);
		err = kjvm_item_end(report, item);
	}
	return err;
}

static int write_table(struct kjvm_report *report, jref table)
{
	int err = 0;

	for (u32 i = 0; table && i < kjvm_length(&report->self, table) && !err; i++)
		err = write_bin(report, kjvm_get_element(&report->self, table, i)) ?:
		      kjvm_report_work(report, 1);
	return err;
}

/* This runs no Java code, so it works on a VM that is suspended, deadlocked or out of memory. */
int kjvm_report_properties(struct kjvm_report *report)
{
	const struct kjvm_thread *self = &report->self;
	jref properties = kjvm_peek_static(self->vm->known[KJVM_System], "props");
	int err = 0;

	for (u32 depth = 0; properties && depth < MAX_DEFAULTS && !err; depth++) {
		jref map = kjvm_peek(self, properties, "map");

		/* While the map grows, some of its bins have moved to the next table. */
		err = write_table(report, kjvm_peek(self, map, "table")) ?:
		      write_table(report, kjvm_peek(self, map, "nextTable"));
		properties = kjvm_peek(self, properties, "defaults");
	}
	return err;
}

static void write_text(void *report, const char *text)
{
	struct kjvm_item *item = kjvm_item_begin(report, KJVM_ITEM_TEXT, NULL, 0);

	kjvm_item_name(report, kjvm_name_of(text));
	kjvm_item_end(report, item);
}

int kjvm_report_heap_summary(struct kjvm_report *report)
{
	kjvm_heap_summarize(&report->self.vm->heap, write_text, report);
	return 0;
}
