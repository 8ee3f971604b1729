// SPDX-License-Identifier: GPL-2.0
/* The module, and its device /dev/kjvm. */

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/bridge/bridge.h"
#include "hooks/net/capture.h"
#include "lib/release.h"
#include "sandbox/host/host.h"
#include "sandbox/memory/quota.h"
#include "sandbox/threads/cgroup_mirror.h"

static int kjvm_open(struct inode *inode, struct file *file)
{
	struct kjvm_client *client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);

	if (!client)
		return -ENOMEM;
	spin_lock_init(&client->lock);
	file->private_data = client;
	return nonseekable_open(inode, file);
}

static int kjvm_release(struct inode *inode, struct file *file)
{
	struct kjvm_client *client = kjvm_client_of(file);

	kjvm_client_close_report(client);
	if (client->capture)
		kjvm_capture_close(client->capture);
	kjvm_client_abandon_question(client);
	if (client->own)
		kjvm_instance_release(client->own);
	if (client->followed)
		kjvm_instance_put(client->followed);
	kfree(client);
	return 0;
}

static const struct file_operations kjvm_file_operations = {
	.owner		= THIS_MODULE,
	.open		= kjvm_open,
	.release	= kjvm_release,
	.unlocked_ioctl	= kjvm_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
	.poll		= kjvm_poll_events,
};

static struct miscdevice kjvm_device = {
	.minor	= MISC_DYNAMIC_MINOR,
	.name	= KJVM_DEVICE_NAME,
	.fops	= &kjvm_file_operations,
	.mode	= 0600,
};

static int __init kjvm_module_init(void)
{
	kjvm_name_hash_init();
	kjvm_quota_init();
	return kjvm_bridge_init() ?: misc_register(&kjvm_device);
}

/*
 * No VM is running now: open files keep the module loaded, and so do resident VMs until they end.
 */
static void __exit kjvm_module_exit(void)
{
	misc_deregister(&kjvm_device);
	kjvm_residents_exit();
	kjvm_host_exit();
	kjvm_mirrors_exit();
	kjvm_drop_current_library();
}

module_init(kjvm_module_init);
module_exit(kjvm_module_exit);

MODULE_DESCRIPTION("A Java virtual machine");
MODULE_LICENSE("GPL");
MODULE_VERSION(KJVM_RELEASE);
