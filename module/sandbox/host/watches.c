// SPDX-License-Identifier: GPL-2.0
/*
 * Watching folders. A module cannot use inotify, so this builds the part of it that Java needs on
 * fsnotify, which inotify is built on too. The events have inotify's form and bits.
 */

#include <linux/file.h>
#include <linux/fsnotify_backend.h>
#include <linux/inotify.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#include "sandbox/host/internal.h"

#define MAX_WATCHES	8192
#define FOLDER_EVENTS \
	(FS_MODIFY | FS_ATTRIB | FS_MOVED_FROM | FS_MOVED_TO | FS_CREATE | FS_DELETE)

/**
 * struct kjvm_queue - some watches and their events
 * @group: its last reference frees the queue, and each watch has one
 * @watches_lock: guards @watches and the three numbers
 * @watches: those that Java has not cancelled
 * @nr_watches: how many there are
 * @most_watches: the most that there ever were
 * @last_number: of the newest watch
 * @readers: they wait here for an event
 * @lock: guards the rest
 * @has_overflowed: events were lost after those in @events
 * @size: the bytes that are used in @events
 * @newest: the offset of the last event
 * @events: each is a struct inotify_event with its name
 */
struct kjvm_queue {
	struct fsnotify_group *group;
	struct mutex watches_lock;
	struct list_head watches;
	u32 nr_watches, most_watches;
	int last_number;
	wait_queue_head_t readers;
	spinlock_t lock;
	bool has_overflowed;
	u32 size, newest;
	u8 events[KJVM_QUEUE_COST - SZ_2K] __aligned(4);
};

/**
 * struct watch - one folder of a queue
 * @mark: the queue's list has a reference to it
 * @node: in that list
 * @folder: only for comparing. NULL once the kernel has ended the watch.
 * @number: what Java calls it
 * @wanted: the events to report. The mark asks for all, since a module cannot change its mask.
 * @names: the only names to report, each followed by a NUL, and then a second NUL. Empty for all.
 */
struct watch {
	struct fsnotify_mark mark;
	struct list_head node;
	const struct inode *folder;
	int number;
	u32 wanted;
	char names[];
};

/* The queues that the kernel has yet to free, which it does by calling us. */
static atomic_t nr_queues;

static void add_event(struct kjvm_queue *queue, int number, u32 mask, struct kjvm_name name)
{
	struct inotify_event header = { number, mask, .len = ALIGN(name.length, 4) };
	u32 size = sizeof(header) + header.len;
	u8 *event;

	spin_lock(&queue->lock);
	event = queue->events + queue->size;
	if (queue->has_overflowed || size > sizeof(queue->events) - queue->size) {
		queue->has_overflowed = true;
	} else {
		memset(event, 0, size);
		memcpy(event, &header, sizeof(header));
		memcpy(event + sizeof(header), name.bytes, name.length);
		/* An event that repeats the last unread one tells nothing new. */
		if (!queue->size || memcmp(queue->events + queue->newest, event, size)) {
			queue->newest = queue->size;
			queue->size += size;
		}
	}
	spin_unlock(&queue->lock);
	wake_up_all(&queue->readers);
}

static int read_events(struct kjvm_queue *queue, u8 *to, u32 room)
{
	static const struct inotify_event overflow = { -1, IN_Q_OVERFLOW };
	u32 taken = 0;

	spin_lock(&queue->lock);
	while (taken < queue->size) {
		const struct inotify_event *event = (const void *)queue->events + taken;

		if (sizeof(*event) + event->len > room - taken)
			break;
		taken += sizeof(*event) + event->len;
	}
	memcpy(to, queue->events, taken);
	queue->size -= taken;
	queue->newest -= taken;
	memmove(queue->events, queue->events + taken, queue->size);
	if (!queue->size && queue->has_overflowed && sizeof(overflow) <= room - taken) {
		memcpy(to + taken, &overflow, sizeof(overflow));
		taken += sizeof(overflow);
		queue->has_overflowed = false;
	}
	spin_unlock(&queue->lock);
	return taken ?: -EAGAIN;
}

static bool is_readable(struct kjvm_queue *queue)
{
	bool readable;

	spin_lock(&queue->lock);
	readable = queue->size || queue->has_overflowed;
	spin_unlock(&queue->lock);
	return readable;
}

