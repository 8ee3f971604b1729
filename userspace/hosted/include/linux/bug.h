/* SPDX-License-Identifier: GPL-2.0 */
/* A warning is a bug, so here it aborts. */
#ifndef HOSTED_LINUX_BUG_H
#define HOSTED_LINUX_BUG_H

#include <linux/printk.h>

__noreturn __cold __printf(3, 4)
void hosted_bug(const char *file, int line, const char *format, ...);

#define WARN(condition, ...) ({					\
	bool _wrong = (condition);				\
								\
	if (unlikely(_wrong))					\
		hosted_bug(__FILE__, __LINE__, __VA_ARGS__);	\
	_wrong;							\
})
#define WARN_ONCE(condition, ...)	WARN(condition, __VA_ARGS__)
#define WARN_ON(condition)		WARN(condition, "%s", #condition)
#define WARN_ON_ONCE(condition)		WARN(condition, "%s", #condition)
#define BUG_ON(condition)		((void)WARN(condition, "%s", #condition))
#define BUG()				hosted_bug(__FILE__, __LINE__, "BUG")

#endif
