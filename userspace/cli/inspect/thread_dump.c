// SPDX-License-Identifier: GPL-2.0
/* A thread dump, in the layout that HotSpot prints and that the tools for reading one parse. */
#include <time.h>

#include "cli/monitor/reading.h"
#include "inspection.h"

/* By JVMTI's thread state. @doing ends a thread's first line. */
static const struct state {
	uint32_t status;
	const char *name, *detail, *doing;
} states[] = {
	{ 0x005, "RUNNABLE", "", "runnable" },
	{ 0x0e1, "TIMED_WAITING", " (sleeping)", "waiting on condition" },
	{ 0x191, "WAITING", " (on object monitor)", "in Object.wait()" },
	{ 0x1a1, "TIMED_WAITING", " (on object monitor)", "in Object.wait()" },
	{ 0x291, "WAITING", " (parking)", "waiting on condition" },
	{ 0x2a1, "TIMED_WAITING", " (parking)", "waiting on condition" },
	{ 0x401, "BLOCKED", " (on object monitor)", "waiting for monitor entry" },
	{ 0x002, "TERMINATED", "", "runnable" },
	{ 0x000, "NEW", "", "runnable" },
};

static const struct state *state_of(const struct item *thread)
{
	const struct state *state = states;

	while (state->status && state->status != thread->thread.status)
		state++;
	return state;
}

const char *thread_state(const struct item *thread)
{
	return state_of(thread)->name;
}

const struct item *find_thread(const struct items *items, uint32_t index)
{
	for (const struct item *item = items->item; index && item->type; item++)
		if (item->type == KJVM_ITEM_THREAD && item->thread.index == index)
			return item;
	return NULL;
}

const struct item *find_deadlock(const struct items *items, uint32_t number)
{
	for (const struct item *item = items->item; item->type; item++)
		if (item->type == KJVM_ITEM_THREAD && item->thread.deadlock == number)
			return item;
	return NULL;
}

uint32_t count_deadlocks(const struct items *items)
{
	uint32_t count = 0;

	for (const struct item *item = items->item; item->type; item++)
		if (item->type == KJVM_ITEM_THREAD && item->thread.deadlock > count)
			count = item->thread.deadlock;
	return count;
}

static void print_name(FILE *out, const struct item *thread)
{
	putc('"', out);
	print_text(out, thread->text[0]);
	putc('"', out);
}

/* @class[0] is the object's class. For a java.lang.Class, @class[1] is the class it represents. */
static void print_object(FILE *out, const char *before, uint32_t object, char *const *class)
{
	fprintf(out, "\t- %s<" ADDRESS "> (a ", before, object);
	print_text(out, class[0]);
	if (*class[1])
		fputs(" for ", out);
	print_text(out, class[1]);
	fputs(")\n", out);
}

static void print_frame(FILE *out, const struct item *frame)
{
	fputs("\tat ", out);
	print_text(out, frame->text[0]);
	putc('.', out);
	print_text(out, frame->text[1]);
	putc('(', out);
	if (*frame->text[3]) {
		print_module(out, frame->text[3], frame->text[4]);
		putc('/', out);
	}
	if (frame->frame.line == KJVM_LINE_NATIVE)
		fputs("Native Method", out);
	else
		print_text(out, unless_empty(frame->text[2]) ?: "Unknown Source");
	if (frame->frame.line >= 0 && *frame->text[2])
		fprintf(out, ":%d", frame->frame.line);
	fputs(")\n", out);
}

static void print_wait(FILE *out, const struct item *thread)
{
	static const char *const words[] = {
		[KJVM_WAITS_TO_LOCK] = "waiting to lock ",
		[KJVM_WAITS_FOR_NOTIFY] = "waiting on ",
		[KJVM_WAITS_TO_RELOCK] = "waiting to re-lock in wait() ",
		[KJVM_WAITS_PARKED] = "parking to wait for  ",
	};
	uint32_t waits = thread->thread.waits;

	if (waits == KJVM_WAITS_FOR_INITIALIZER) {
		fputs("\t- waiting on the Class initialization monitor for ", out);
		print_text(out, thread->text[2]);
		putc('\n', out);
	} else if (waits && waits < COUNT_OF(words)) {
		print_object(out, words[waits], thread->thread.awaited, thread->text + 1);
	}
}

static void print_stack(FILE *out, const struct item *thread)
{
	for (const struct item *item = thread + 1;; item++) {
		if (item->type == KJVM_ITEM_FRAME)
			print_frame(out, item);
		else if (item->type == KJVM_ITEM_LOCK)
			print_object(out, "locked ", item->lock.object, item->text);
		else
			return;
		if (item == thread + 1)
			print_wait(out, thread);
	}
}