/* A killed VM's threads are sent SIGKILL, which ends this. */
static int wait_for_either(struct kjvm_queue *one, struct kjvm_queue *other)
{
	DEFINE_WAIT(first);
	DEFINE_WAIT(second);
	int count;

	for (;;) {
		prepare_to_wait(&one->readers, &first, TASK_KILLABLE | TASK_NOLOAD);
		prepare_to_wait(&other->readers, &second, TASK_KILLABLE | TASK_NOLOAD);
		count = is_readable(one) + is_readable(other);
		if (count || fatal_signal_pending(current))
			break;
		schedule();
	}
	finish_wait(&one->readers, &first);
	finish_wait(&other->readers, &second);
	return count ?: -EINTR;
}

static struct watch *watch_of(struct fsnotify_mark *mark)
{
	return container_of(mark, struct watch, mark);
}

static bool reports_name(const struct watch *watch, struct kjvm_name name)
{
	for (const char *listed = watch->names; *listed; listed += strlen(listed) + 1)
		if (kjvm_name_equal(kjvm_name_of(listed), name))
			return true;
	return !*watch->names;
}

static int note_event(struct fsnotify_mark *mark, u32 mask, struct inode *inode,
		      struct inode *folder, const struct qstr *entry, u32 cookie)
{
	struct watch *watch = watch_of(mark);
	struct kjvm_name name;

	mask &= READ_ONCE(watch->wanted);
	if (!mask || !entry)
		return 0;
	name = (struct kjvm_name){ entry->name, entry->len };
	if (reports_name(watch, name))
		add_event(mark->group->private, watch->number, mask, name);
	return 0;
}

/* The folder has been removed or unmounted, or the watch cancelled. */
static void note_end(struct fsnotify_mark *mark, struct fsnotify_group *group)
{
	WRITE_ONCE(watch_of(mark)->folder, NULL);
	add_event(group->private, watch_of(mark)->number, IN_IGNORED, KJVM_NAME(""));
}

static void free_watch(struct fsnotify_mark *mark)
{
	kfree(watch_of(mark));
}

static void free_queue(struct fsnotify_group *group)
{
	kvfree(group->private);
	if (atomic_dec_and_test(&nr_queues))
		wake_up_var(&nr_queues);
}

void kjvm_host_exit(void)
{
	wait_var_event(&nr_queues, !atomic_read(&nr_queues));
	/* The worker that has freed the last queue may still be in our code. */
	fsnotify_wait_marks_destroyed();
}

static const struct fsnotify_ops watch_ops = {
	.handle_inode_event = note_event,
	.freeing_mark = note_end,
	.free_mark = free_watch,
	.free_group_priv = free_queue,
};

int kjvm_queue_create(struct kjvm_host_file *file)
{
	struct kjvm_queue *queue;

	queue = kvzalloc(sizeof(*queue), GFP_KERNEL_ACCOUNT | KJVM_GFP_MAY_FAIL | __GFP_NOWARN);
	if (!queue)
		return -ENOMEM;
	queue->group = fsnotify_alloc_group(&watch_ops, FSNOTIFY_GROUP_USER);
	if (IS_ERR(queue->group)) {
		kvfree(queue);
		return -ENOMEM;
	}
	atomic_inc(&nr_queues);
	queue->group->private = queue;
	mutex_init(&queue->watches_lock);
	INIT_LIST_HEAD(&queue->watches);
	init_waitqueue_head(&queue->readers);
	spin_lock_init(&queue->lock);
	file->queue = queue;
	return 0;
}

static void remove_watch(struct kjvm_queue *queue, struct watch *watch)
{
	list_del(&watch->node);
	queue->nr_watches--;
	fsnotify_destroy_mark(&watch->mark, queue->group);
	fsnotify_put_mark(&watch->mark);
}

void kjvm_queue_destroy(struct kjvm_queue *queue)
{
	struct watch *watch, *next;

	list_for_each_entry_safe(watch, next, &queue->watches, node) {
		remove_watch(queue, watch);
		cond_resched();
	}
	/* The kernel frees marks later. Waiting keeps a program from piling up closed queues. */
	if (queue->last_number)
		fsnotify_wait_marks_destroyed();
	fsnotify_put_group(queue->group);
}

static int unwatch(struct kjvm_queue *queue, int number)
{
	struct watch *watch;
	int err = -EINVAL;

	if (mutex_lock_killable(&queue->watches_lock))
		return -EINTR;
	list_for_each_entry(watch, &queue->watches, node) {
		if (watch->number == number) {
			remove_watch(queue, watch);
			err = 0;
			break;
		}
	}
	mutex_unlock(&queue->watches_lock);
	return err;
}

/* Also clears away the watches that the kernel has ended. */
static struct watch *find_watch(struct kjvm_queue *queue, const struct inode *folder)
{
	struct watch *watch, *next;

