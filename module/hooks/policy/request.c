// SPDX-License-Identifier: GPL-2.0
/* Holding a request while its handler sleeps, and kjvm.security.Request, which reads one. */
#include <linux/jhash.h>
#include <linux/slab.h>

#include "hooks/carrier/carrier.h"
#include "hooks/policy/places.h"
#include "hooks/policy/request.h"
#include "hooks/trace/process.h"
#include "lib/compat.h"
#include "natives/natives.h"

/*
 * Returns @event with the facts about its task. A request that lacks them has not been held, so we
 * are still in that task. Needs RCU.
 */
static struct kjvm_access *with_asker(const void *event)
{
	struct kjvm_access *request = (struct kjvm_access *)event;
	const struct cred *cred;

	if (request->knows_asker)
		return request;
	cred = kjvm_asker();
	request->knows_asker = true;
	memcpy(request->comm, current->comm, sizeof(request->comm));
	request->facts[KJVM_FACT_PID] = kjvm_pid_of(current, request->pids);
	request->facts[KJVM_FACT_TID] = kjvm_current_tid(request->pids);
	request->facts[KJVM_FACT_PPID] = kjvm_current_ppid(request->pids);
	request->facts[KJVM_FACT_UID] = __kuid_val(cred->uid);
	request->facts[KJVM_FACT_EUID] = __kuid_val(cred->euid);
	request->facts[KJVM_FACT_GID] = __kgid_val(cred->gid);
	request->facts[KJVM_FACT_CGROUP_ID] = kjvm_current_cgroup_id();
	return request;
}

/* A thread makes one request at a time, so no two requests need to keep their order. */
static u32 flow(const void *event)
{
	return with_asker(event)->facts[KJVM_FACT_TID];
}

static void traits(const void *event, struct kjvm_traits *traits)
{
	const struct kjvm_access *request = with_asker(event);

	*traits = (struct kjvm_traits){ {
		jhash_1word(request->facts[KJVM_FACT_PID], 0),
		jhash_1word(request->facts[KJVM_FACT_UID], 0),
		jhash_1word(request->facts[KJVM_FACT_CGROUP_ID], 0),
		jhash(request->comm, sizeof(request->comm), 0),
		jhash(request->path, request->path_length, 0),
	} };
}

static u32 pinned(const void *event)
{
	return sizeof(struct kjvm_ruling) + ((const struct kjvm_access *)event)->path_length;
}

/*
 * The original is on the stack of the task that calls this, which finds the answer there. That task
 * may give up waiting, and the file system may then be unmounted, so the copy holds the mount too.
 */
static bool hold(void *held, const void *event)
{
	struct kjvm_access *request = with_asker(event), *copy = held;
	struct kjvm_ruling *answer = kmalloc(pinned(event), GFP_ATOMIC | __GFP_NOWARN);

	if (!answer)
		return false;
	kref_init(&answer->refs);
	kref_get(&answer->refs);
	init_completion(&answer->given);
	memcpy(answer->path, request->path, request->path_length);
	request->answer = answer;
	*copy = *request;
	copy->path = answer->path;
	path_get(&copy->file);
	return true;
}

static void free_answer(struct kref *refs)
{
	kfree(container_of(refs, struct kjvm_ruling, refs));
}

static void release(void *held, int decision)
{
	struct kjvm_access *request = held;

	path_put(&request->file);
	request->answer->decision = decision;
	complete(&request->answer->given);
	kref_put(&request->answer->refs, free_answer);
}

const struct kjvm_event_type kjvm_request_events = {
	.held_size = sizeof(struct kjvm_access),
	.flow = flow,
	.traits = traits,
	.pinned = pinned,
	.hold = hold,
	.release = release,
};

int kjvm_await_decision(struct kjvm_access *request, long timeout, int fallback)
{
	struct kjvm_ruling *answer = request->answer;
	int decision = fallback;

	if (wait_for_completion_killable_timeout(&answer->given, timeout) > 0)
		decision = answer->decision;
	kref_put(&answer->refs, free_answer);
	return decision;
}

/* The first argument of each native is the object that the carrier made for this call. */
static __always_inline int with_request(struct kjvm_thread *thread, union kjvm_slot *args,
					kjvm_event_fn *fn)
{
	int status = args[0].ref ? kjvm_with_event(thread, args, fn) : -ESTALE;

	if (likely(!status))
		return 0;
	return kjvm_throw(thread, KJVM_IllegalStateException, "%s",
			  status == -ETIME ? "the request has been given its failure decision" :
					     "a request can be used only while its handler runs");
}

static int read_fact(struct kjvm_thread *thread, void *event, union kjvm_slot *args)
{
	return kjvm_return_long(thread, with_asker(event)->facts[args[1].u % KJVM_NR_FACTS]);
}

static int fact(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return with_request(thread, args, read_fact);
}

static int test_place(struct kjvm_thread *thread, void *event, union kjvm_slot *args)
{
	const struct kjvm_access *request = event;

	return kjvm_return_int(thread, kjvm_is_in_place(request->file.dentry, args[1].u));
}

static int is_within(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return with_request(thread, args, test_place);
}

/* As with struct text_copy below, the callback finds this from its first member. */
struct comparison {
	union kjvm_slot request;
	const struct inode *inode;
};

