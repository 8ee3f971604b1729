// SPDX-License-Identifier: GPL-2.0
/* The operations on a path: each walks to its place, and checks what the grant allows there. */

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/namei.h>

#include "sandbox/host/internal.h"

#define PASSED_OPEN_FLAGS (O_ACCMODE | O_TRUNC | O_APPEND | O_SYNC | O_DIRECTORY)

/* How often to try again when somebody creates a file just as we do. */
#define MAX_CREATE_TRIES 16

static int refuse_write(struct kjvm_host_work *work, const struct kjvm_path *path)
{
	work->call.refusal = KJVM_REFUSED_WRITE;
	if (path != &work->call.path)
		work->call.path = *path;
	return -EACCES;
}

static int check_writable(struct kjvm_host_work *work, const struct kjvm_place *place,
			  const struct kjvm_path *path)
{
	const struct path *nearest = place->path.dentry ? &place->path : &place->folder;

	if (!place->writable)
		return refuse_write(work, path);
	return kjvm_is_ordinary(nearest->dentry->d_sb) ? 0 : -EROFS;
}

/* The same for changing the entry that the place has in its folder. */
static int check_entry(struct kjvm_host_work *work, const struct kjvm_place *place,
		       const struct kjvm_path *path)
{
	if (!place->writable)
		return refuse_write(work, path);
	if (!place->folder.dentry)
		return -EBUSY;
	return kjvm_is_ordinary(place->folder.dentry->d_sb) ? 0 : -EROFS;
}

/*
 * We open the very file whose type we have seen, not its name. Otherwise a device could take its
 * place meanwhile, and merely opening a device can have effects.
 */
static struct file *open_existing(const struct kjvm_place *place,
				  const struct kjvm_file_request *request)
{
	struct dentry *dentry = place->path.dentry;
	struct file *file;

	if (d_is_symlink(dentry))
		return ERR_PTR(-ELOOP);
	if (d_is_dir(dentry) && (request->flags & KJVM_NO_FOLDER || request->open_flags & O_CREAT))
		return ERR_PTR(-EISDIR);
	if (!d_is_dir(dentry) && !d_is_reg(dentry))
		return ERR_PTR(request->open_flags & O_DIRECTORY ? -ENOTDIR : -ENXIO);
	if (request->open_flags & O_CREAT && kjvm_is_planted(place))
		return ERR_PTR(-EACCES);
	file = file_open_root(&place->path, "",
			      (request->open_flags & PASSED_OPEN_FLAGS) | O_LARGEFILE, 0);
	/* Some files of procfs can only be read into the memory of a process. */
	if (!IS_ERR(file) && d_is_reg(dentry) && (file->f_op->read || !file->f_op->read_iter)) {
		__fput_sync(file);
		return ERR_PTR(-ENXIO);
	}
	return file;
}

/* With O_EXCL the kernel neither follows a link nor opens what is there. */
static struct file *open_new(const struct kjvm_place *place,
			     const struct kjvm_file_request *request)
{
	return file_open_root(&place->folder, place->name,
			      (request->open_flags & PASSED_OPEN_FLAGS) | O_CREAT | O_EXCL |
			      O_LARGEFILE, request->mode & S_IALLUGO & ~KJVM_PRIVILEGE_BITS);
}

static bool is_exclusive(const struct kjvm_file_request *request)
{
	return request->open_flags & O_CREAT && request->open_flags & O_EXCL;
}

static int open_place(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	const struct kjvm_file_request *request = &work->call.request;
	bool exists = place->path.dentry;
	struct file *file;

	if (exists && is_exclusive(request))
		return -EEXIST;
	if (!exists && !(request->open_flags & O_CREAT))
		return -ENOENT;
	if (!exists || request->open_flags & (O_ACCMODE | O_TRUNC)) {
		int err = check_writable(work, place, &work->call.path);

		if (err)
			return err;
	}
	file = exists ? open_existing(place, request) : open_new(place, request);
	if (IS_ERR(file))
		return PTR_ERR(file);
	work->created->file = file;
	work->created->writable = place->writable && kjvm_is_ordinary(file_inode(file)->i_sb);
	return 0;
}

static int check_access(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	u32 wanted = work->call.request.mode & (MAY_READ | MAY_WRITE | MAY_EXEC);
	int err = wanted & MAY_WRITE ? check_writable(work, place, &work->call.path) : 0;

	err = err ?: path_permission(&place->path, wanted | MAY_ACCESS);
	return !err && wanted & MAY_WRITE && __mnt_is_readonly(place->path.mnt) ? -EROFS : err;
}

static int read_link(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	DEFINE_DELAYED_CALL(release);
	const char *text = vfs_get_link(place->path.dentry, &release);
	int result = IS_ERR_OR_NULL(text) ? PTR_ERR(text) ?: -EINVAL :
					    strscpy(work->call.data, text, KJVM_PATH_MAX);

	do_delayed_call(&release);
	return result == -E2BIG ? -ENAMETOOLONG : result;
}