	list_for_each_entry_safe(watch, next, &queue->watches, node) {
		if (READ_ONCE(watch->folder) == folder)
			return watch;
		if (!READ_ONCE(watch->folder))
			remove_watch(queue, watch);
	}
	return NULL;
}

static int add_watch(struct kjvm_host_work *work, struct inode *folder, struct kjvm_name names)
{
	u32 wanted = work->call.request.mode & FOLDER_EVENTS;
	struct kjvm_queue *queue = work->file->queue;
	struct watch *watch = find_watch(queue, folder);
	int err;

	if (watch) {
		WRITE_ONCE(watch->wanted, wanted);
		return watch->number;
	}
	if (queue->nr_watches == MAX_WATCHES || queue->last_number == INT_MAX)
		return -ENOSPC;
	watch = kzalloc(struct_size(watch, names, names.length + 1), GFP_KERNEL_ACCOUNT);
	if (!watch)
		return -ENOMEM;
	memcpy(watch->names, names.bytes, names.length);
	watch->folder = folder;
	watch->number = ++queue->last_number;
	watch->wanted = wanted;
	fsnotify_init_mark(&watch->mark, queue->group);
	watch->mark.mask = FOLDER_EVENTS | FS_EVENT_ON_CHILD;
	err = fsnotify_add_inode_mark(&watch->mark, folder, 0);
	if (err) {
		fsnotify_put_mark(&watch->mark);
		return err;
	}
	list_add(&watch->node, &queue->watches);
	work->is_new_watch = ++queue->nr_watches > queue->most_watches;
	queue->most_watches += work->is_new_watch;
	return watch->number;
}

/* Lists the single files that are granted in the call's path, and returns their folder or NULL. */
static const struct path *list_lone_files(struct kjvm_host_work *work, struct kjvm_name *names)
{
	struct kjvm_name path = kjvm_path_name(&work->call.path);
	const struct kjvm_path_grant *grant;
	const struct path *folder = NULL;
	char *bytes = work->call.data;

	if (path.length == 1)
		path.length = 0;
	*names = (struct kjvm_name){ bytes, 0 };
	list_for_each_entry(grant, &work->host->grants, node) {
		u32 parent = kjvm_parent_length(grant->path), size = strlen(grant->name) + 1;

		if (size == 1 || grant->flags & KJVM_PATH_FROZEN ||
		    !kjvm_name_equal(kjvm_name_slice(grant->path, 0, parent), path) ||
		    (folder && !path_equal(folder, &grant->folder)) ||
		    names->length + size > SZ_16K)
			continue;
		folder = &grant->folder;
		memcpy(bytes + names->length, grant->name, size);
		names->length += size;
	}
	return folder;
}

int kjvm_watch(struct kjvm_host_work *work, const struct path *folder)
{
	struct kjvm_name names = KJVM_NAME("");
	struct file *opened;
	int result;

	if (!work->file || !work->file->queue)
		return -EBADF;
	folder = folder ?: list_lone_files(work, &names);
	if (!folder)
		return -EACCES;
	work->call.refusal = KJVM_NOT_REFUSED;
	if (!d_can_lookup(folder->dentry))
		return -ENOTDIR;
	/* Whoever may list a folder may watch it. Opening it asks the security modules too. */
	opened = file_open_root(folder, "", O_RDONLY | O_DIRECTORY, 0);
	if (IS_ERR(opened))
		return PTR_ERR(opened);
	result = mutex_lock_killable(&work->file->queue->watches_lock);
	if (!result) {
		result = add_watch(work, d_inode(folder->dentry), names);
		mutex_unlock(&work->file->queue->watches_lock);
	}
	__fput_sync(opened);
	return result;
}

s64 kjvm_host_on_queue(struct kjvm_host_work *work)
{
	const struct kjvm_file_request *request = &work->call.request;
	struct kjvm_queue *queue = work->file->queue;

	switch (request->op) {
	case KJVM_FD_READ:
		return read_events(queue, work->call.data,
				   min_t(u64, request->length, sizeof(work->call.data)));
	case KJVM_FD_WRITE:
		add_event(queue, 0, 0, KJVM_NAME(""));
		return request->length;
	case KJVM_QUEUE_UNWATCH:
		return unwatch(queue, request->offset);
	case KJVM_QUEUE_WAIT:
		if (!work->other_file || !work->other_file->queue)
			return -EBADF;
		return wait_for_either(queue, work->other_file->queue);
	default:
		return -EINVAL;
	}
}