static int compare_file(struct kjvm_thread *thread, void *event, union kjvm_slot *args)
{
	const struct dentry *dentry = ((const struct kjvm_access *)event)->file.dentry;
	const struct inode *inode = container_of(args, struct comparison, request)->inode;

	return kjvm_return_int(thread, dentry && inode && d_inode_rcu(dentry) == inode);
}

/* The second argument is a path in UTF-8. */
static int is_at(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct path found = {};
	int status = kjvm_find_file(thread, &args[1], &found, false);
	struct comparison comparison = { args[0], found.dentry ? d_inode(found.dentry) : NULL };

	status = status ?: with_request(thread, &comparison.request, compare_file);
	path_put(&found);
	return status;
}

/*
 * Allocating may sleep, and a request may be used only in atomic context. So a text is measured
 * first, and copied once its Java object is there. The callback finds this structure from its first
 * member, which is passed as the arguments.
 */
struct text_copy {
	union kjvm_slot request;
	bool is_comm;
	u8 all_bits;
	u32 length;
	void *to;
};

static int copy_text(struct kjvm_thread *thread, void *event, union kjvm_slot *args)
{
	struct text_copy *copy = container_of(args, struct text_copy, request);
	const struct kjvm_access *request = event;
	const char *text = copy->is_comm ? with_asker(request)->comm : request->path;

	if (copy->to) {
		memcpy(copy->to, text, copy->length);
		return 0;
	}
	copy->length = copy->is_comm ? strnlen(text, TASK_COMM_LEN) : request->path_length;
	for (u32 i = 0; i < copy->length; i++)
		copy->all_bits |= text[i];
	return 0;
}

static noinline int text_in_two_steps(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct text_copy copy = { args[0], args[1].i };
	int status = with_request(thread, &copy.request, copy_text);
	bool is_ascii = copy.all_bits < 0x80;
	jref result;

	if (status)
		return status;
	result = is_ascii ? kjvm_new_blank_string(thread, copy.length, false) :
			    kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BYTE], copy.length);
	if (!result)
		return -KJVM_THROWN;
	copy.request = args[0];
	copy.to = kjvm_elements(thread, is_ascii ? kjvm_get_ref(thread, result, String_value) :
						   result);
	return with_request(thread, &copy.request, copy_text) ?: kjvm_return_ref(thread, result);
}

/* Copies by words, of which the last may overlap. Returns whether the text is ASCII. */
static __always_inline bool copy_words(u8 *to, const char *from, u32 length)
{
	u64 all_bits = 0;

	for (u32 next = 0; next < length; next += sizeof(u64)) {
		u32 at = min_t(u32, next, length - sizeof(u64));
		u64 word = get_unaligned((const u64 *)(from + at));

		put_unaligned(word, (u64 *)(to + at));
		all_bits |= word;
	}
	return !(all_bits & REPEAT_BYTE(0x80));
}

/*
 * Making the path's String is much of what an open costs. So this makes it in one step, if the
 * CPU's buffer has room, which is no GC point. Returns -EAGAIN if it cannot.
 */
static __always_inline int path_at_once(struct kjvm_thread *thread, void *event,
					union kjvm_slot *args)
{
	const struct kjvm_access *request = event;
	struct kjvm_vm *vm = thread->vm;
	const struct kjvm_class *bytes = vm->arrays[KJVM_T_BYTE], *strings = vm->known[KJVM_String];
	u32 length = request->path_length, size = kjvm_array_size(bytes, length);
	struct kjvm_object *array;
	jref value, string;
	bool is_ascii;

	if (unlikely(length < sizeof(u64)))
		return -EAGAIN;
	value = kjvm_heap_bump(vm->heap.buffer, size + strings->instance_size);
	if (unlikely(!value))
		return -EAGAIN;
	string = kjvm_ref_at(kjvm_offset_of(value) + size);
	array = kjvm_object(&vm->heap.objects, value);
	array->length = length;
	is_ascii = copy_words((u8 *)array + KJVM_ELEMENTS_OFFSET, request->path, length);
	kjvm_set_header(array, bytes);
	kjvm_set_header(kjvm_object(&vm->heap.objects, string), strings);
	kjvm_set_ref(thread, string, String_value, value);
	/* A String's fields are final, so no other thread may see them unset. */
	smp_wmb();
	return kjvm_return_ref(thread, likely(is_ascii) ? string : value);
}

/* Returns the task's name or the path: a String if it is ASCII, and else a byte[]. */
static int text(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (likely(args[0].ref && !args[1].i && !kjvm_with_event(thread, args, path_at_once)))
		return 0;
	return text_in_two_steps(thread, args);
}

static const struct kjvm_native methods[] = {
	{ "fact", "(Ljava/lang/Object;I)J", fact, KJVM_NATIVE_LEAF },
	{ "isWithin", "(Ljava/lang/Object;I)Z", is_within, KJVM_NATIVE_LEAF },
	{ "isAt", "(Ljava/lang/Object;[B)Z", is_at },
	{ "text", "(Ljava/lang/Object;Z)Ljava/lang/Object;", text, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(PolicyRequest, "kjvm/security/Request", methods);
