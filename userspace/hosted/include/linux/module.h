/* SPDX-License-Identifier: GPL-2.0 */
/* The module is loaded when its device is first opened. */
#ifndef HOSTED_LINUX_MODULE_H
#define HOSTED_LINUX_MODULE_H

#include <linux/kernel.h>

struct module;

int hosted_module_init(void);
void hosted_module_exit(void);

#define module_init(fn)		int hosted_module_init(void) { return fn(); }
#define module_exit(fn)		void hosted_module_exit(void) { fn(); }

#define THIS_MODULE		((struct module *)NULL)
#define __module_get(module)	((void)0)
#define module_put(module)	((void)0)
#define is_module_sig_enforced()	false
#define MODULE_LICENSE(text)	static_assert(sizeof(text))
#define MODULE_DESCRIPTION	MODULE_LICENSE
#define MODULE_VERSION		MODULE_LICENSE

#endif
