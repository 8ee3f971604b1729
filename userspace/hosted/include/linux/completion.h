/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting for something to be done. */
#ifndef HOSTED_LINUX_COMPLETION_H
#define HOSTED_LINUX_COMPLETION_H

#include <linux/wait.h>

struct completion {
	unsigned int done;
	wait_queue_head_t wait;
};

void init_completion(struct completion *completion);
void complete(struct completion *completion);
void complete_all(struct completion *completion);
bool try_wait_for_completion(struct completion *completion);
void wait_for_completion(struct completion *completion);

#endif
