/* SPDX-License-Identifier: GPL-2.0 */
/* Background threads of the tool, which never receive signals. */
#ifndef KJVM_BACKGROUND_H
#define KJVM_BACKGROUND_H

#include <pthread.h>

/* Without @joinable, the thread is detached. */
int start_background_thread(void *(*run)(void *argument), void *argument, pthread_t *joinable);

#endif
