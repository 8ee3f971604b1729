// SPDX-License-Identifier: GPL-2.0
/*
 * Finding where a path leads, without ever leaving the grants.
 *
 * The kernel is only asked for one plain name at a time, in a folder that we hold, so it never
 * follows a link and never goes up. We resolve a link or ".." by rewriting the path's text and
 * starting again at the root. The new path then gets no further than if the program had named it.
 */

#include <linux/cred.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>

#include "sandbox/host/internal.h"

#define START_AGAIN 1

/**
 * struct walk - a walk in progress
 * @host: whose grants apply
 * @place: how far it has come, if that is within a grant
 * @done: the names that it has passed, with a NUL after them. The root is empty.
 * @rest: those still to come, in the first part of @scratch
 * @scratch: room for two paths
 * @nr_links: how many it has followed
 * @is_frozen: @done is at or under a frozen path
 */
struct walk {
	const struct kjvm_host *host;
	struct kjvm_place *place;
	struct kjvm_path *done;
	const char *rest;
	char *scratch;
	u32 nr_links;
	bool is_frozen;
};

void kjvm_release_place(struct kjvm_place *place)
{
	path_put(&place->path);
	path_put(&place->folder);
	*place = (struct kjvm_place){};
}

static bool is_inside(const struct kjvm_place *place)
{
	return place->path.dentry || place->folder.dentry;
}

static kuid_t owner_of(const struct path *path)
{
	return vfsuid_into_kuid(i_uid_into_vfsuid(mnt_idmap(path->mnt), d_inode(path->dentry)));
}

/* The kernel's own rule for this is not exported, and neither is the sysctl that turns it off. */
bool kjvm_is_planted(const struct kjvm_place *place)
{
	const umode_t shared = S_ISVTX | 0002;

	return place->folder.dentry &&
	       (d_inode(place->folder.dentry)->i_mode & shared) == shared &&
	       !uid_eq(owner_of(&place->path), current_fsuid()) &&
	       !uid_eq(owner_of(&place->path), owner_of(&place->folder));
}

/* Looks for @place->name in @place->folder. A missing name is no error. */
static int look_up(struct kjvm_place *place, bool has_more)
{
	struct path found;
	int err = vfs_path_lookup(place->folder.dentry, place->folder.mnt, place->name,
				  has_more ? LOOKUP_AUTOMOUNT : 0, &found);

	if (err)
		return err == -ENOENT ? 0 : err;
	place->path = found;
	if (!kjvm_is_reachable(found.dentry))
		return -ENXIO;
	return place->is_lone_file && d_is_dir(found.dentry) ? -EISDIR : 0;
}

/* Of the grants for exactly @path, a frozen one counts most, and then a writable one. */
static const struct kjvm_path_grant *find_grant(const struct kjvm_host *host, struct kjvm_name path)
{
	const struct kjvm_path_grant *grant, *best = NULL;

	static_assert(KJVM_PATH_FROZEN > KJVM_PATH_WRITABLE);
	list_for_each_entry(grant, &host->grants, node)
		if (kjvm_name_equal(grant->path, path) && (!best || grant->flags > best->flags))
			best = grant;
	return best;
}

static int enter_grant(struct walk *walk, const struct kjvm_path_grant *grant)
{
	struct kjvm_place *place = walk->place;

	kjvm_release_place(place);
	walk->is_frozen = grant->flags & KJVM_PATH_FROZEN;
	if (walk->is_frozen)
		return 0;
	place->writable = grant->flags & KJVM_PATH_WRITABLE;
	path_get(&grant->folder);
	if (!*grant->name) {
		place->path = grant->folder;
		return 0;
	}
	place->folder = grant->folder;
	place->name = grant->name;
	place->is_lone_file = true;
	return look_up(place, false);
}

/* Moves on to the last name of @walk->done, which is @name. */
static int descend(struct walk *walk, const char *name)
{
	const struct kjvm_path_grant *grant = find_grant(walk->host, kjvm_path_name(walk->done));
	struct kjvm_place *place = walk->place;

	if (walk->is_frozen)
		return 0;
	/* Within one grant, another matters only if it changes what the program may do. */
	if (grant && (!is_inside(place) || grant->flags & KJVM_PATH_FROZEN ||
		      (grant->flags & KJVM_PATH_WRITABLE && !place->writable)))
		return enter_grant(walk, grant);
	if (!is_inside(place))
		return 0;
	path_put(&place->folder);
	place->folder = place->path;
	place->path = (struct path){};
	place->name = name;
	return look_up(place, *walk->rest);
}

