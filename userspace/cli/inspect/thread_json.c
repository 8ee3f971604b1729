// SPDX-License-Identifier: GPL-2.0
/* A thread dump as JSON. Threads refer to each other by Thread.getId(). */
#include "inspection.h"

/* Leaves the object open. */
static void begin_object(struct json *json, const char *key, uint32_t object, char *const *class)
{
	json_object(json, key);
	json_number(json, "object", object);
	json_string(json, "class", class[0]);
	if (*class[1])
		json_string(json, "for_class", class[1]);
}

static void write_wait(struct json *json, const struct items *items, const struct item *thread)
{
	static const char *const kinds[] = {
		[KJVM_WAITS_TO_LOCK] = "lock", [KJVM_WAITS_FOR_NOTIFY] = "notify",
		[KJVM_WAITS_TO_RELOCK] = "relock", [KJVM_WAITS_PARKED] = "unpark",
		[KJVM_WAITS_FOR_INITIALIZER] = "initialization",
	};
	const struct item *owner = find_thread(items, thread->thread.owner);
	uint32_t waits = thread->thread.waits;

	if (!waits || waits >= COUNT_OF(kinds)) {
		json_null(json, "waiting");
		return;
	}
	begin_object(json, "waiting", thread->thread.awaited, thread->text + 1);
	json_string(json, "for", kinds[waits]);
	if (owner)
		json_number(json, "owner", owner->thread.java_id);
	else
		json_null(json, "owner");
	json_end(json);
}

/* Returns the item after the frame's locks. */
static const struct item *write_frame(struct json *json, const struct item *item)
{
	json_object(json, NULL);
	json_string(json, "class", item->text[0]);
	json_string(json, "method", item->text[1]);
	json_string(json, "file", unless_empty(item->text[2]));
	if (item->frame.line >= 0)
		json_number(json, "line", item->frame.line);
	else
		json_null(json, "line");
	json_bool(json, "native", item->frame.line == KJVM_LINE_NATIVE);
	json_string(json, "module", unless_empty(item->text[3]));
	json_array(json, "locks");
	for (item++; item->type == KJVM_ITEM_LOCK; item++) {
		begin_object(json, NULL, item->lock.object, item->text);
		json_bool(json, "held", item->lock.owner);
		json_end(json);
	}
	json_end(json);
	json_end(json);
	return item;
}

static void write_synchronizers(struct json *json, const struct items *items, uint32_t owner)
{
	json_array(json, "synchronizers");
	for (size_t i = items->count; i-- && items->item[i].type == KJVM_ITEM_SYNCHRONIZER;) {
		if (items->item[i].lock.owner != owner)
			continue;
		begin_object(json, NULL, items->item[i].lock.object, items->item[i].text);
		json_end(json);
	}
	json_end(json);
}

static void write_java_part(struct json *json, const struct items *items, const struct item *item)
{
	json_number(json, "id", item->thread.java_id);
	json_bool(json, "daemon", item->thread.flags & KJVM_THREAD_ITEM_DAEMON);
	json_signed(json, "priority", item->thread.priority);
	json_string(json, "state", thread_state(item));
	write_wait(json, items, item);
	json_array(json, "frames");
	for (item++; item->type == KJVM_ITEM_FRAME;)
		item = write_frame(json, item);
	json_end(json);
}

static void write_list(struct json *json, const struct items *items, bool java, bool synchronizers)
{
	json_array(json, java ? "threads" : "vm_threads");
	for (const struct item *item = items->item; item->type; item++) {
		if (item->type != KJVM_ITEM_THREAD || java == !item->thread.index)
			continue;
		json_object(json, NULL);
		json_string(json, "name", item->text[0]);
		json_number(json, "nid", item->thread.pid);
		json_number(json, "cpu_ns", item->thread.cpu_ns);
		json_number(json, "elapsed_ns", item->thread.age_ns);
		if (java)
			write_java_part(json, items, item);
		if (synchronizers)
			write_synchronizers(json, items, item->thread.index);
		json_end(json);
	}
	json_end(json);
}

void write_threads_json(const struct inspection *inspection, struct items *items,
			bool synchronizers)
{
	struct json json = begin_json(inspection);
	uint32_t deadlocks = count_deadlocks(items);

	write_list(&json, items, true, synchronizers);
	write_list(&json, items, false, false);
	json_array(&json, "deadlocks");
	for (uint32_t number = 1; number <= deadlocks; number++) {
		const struct item *first = find_deadlock(items, number), *thread = first;

		json_array(&json, NULL);
		do {
			json_number(&json, NULL, thread->thread.java_id);
			thread = find_thread(items, thread->thread.owner);
		} while (thread != first);
		json_end(&json);
	}
	json_end(&json);
	json_end(&json);
}
