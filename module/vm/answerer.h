/* SPDX-License-Identifier: GPL-2.0 */
/* A thread that answers questions from outside the VM. */
#ifndef KJVM_VM_ANSWERER_H
#define KJVM_VM_ANSWERER_H

/* The function of such a kernel thread, for kjvm_question_submit(). */
void kjvm_run_answerer(void *desk);

#endif
