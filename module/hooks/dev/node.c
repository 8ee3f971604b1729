// SPDX-License-Identifier: GPL-2.0
/*
 * Script devices have a major number and a device class of their own, which exist only while there
 * is such a device. They are not misc devices, because the kernel opens all of those under one
 * mutex. A script that did not answer an open() would then block /dev/kjvm itself.
 */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/namei.h>
#include <linux/slab.h>

#include "hooks/dev/channel.h"
#include "hooks/dev/node.h"
#include "lib/compat.h"
#include "sandbox/sandbox.h"

#define NR_MINORS 256		/* what register_chrdev() gives */

/* @claims is newest first. */
struct kjvm_node_in_dev {
	struct list_head claims;
	umode_t mode;
	u32 minor;
};

/* Guards the rest, and all nodes and claims. Nobody waits for a script under it. */
static DEFINE_MUTEX(nodes_lock);
static struct kjvm_node_in_dev *nodes[NR_MINORS];
static u32 nr_nodes, last_minor;
static struct class *class;
static int major;

static struct kjvm_channel *get_channel(dev_t number)
{
	struct kjvm_node_in_dev *node = MINOR(number) < NR_MINORS ? nodes[MINOR(number)] : NULL;
	struct kjvm_claim *claim;

	if (!node || MAJOR(number) != major)
		return NULL;
	list_for_each_entry(claim, &node->claims, link) {
		if (kjvm_on_duty(claim->sandbox)) {
			kref_get(&claim->channel->refs);
			return claim->channel;
		}
	}
	return NULL;
}

static int open_node(struct inode *inode, struct file *file)
{
	struct kjvm_channel *channel;
	int err;

	if (mutex_lock_killable(&nodes_lock))
		return -EINTR;
	channel = get_channel(inode->i_rdev);
	mutex_unlock(&nodes_lock);
	err = channel ? kjvm_channel_open(channel, file) : -ENODEV;
	kjvm_channel_put(channel);
	return err;
}

static const struct file_operations operations = {
	.owner		= THIS_MODULE,
	.open		= open_node,
	.release	= kjvm_channel_release,
	.read		= kjvm_channel_read,
	.write		= kjvm_channel_write,
	.poll		= kjvm_channel_poll,
};

static char *tell_mode(KJVM_DEVNODE_DEVICE *device, umode_t *mode)
{
	if (mode)
		*mode = (unsigned long)dev_get_drvdata(device);
	return NULL;
}

static int register_driver(void)
{
	major = register_chrdev(0, "kjvm-script", &operations);
	if (major < 0)
		return major == -ENOMEM ? major : -ENOSPC;
	class = kjvm_class_create("kjvm");
	if (IS_ERR(class)) {
		unregister_chrdev(major, "kjvm-script");
		return PTR_ERR(class);
	}
	class->devnode = tell_mode;
	return 0;
}

static void unregister_driver(void)
{
	class_destroy(class);
	unregister_chrdev(major, "kjvm-script");
}

static struct kjvm_claim *newest_claim(const struct kjvm_node_in_dev *node)
{
	return list_first_entry(&node->claims, struct kjvm_claim, link);
}

static int show_node(struct kjvm_node_in_dev *node, const struct kjvm_claim *claim)
{
	node->mode = claim->mode;
	return PTR_ERR_OR_ZERO(device_create(class, NULL, MKDEV(major, node->minor),
					     (void *)(unsigned long)claim->mode, "%s", claim->name));
}

static bool exists_in_dev(const char *name)
{
	char text[sizeof("/dev/") + KJVM_NODE_NAME_SIZE];
	struct path path;
	int err = -ENOENT;

	snprintf(text, sizeof(text), "/dev/%s", name);
	scoped_with_init_fs()
		err = kern_path(text, 0, &path);
	if (err)
		return false;
	path_put(&path);
	return true;
}

static struct kjvm_node_in_dev *new_node(const struct kjvm_claim *claim)
{
	struct kjvm_node_in_dev *node;
	int err;

	if (exists_in_dev(claim->name))
		return ERR_PTR(-EEXIST);
	if (nr_nodes == NR_MINORS)
		return ERR_PTR(-ENOSPC);
	node = kzalloc(sizeof(*node), GFP_KERNEL_ACCOUNT);
	if (!node)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&node->claims);
	/*
	 * Reuse a minor number as late as possible, because an open() of the removed node that had
	 * it may still be in progress.
	 */
	do {
		last_minor = (last_minor + 1) % NR_MINORS;
	} while (nodes[last_minor]);
	node->minor = last_minor;

	err = nr_nodes ? 0 : register_driver();
	if (err)
		goto free_node;
	err = show_node(node, claim);
	if (err)
		goto unregister;
	nodes[node->minor] = node;
	nr_nodes++;
	return node;

unregister:
	if (!nr_nodes)
		unregister_driver();
free_node:
	kfree(node);
	return ERR_PTR(err);
}

static struct kjvm_node_in_dev *node_for(const struct kjvm_claim *claim, u32 *rival)
{
	for (u32 minor = 0; minor < NR_MINORS; minor++) {
		const struct kjvm_claim *other = nodes[minor] ? newest_claim(nodes[minor]) : NULL;

		if (!other || strcmp(other->name, claim->name))
			continue;
		if (kjvm_succeeds(claim->sandbox, other->sandbox))
			return nodes[minor];
		*rival = other->sandbox->id;
		return ERR_PTR(-EBUSY);
	}
	return new_node(claim);
}

int kjvm_claim_name(struct kjvm_claim *claim, u32 *rival)
{
	mutex_lock(&nodes_lock);
	claim->node = node_for(claim, rival);
	if (!IS_ERR(claim->node))
		list_add(&claim->link, &claim->node->claims);
	mutex_unlock(&nodes_lock);
	return PTR_ERR_OR_ZERO(claim->node);
}

void kjvm_unclaim_name(struct kjvm_claim *claim)
{
	struct kjvm_node_in_dev *node = claim->node;

	mutex_lock(&nodes_lock);
	list_del(&claim->link);
	if (list_empty(&node->claims)) {
		device_destroy(class, MKDEV(major, node->minor));
		nodes[node->minor] = NULL;
		kfree(node);
		if (!--nr_nodes)
			unregister_driver();
	} else if (newest_claim(node)->mode != node->mode) {
		/*
		 * The remaining claim asks for other permissions. devtmpfs sets them only when it
		 * creates a node, so create the node again.
		 */
		device_destroy(class, MKDEV(major, node->minor));
		if (show_node(node, newest_claim(node)))
			pr_err("kjvm: cannot make /dev/%s again\n", claim->name);
	}
	mutex_unlock(&nodes_lock);
}
