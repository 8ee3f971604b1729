// SPDX-License-Identifier: GPL-2.0
/*
 * Binding and connecting a Unix socket at a granted path.
 *
 * The kernel takes such an address only as text, which it looks up from the calling thread's root
 * or working folder. If we gave it the program's path, a link could be put in its way after we had
 * checked it. So for the length of the call, the thread's root and working folder are the very
 * place that the walk has found, and the text names nothing beyond that.
 */

#include <linux/fs_struct.h>
#include <linux/net.h>
#include <linux/un.h>

#include "sandbox/host/internal.h"

/* take_umask() has given the thread a root and a working folder of its own. */
static void swap_folders(struct path *root, struct path *working)
{
	struct fs_struct *fs = current->fs;

	kjvm_lock_fs(fs);
	swap(fs->root, *root);
	swap(fs->pwd, *working);
	kjvm_unlock_fs(fs);
}

static int call_at(const struct path *place, const char *text, struct file *file, bool is_bind)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct path root = *place, working = *place;
	struct socket *sock = sock_from_file(file);
	int err;

	/* Folders that are shared would be init's, and those of every kernel thread. */
	if (WARN_ON_ONCE(READ_ONCE(current->fs->users) != 1))
		return -EINVAL;
	if (strscpy(address.sun_path, text, sizeof(address.sun_path)) <= 0)
		return -ENAMETOOLONG;
	path_get(&root);
	path_get(&working);
	swap_folders(&root, &working);
	err = is_bind ? kernel_bind(sock, (void *)&address, sizeof(address)) :
			kernel_connect(sock, (void *)&address, sizeof(address), O_NONBLOCK);
	swap_folders(&root, &working);
	path_put(&working);
	path_put(&root);
	return err;
}

int kjvm_bind_at(const struct kjvm_place *place, struct file *socket)
{
	return call_at(&place->folder, place->name, socket, true);
}

int kjvm_connect_at(const struct kjvm_place *place, struct file *socket)
{
	return d_is_special(place->path.dentry) ? call_at(&place->path, "/", socket, false) :
						  -ECONNREFUSED;
}
