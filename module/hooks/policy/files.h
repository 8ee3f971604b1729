/* SPDX-License-Identifier: GPL-2.0 */
/* Naming a file as the machine's first process would. */
#ifndef KJVM_HOOKS_POLICY_FILES_H
#define KJVM_HOOKS_POLICY_FILES_H

#include <linux/path.h>

/* Notes which folder is the machine's root, for kjvm_resolve_path(). May sleep. */
void kjvm_note_machine_root(void);

/*
 * Like d_path(), but a chroot of the current task makes no difference. Returns the start of the
 * text in @buffer, or ERR_PTR(-ENAMETOOLONG). May sleep.
 */
char *kjvm_resolve_path(const struct path *path, char *buffer, int size);

#endif
