/* SPDX-License-Identifier: GPL-2.0 */
/* Which VM "kjvm start --replace" means. */
#ifndef KJVM_PREDECESSOR_H
#define KJVM_PREDECESSOR_H

#include "cmdline.h"
#include "libkjvm.h"

/* Sets *@id, to 0 if there is none. Its name is added to a @line that has no --name. */
int find_predecessor(struct libkjvm *kjvm, struct command_line *line, uint32_t *id);

#endif
