/* SPDX-License-Identifier: GPL-2.0 */
/* The heap verifier, behind -XX:+VerifyBeforeGC and -XX:+VerifyAfterGC. */
#ifndef KJVM_GC_VERIFY_H
#define KJVM_GC_VERIFY_H

struct kjvm_collector;

/* The exit status of a VM whose heap is corrupt: that of a process that aborts. */
#define KJVM_CORRUPT_HEAP_STATUS 134

/**
 * kjvm_verify_heap() - check all that the collectors rely on
 * @gc: the collector, with its buffers retired
 * @when: "before" or "after", for the report
 *
 * Reports the first fault on stderr, and ends the VM.
 *
 * Context: During a pause. May sleep.
 * Return: 0, or -EINTR if the VM has ended.
 */
int kjvm_verify_heap(struct kjvm_collector *gc, const char *when);

#endif
