/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel log is stderr. */
#ifndef HOSTED_LINUX_PRINTK_H
#define HOSTED_LINUX_PRINTK_H

#include <linux/types.h>

__printf(1, 2) int printk(const char *format, ...);

#ifndef pr_fmt
#define pr_fmt(format) format
#endif

#define pr_err(format, ...)	printk(pr_fmt(format), ##__VA_ARGS__)
#define pr_warn			pr_err
#define pr_info			pr_err
#define pr_err_ratelimited	pr_err
#define pr_warn_ratelimited	pr_err
#define pr_debug(...)		((void)(0 && printk(__VA_ARGS__)))

#endif
