/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics that scripts have made with kjvm.Metrics. */
#ifndef KJVM_SCRIPT_METRICS_H
#define KJVM_SCRIPT_METRICS_H

#include "reading.h"

/* Prints the labels that say which VM a series is from. */
typedef void (*vm_labels_fn)(const struct reading *vm);

/*
 * Reads the metrics of these VMs, and prints them in Prometheus's text format. A VM that cannot be
 * read in time is left out, with a warning.
 */
int print_script_metrics(const struct readings *readings, vm_labels_fn print_vm_labels);

#endif