static int give_path(struct kjvm_host_call *call)
{
	memcpy(call->data, call->path.bytes, call->path.length);
	return call->path.length;
}

/* A grant of a single file allows nothing but a file in that place. */
static int make_entry(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	struct kjvm_host_call *call = &work->call;
	int err = place->path.dentry ? -EEXIST : check_entry(work, place, &call->path);

	if (err)
		return err;
	if (place->is_lone_file)
		return refuse_write(work, &call->path);
	if (call->request.op == KJVM_FILE_MAKE_FOLDER)
		return kjvm_make_entry(place, S_IFDIR | (call->request.mode & S_IALLUGO), NULL);
	call->other.bytes[call->other.length] = '\0';
	return kjvm_make_entry(place, S_IFLNK | 0777, call->other.bytes);
}

static int bind_socket(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	struct kjvm_host_call *call = &work->call;
	int err = check_entry(work, place, &call->path);

	if (!err && place->is_lone_file)
		err = refuse_write(work, &call->path);
	return err ?: kjvm_bind_at(place, call->socket);
}

static int remove_entry(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	u32 kind = work->call.request.mode;

	return check_entry(work, place, &work->call.path) ?:
	       kjvm_remove_entry(place, kind ? S_ISDIR(kind) : d_is_dir(place->path.dentry));
}

/* Even a link needs a writable source, or its new name would make a read-only file writable. */
static int link_or_rename(struct kjvm_host_work *work, const struct kjvm_place *from)
{
	struct kjvm_host_call *call = &work->call;
	struct kjvm_place to;
	int err = check_entry(work, from, &call->path);

	if (err)
		return err;
	err = kjvm_walk(work, &call->other, false, &to);
	if (call->refusal || (!err && to.is_lone_file && !d_is_reg(from->path.dentry)))
		err = refuse_write(work, &call->other);
	err = err ?: check_entry(work, &to, &call->other);
	if (!err && from->folder.mnt != to.folder.mnt)
		err = -EXDEV;
	if (!err)
		err = call->request.op == KJVM_FILE_LINK ? kjvm_link_entry(from, &to) :
							   kjvm_rename_entry(from, &to);
	kjvm_release_place(&to);
	return err;
}

static s64 act(struct kjvm_host_work *work, const struct kjvm_place *place)
{
	struct kjvm_file_request *request = &work->call.request;

	if (request->op == KJVM_FILE_OPEN)
		return open_place(work, place);
	if (request->op == KJVM_FILE_MAKE_FOLDER || request->op == KJVM_FILE_MAKE_SYMLINK)
		return make_entry(work, place);
	if (request->op == KJVM_FILE_BIND)
		return bind_socket(work, place);
	if (!place->path.dentry)
		return -ENOENT;

	switch (request->op) {
	case KJVM_FILE_STAT:
		return kjvm_read_status(&place->path, &request->status);
	case KJVM_FILE_ACCESS:
		return check_access(work, place);
	case KJVM_FILE_SPACE:
		return kjvm_read_space(&place->path, request->mode);
	case KJVM_FILE_READ_LINK:
		return read_link(work, place);
	case KJVM_FILE_REAL_PATH:
		return give_path(&work->call);
	case KJVM_FILE_CHANGE:
		return check_writable(work, place, &work->call.path) ?:
		       kjvm_change_status(&place->path, request->flags, &request->status);
	case KJVM_FILE_REMOVE:
		return remove_entry(work, place);
	case KJVM_FILE_CONNECT:
		return check_writable(work, place, &work->call.path) ?:
		       kjvm_connect_at(place, work->call.socket);
	case KJVM_FILE_WATCH:
		return kjvm_watch(work, &place->path);
	default:
		return link_or_rename(work, place);
	}
}

static bool follows_last_link(const struct kjvm_file_request *request)
{
	switch (request->op) {
	case KJVM_FILE_OPEN:
		return !is_exclusive(request) && !(request->open_flags & O_NOFOLLOW);
	case KJVM_FILE_READ_LINK:
	case KJVM_FILE_MAKE_FOLDER:
	case KJVM_FILE_MAKE_SYMLINK:
	case KJVM_FILE_LINK:
	case KJVM_FILE_RENAME:
	case KJVM_FILE_REMOVE:
	case KJVM_FILE_BIND:
		return false;
	default:
		return !(request->flags & KJVM_NO_FOLLOW);
	}
}

s64 kjvm_host_on_path(struct kjvm_host_work *work)
{
	struct kjvm_host_call *call = &work->call;
	const struct kjvm_file_request *request = &call->request;
	struct kjvm_place place;
	int tries = 0;
	s64 result;

	do {
		result = kjvm_walk(work, &call->path, follows_last_link(request), &place) ?:
			 act(work, &place);
		kjvm_release_place(&place);
	} while (result == -EEXIST && request->op == KJVM_FILE_OPEN && !is_exclusive(request) &&
		 ++tries < MAX_CREATE_TRIES);

	if (call->refusal == KJVM_REFUSED_ON_THE_WAY && request->op == KJVM_FILE_WATCH)
		return kjvm_watch(work, NULL);
	return result;
}
