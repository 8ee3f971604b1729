/* SPDX-License-Identifier: GPL-2.0 */
/* Memory cgroups do nothing here, since the host charges the process's own cgroup anyway. */
#ifndef HOSTED_LINUX_MEMCONTROL_H
#define HOSTED_LINUX_MEMCONTROL_H

#include <linux/sched.h>

struct mem_cgroup;

static inline struct mem_cgroup *get_mem_cgroup_from_mm(struct mm_struct *mm) { return NULL; }
static inline struct mem_cgroup *set_active_memcg(struct mem_cgroup *memcg) { return NULL; }
static inline void mem_cgroup_put(struct mem_cgroup *memcg) { }

#endif
