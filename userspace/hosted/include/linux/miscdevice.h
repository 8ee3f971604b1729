/* SPDX-License-Identifier: GPL-2.0 */
/* The one device, and its open files. */
#ifndef HOSTED_LINUX_MISCDEVICE_H
#define HOSTED_LINUX_MISCDEVICE_H

#include <linux/module.h>
#include <linux/wait.h>

#define MISC_DYNAMIC_MINOR 255

#define EPOLLIN		0x001
#define EPOLLPRI	0x002
#define EPOLLOUT	0x004
#define EPOLLERR	0x008
#define EPOLLHUP	0x010

struct inode;
typedef struct poll_table_struct poll_table;

struct file {
	void *private_data;
};

struct file_operations {
	struct module *owner;
	int (*open)(struct inode *inode, struct file *file);
	int (*release)(struct inode *inode, struct file *file);
	long (*unlocked_ioctl)(struct file *file, unsigned int command, unsigned long argument);
	long (*compat_ioctl)(struct file *file, unsigned int command, unsigned long argument);
	__poll_t (*poll)(struct file *file, poll_table *table);
};

struct miscdevice {
	int minor;
	const char *name;
	const struct file_operations *fops;
	umode_t mode;
};

int misc_register(struct miscdevice *device);
void misc_deregister(struct miscdevice *device);

#define compat_ptr_ioctl		NULL
#define nonseekable_open(inode, file)	0

/* The transport has no poll(). */
static inline void poll_wait(struct file *file, wait_queue_head_t *queue, poll_table *table) { }

#endif
