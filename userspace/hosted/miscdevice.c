// SPDX-License-Identifier: GPL-2.0
/* Loads the module and keeps the descriptors of its device, as the kernel would. */

#include <stdlib.h>
#include <unistd.h>

#include <linux/cred.h>
#include <linux/kref.h>
#include <linux/miscdevice.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "hosted.h"

#define NR_DESCRIPTORS 64

/*
 * An ioctl holds a reference, so that a close() on another thread does not free the file under it.
 */
struct open_file {
	struct kref refs;
	struct file file;
};

static DEFINE_MUTEX(lock);	/* guards the next two */
static struct miscdevice *device;
static struct open_file *descriptors[NR_DESCRIPTORS];
static atomic_t nr_files;

int misc_register(struct miscdevice *new)
{
	device = new;
	return 0;
}

void misc_deregister(struct miscdevice *old)
{
	device = NULL;
}

kuid_t current_euid(void)
{
	return (kuid_t){ geteuid() };
}

pid_t pid_vnr(struct pid *pid)
{
	return getpid();
}

/* Unloads the module at exit. That frees the class library, which reports any leaked memory. */
static void unload_if_unused(void)
{
	if (device && !atomic_read(&nr_files))
		hosted_module_exit();
}

static int load(void)
{
	int err;

	if (device)
		return 0;
	err = hosted_module_init();
	if (!err && HOSTED_CHECKS)
		atexit(unload_if_unused);
	return err;
}

static int open_locked(void)
{
	struct open_file *open;
	int descriptor = 0, err;

	while (descriptors[descriptor])
		if (++descriptor == NR_DESCRIPTORS)
			return -EMFILE;
	open = kzalloc(sizeof(*open), GFP_KERNEL);
	if (!open)
		return -ENOMEM;
	err = device->fops->open(NULL, &open->file);
	if (err) {
		kfree(open);
		return err;
	}
	kref_init(&open->refs);
	atomic_inc(&nr_files);
	descriptors[descriptor] = open;
	return descriptor;
}

int hosted_open(void)
{
	int result;

	mutex_lock(&lock);
	result = load() ?: open_locked();
	mutex_unlock(&lock);
	return result;
}

static void release(struct kref *refs)
{
	struct open_file *open = container_of(refs, struct open_file, refs);

	device->fops->release(NULL, &open->file);
	kfree(open);
	atomic_dec(&nr_files);
}

/* Returns a reference: a new one, or if @closing, the descriptor's own. */
static struct open_file *get_file(unsigned int descriptor, bool closing)
{
	struct open_file *open;

	if (descriptor >= NR_DESCRIPTORS)
		return NULL;
	mutex_lock(&lock);
	open = descriptors[descriptor];
	if (closing)
		descriptors[descriptor] = NULL;
	else if (open)
		kref_get(&open->refs);
	mutex_unlock(&lock);
	return open;
}

long hosted_ioctl(int descriptor, unsigned long request, void *argument)
{
	struct open_file *open = get_file(descriptor, false);
	long result;

	if (!open)
		return -EBADF;
	current->signalled = false;
	result = device->fops->unlocked_ioctl(&open->file, request, (unsigned long)argument);
	kref_put(&open->refs, release);
	return result == -ERESTARTSYS ? -EINTR : result;
}

int hosted_close(int descriptor)
{
	struct open_file *open = get_file(descriptor, true);

	if (!open)
		return -EBADF;
	kref_put(&open->refs, release);
	return 0;
}
