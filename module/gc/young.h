/* SPDX-License-Identifier: GPL-2.0 */
/* A copying collection of the young generation, by one worker or by several. */
#ifndef KJVM_GC_YOUNG_H
#define KJVM_GC_YOUNG_H

#include "gc/collector.h"

/**
 * kjvm_copy_young() - empty Eden and the occupied survivor space
 * @gc: the collector
 * @shared: whether the gang's helpers take part
 * @ages: receives those of the objects that stay young
 *
 * Context: During the caller's pause. May sleep.
 * Return: 0 or -EINTR; or -ENOSPC if a promotion failed. All references are valid
 * then, but live objects lie in every young space, among stale ones.
 */
int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages);

#endif
