// SPDX-License-Identifier: GPL-2.0
/* The operations on an open file or folder. */

#include <linux/file.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "sandbox/host/internal.h"

/* The names from @start to @end are yet to be given out. Each is followed by a NUL. */
struct kjvm_listing {
	struct dir_context context;
	u32 start, end;
	bool has_seen_entry;
	char names[SZ_1K - 64];
};

int kjvm_host_put_file(struct kjvm_host_file *file)
{
	int err = 0;

	if (!file || !refcount_dec_and_test(&file->refs.refcount))
		return 0;
	if (file->queue)
		kjvm_queue_destroy(file->queue);
	if (file->file) {
		/*
		 * A kernel thread's fput() leaves the work for later. Until then the file could
		 * not be executed, nor its mount be unmounted. So we drop the last reference.
		 */
		err = filp_close(get_file(file->file), file->file);
		__fput_sync(file->file);
	}
	kfree(file->listing);
	kvfree(file);
	return err;
}

static ssize_t transfer_at(struct file *file, struct kjvm_host_call *call, loff_t *position)
{
	size_t size = min_t(u64, call->request.length, sizeof(call->data));

	if (call->request.op == KJVM_FD_WRITE)
		return file->f_mode & FMODE_WRITE ? kernel_write(file, call->data, size, position) :
						    -EBADF;
	if (!(file->f_mode & FMODE_READ))
		return -EBADF;
	return d_is_dir(file->f_path.dentry) ? -EISDIR :
					       kernel_read(file, call->data, size, position);
}

static ssize_t transfer_at_position(struct file *file, struct kjvm_host_call *call)
{
	loff_t position = file->f_pos;
	ssize_t count = transfer_at(file, call, &position);

	if (count >= 0)
		file->f_pos = position;
	return count;
}

static bool add_name(struct dir_context *context, const char *bytes, int length, loff_t offset,
		     u64 number, unsigned int type)
{
	struct kjvm_listing *listing = container_of(context, struct kjvm_listing, context);
	struct kjvm_name name = { bytes, length };

	/* Only a damaged or hostile file system has names that are too long or not plain. */
	if (length > 0 && length < sizeof(listing->names) && !memchr(bytes, '/', length) &&
	    !memchr(bytes, '\0', length) && !kjvm_name_is(name, ".") && !kjvm_name_is(name, "..")) {
		if (length >= sizeof(listing->names) - listing->end)
			return false;
		memcpy(listing->names + listing->end, bytes, length);
		listing->end += length;
		listing->names[listing->end++] = '\0';
	}
	listing->has_seen_entry = true;
	return true;
}

static int next_name(struct kjvm_host_file *folder, struct kjvm_host_call *call)
{
	struct kjvm_listing *listing = folder->listing;
	int length;

	if (!listing) {
		listing = kzalloc(sizeof(*listing), GFP_KERNEL_ACCOUNT);
		if (!listing)
			return -ENOMEM;
		listing->context.actor = add_name;
		folder->listing = listing;
	}
	while (listing->start == listing->end) {
		int err;

		listing->start = 0;
		listing->end = 0;
		listing->has_seen_entry = false;
		err = fatal_signal_pending(current) ? -EINTR :
						      iterate_dir(folder->file, &listing->context);
		/* A folder that has been removed is empty. */
		if (err || !listing->has_seen_entry)
			return err == -ENOENT ? 0 : err;
		cond_resched();
	}
	length = strscpy(call->data, listing->names + listing->start, KJVM_PATH_MAX);
	listing->start += length + 1;
	return length;
}

static s64 use_position(struct kjvm_host_file *open, struct kjvm_host_call *call)
{
	const struct kjvm_file_request *request = &call->request;
	struct file *file = open->file;
	s64 result;

	if (mutex_lock_killable(&file->f_pos_lock))
		return -EINTR;
	if (request->op == KJVM_FD_NEXT_NAME)
		result = next_name(open, call);
	else if (request->op == KJVM_FD_SEEK)
		result = vfs_llseek(file, request->offset,
				    request->flags & KJVM_RELATIVE ? SEEK_CUR : SEEK_SET);
	else
		result = transfer_at_position(file, call);
	mutex_unlock(&file->f_pos_lock);
	return result;
}

/* The lock belongs to the open file, as with F_OFD_SETLK, and conflicts with those of processes. */
static int set_lock(struct file *file, const struct kjvm_file_request *request)
{
	struct file_lock *lock;
	int err;

	if (request->offset < 0 || request->length < 0)
		return -EINVAL;
	if ((request->mode == F_RDLCK && !(file->f_mode & FMODE_READ)) ||
	    (request->mode == F_WRLCK && !(file->f_mode & FMODE_WRITE)))
		return -EBADF;
	lock = locks_alloc_lock();
	if (!lock)
		return -ENOLCK;
	LOCK_FIELD(lock, owner) = file;
	LOCK_FIELD(lock, file) = file;
	LOCK_FIELD(lock, pid) = current->tgid;
	LOCK_FIELD(lock, flags) = FL_POSIX | FL_OFDLCK;
	LOCK_FIELD(lock, type) = request->mode;
	lock->fl_start = request->offset;
	lock->fl_end = !request->length || request->length >= OFFSET_MAX - request->offset ?
		       OFFSET_MAX : request->offset + request->length - 1;
	err = vfs_lock_file(file, F_SETLK, lock, NULL);
	locks_free_lock(lock);
	return err == -EACCES || err > 0 ? -EAGAIN : err;
}

s64 kjvm_host_on_file(struct kjvm_host_work *work)
{
	struct kjvm_file_request *request = &work->call.request;
	struct file *file = work->file->file;
	loff_t offset = request->offset;

	switch (request->op) {
	case KJVM_FD_READ:
	case KJVM_FD_WRITE:
		if (offset != KJVM_AT_POSITION)
			return offset < 0 ? -EINVAL : transfer_at(file, &work->call, &offset);
		fallthrough;
	case KJVM_FD_SEEK:
	case KJVM_FD_NEXT_NAME:
		return use_position(work->file, &work->call);
	case KJVM_FD_STAT:
		return kjvm_read_status(&file->f_path, &request->status);
	case KJVM_FD_CHANGE:
		if (work->file->writable)
			return kjvm_change_status(&file->f_path, request->flags, &request->status);
		work->call.refusal = KJVM_REFUSED_WRITE;
		return -EACCES;
	case KJVM_FD_TRUNCATE:
		if (!(file->f_mode & FMODE_WRITE) || request->length < 0)
			return -EINVAL;
		return vfs_truncate(&file->f_path, request->length);
	case KJVM_FD_SYNC:
		return vfs_fsync(file, !!(request->flags & KJVM_DATA_ONLY));
	case KJVM_FD_LOCK:
		return set_lock(file, request);
	default:
		return -EINVAL;
	}
}