/* Replaces the last name that was passed by @text. */
static int rewrite(struct walk *walk, const char *text)
{
	int kept = *text == '/' ? 0 : kjvm_parent_length(kjvm_path_name(walk->done));
	char *joined = walk->scratch + KJVM_PATH_MAX;

	if (snprintf(joined, KJVM_PATH_MAX, "%.*s/%s/%s", kept, walk->done->bytes, text,
		     walk->rest) >= KJVM_PATH_MAX)
		return -ENAMETOOLONG;
	strscpy(walk->scratch, joined, KJVM_PATH_MAX);
	return START_AGAIN;
}

static int follow_link(struct walk *walk)
{
	const struct path *link = &walk->place->path;
	DEFINE_DELAYED_CALL(release);
	const char *text;
	int result;

	if (++walk->nr_links > MAXSYMLINKS || link->mnt->mnt_flags & MNT_NOSYMFOLLOW)
		return -ELOOP;
	if (kjvm_is_planted(walk->place))
		return -EACCES;
	text = vfs_get_link(link->dentry, &release);
	result = IS_ERR_OR_NULL(text) ? PTR_ERR(text) ?: -ELOOP : rewrite(walk, text);
	do_delayed_call(&release);
	return result;
}

static int take_name(struct walk *walk, bool follow)
{
	struct kjvm_name name = { walk->rest, strcspn(walk->rest, "/") };
	struct kjvm_place *place = walk->place;
	struct kjvm_path *done = walk->done;
	char *copy = done->bytes + done->length + 1;
	int err;

	if (is_inside(place) && !place->path.dentry)
		return -ENOENT;
	if (is_inside(place) && !d_can_lookup(place->path.dentry))
		return -ENOTDIR;
	walk->rest += name.length;
	walk->rest += strspn(walk->rest, "/");
	if (kjvm_name_is(name, "."))
		return 0;
	if (kjvm_name_is(name, ".."))
		return rewrite(walk, "");

	/* It fits, since the names passed so far are no longer than the text they came from. */
	copy[-1] = '/';
	memcpy(copy, name.bytes, name.length);
	copy[name.length] = '\0';
	done->length += name.length + 1;
	err = descend(walk, copy);
	if (!err && place->path.dentry && d_is_symlink(place->path.dentry) &&
	    (follow || *walk->rest))
		return follow_link(walk);
	return err;
}

static int walk_from_root(struct walk *walk, bool follow)
{
	int result;

	kjvm_release_place(walk->place);
	walk->done->length = 0;
	walk->is_frozen = false;
	walk->rest = walk->scratch + strspn(walk->scratch, "/");
	result = descend(walk, NULL);
	while (!result && *walk->rest) {
		result = fatal_signal_pending(current) ? -EINTR : take_name(walk, follow);
		cond_resched();
	}
	return result;
}

static bool leads_to_grant(const struct kjvm_host *host, struct kjvm_name path)
{
	const struct kjvm_path_grant *grant;

	list_for_each_entry(grant, &host->grants, node)
		if (!(grant->flags & KJVM_PATH_FROZEN) && grant->path.length > path.length &&
		    grant->path.bytes[path.length] == '/' &&
		    kjvm_name_has_prefix(grant->path, path))
			return true;
	return false;
}

int kjvm_walk(struct kjvm_host_work *work, struct kjvm_path *path, bool follow,
	      struct kjvm_place *place)
{
	struct walk walk = { work->host, place, path, .scratch = (char *)work->call.data };
	int err;

	*place = (struct kjvm_place){};
	memcpy(walk.scratch, path->bytes, path->length);
	walk.scratch[path->length] = '\0';
	do
		err = walk_from_root(&walk, follow);
	while (err == START_AGAIN);

	if (!err && !is_inside(place)) {
		work->call.refusal = leads_to_grant(work->host, kjvm_path_name(path)) ?
				     KJVM_REFUSED_ON_THE_WAY : KJVM_REFUSED_OUTSIDE;
		err = -EACCES;
	}
	/* After a failure the path keeps the names that were not reached. */
	if (*walk.rest || !path->length)
		path->length += scnprintf(path->bytes + path->length, KJVM_PATH_MAX - path->length,
					  "/%s", walk.rest);
	return err;
}