/* @first is where the report's synchronizers begin. */
static void print_synchronizers(FILE *out, const struct item *first, const struct item *thread)
{
	bool has_any = false;

	fputs("   Locked ownable synchronizers:\n", out);
	for (const struct item *item = first; item->type; item++) {
		if (item->lock.owner != thread->thread.index)
			continue;
		print_object(out, "", item->lock.object, item->text);
		has_any = true;
	}
	fputs(has_any ? "\n" : "\t- None\n\n", out);
}

static void print_thread(FILE *out, const struct item *item)
{
	const struct kjvm_thread_item *thread = &item->thread;
	const struct state *state = state_of(item);
	bool is_idle = state == states && thread->flags & KJVM_THREAD_ITEM_ASLEEP;

	print_name(out, item);
	if (thread->index)
		fprintf(out, " #%llu %sprio=%d", thread->java_id,
			thread->flags & KJVM_THREAD_ITEM_DAEMON ? "daemon " : "", thread->priority);
	fprintf(out, " os_prio=%d cpu=%.2fms elapsed=%.2fs tid=" ADDRESS " nid=0x%x %s  ",
		thread->nice, thread->cpu_ns / 1e6, thread->age_ns / 1e9, thread->index,
		thread->pid, is_idle ? "waiting on condition" : state->doing);
	if (thread->index) {
		fprintf(out, "[" ADDRESS "]\n   java.lang.Thread.State: %s%s\n", 0, state->name,
			state->detail);
		print_stack(out, item);
	} else {
		putc('\n', out);
	}
	putc('\n', out);
}

static void print_deadlock(FILE *out, const struct items *items, const struct item *first)
{
	const struct item *thread = first;

	fputs("\nFound one Java-level deadlock:\n=============================\n", out);
	do {
		uint32_t object = thread->thread.awaited;
		bool is_parked = thread->thread.waits == KJVM_WAITS_PARKED;

		print_name(out, thread);
		if (is_parked)
			fprintf(out, ":\n  waiting for ownable synchronizer " ADDRESS ", (a ",
				object);
		else
			fprintf(out, ":\n  waiting to lock monitor " ADDRESS " (object " ADDRESS
				", a ", object, object);
		print_text(out, thread->text[1]);
		fputs("),\n  which is held by ", out);
		thread = find_thread(items, thread->thread.owner);
		print_name(out, thread);
		fputs("\n\n", out);
	} while (thread != first);

	fputs("Java stack information for the threads listed above:\n"
	      "===================================================\n", out);
	do {
		print_name(out, thread);
		fputs(":\n", out);
		print_stack(out, thread);
		thread = find_thread(items, thread->thread.owner);
	} while (thread != first);
}

static void print_dump(FILE *out, const struct items *items, bool synchronizers, uint64_t mode)
{
	const struct item *owned = items->item;
	uint32_t deadlocks = count_deadlocks(items);
	time_t now = time(NULL);
	char date[32];
	struct tm tm;

	while (owned->type && owned->type != KJVM_ITEM_SYNCHRONIZER)
		owned++;
	strftime(date, sizeof(date), "%F %T", localtime_r(&now, &tm));
	fprintf(out, "%s\nFull thread dump kjvm 64-Bit Kernel VM (%s %s):\n\n", date,
		libkjvm_version(), mode_text(mode));
	for (const struct item *item = items->item; item->type; item++) {
		if (item->type != KJVM_ITEM_THREAD)
			continue;
		print_thread(out, item);
		if (synchronizers && item->thread.index)
			print_synchronizers(out, owned, item);
	}
	/* Parsers take this line for the end of the threads. */
	fputs("JNI global refs: 0, weak refs: 0\n\n", out);
	for (uint32_t number = 1; number <= deadlocks; number++)
		print_deadlock(out, items, find_deadlock(items, number));
	if (deadlocks)
		fprintf(out, "\nFound %u deadlock%s.\n\n", deadlocks, deadlocks > 1 ? "s" : "");
}

/* If the VM has just ended, its threads are still worth showing, so this cannot fail. */
static uint64_t mode_of(uint32_t id)
{
	uint64_t stats[KJVM_NR_STATS] = {};
	struct libkjvm *kjvm = NULL;

	if (!libkjvm_open(&kjvm))
		libkjvm_stats(kjvm, id, stats, COUNT_OF(stats));
	libkjvm_close(kjvm);
	return stats[KJVM_STAT_MODE];
}

int show_threads(const struct inspection *inspection, bool synchronizers)
{
	struct items items;
	int error = read_items(inspection, KJVM_REPORT_THREADS,
			       synchronizers ? KJVM_INSPECT_SYNCHRONIZERS : 0, &items);

	if (!error && inspection->wants_json)
		write_threads_json(inspection, &items, synchronizers);
	else if (!error)
		print_dump(inspection->out, &items, synchronizers, mode_of(inspection->id));
	items_free(&items);
	return error;
}
