/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The brake keeps a tracer's rings from overflowing. A task that writes to a ring which is half
 * full gets a debt. It pays that debt when it next returns to user space from a system call, a page
 * fault or a uprobe, where it holds no lock: it sleeps until the reader has made room.
 *
 * Nobody waits for a VM that is suspended. If the reader does not finish a batch of events in time,
 * the brake is disabled until the reader is quick again.
 */
#ifndef KJVM_HOOKS_TRACE_BRAKE_H
#define KJVM_HOOKS_TRACE_BRAKE_H

#include "sandbox/sandbox.h"

struct kjvm_brake;
struct tracepoint;

/* Returns a tracepoint of the kernel's image, or NULL. */
struct tracepoint *kjvm_find_tracepoint(const char *name);

/*
 * @patience_ms is how long the reader may take for one batch; with 0, nobody ever waits. Returns
 * NULL if memory is short. Both functions may sleep, and the second accepts NULL.
 */
struct kjvm_brake *kjvm_brake_create(struct kjvm_sandbox *sandbox, u32 patience_ms);
void kjvm_brake_destroy(struct kjvm_brake *brake);

/*
 * The brake watches system calls and page faults only while it has users, because that costs each
 * of them a little. Both functions may sleep. The first returns 0 or -ENOMEM.
 */
int kjvm_brake_add_user(struct kjvm_brake *brake);
void kjvm_brake_remove_user(struct kjvm_brake *brake);

/* Gives the current task a debt. Context: Any. */
void kjvm_brake_apply(struct kjvm_brake *brake);

/*
 * Makes the current task pay its debt, if it has one, on its way back to user space.
 * Context: The task holds no lock, and will return there soon.
 */
void kjvm_brake_collect(struct kjvm_brake *brake);

/* The reader has taken a batch. @has_room says whether the tasks may go on. */
void kjvm_brake_note_progress(struct kjvm_brake *brake, bool has_room);

#endif
