/* SPDX-License-Identifier: GPL-2.0 */
/* Changing the operations of code that threads may be running. */
#ifndef KJVM_EXEC_CODE_FUSE_H
#define KJVM_EXEC_CODE_FUSE_H

#include "exec/code/op_info.h"
#include "runtime/thread.h"

/*
 * Changes the operation of @insn, an instruction of the top frame, to @op, and fuses it
 * again with its neighbours. The caller has already written the operands. Returns @op.
 */
enum kjvm_op kjvm_publish(struct kjvm_thread *thread, struct kjvm_insn *insn, enum kjvm_op op);

/* Fuses each instruction from unit @from up to @to with those after it. Any context. */
void kjvm_fuse(struct kjvm_code *code, u32 from, u32 to);

#endif
