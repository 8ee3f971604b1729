/* SPDX-License-Identifier: GPL-2.0 */
/* What a VM has open: descriptors, and the streams of java.util.zip. */
#ifndef KJVM_NATIVES_IO_FILES_H
#define KJVM_NATIVES_IO_FILES_H

struct kjvm_vm;

int kjvm_open_files_init(struct kjvm_vm *vm);

/* Closes whatever is left. Also after a failed or skipped kjvm_open_files_init(). */
void kjvm_open_files_destroy(struct kjvm_vm *vm);

#endif
