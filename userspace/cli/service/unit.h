/* SPDX-License-Identifier: GPL-2.0 */
/* What the systemd unit runs. @name is the script's. */
#ifndef KJVM_UNIT_H
#define KJVM_UNIT_H

#include "cli/control/logs.h"

/* Whether the unit's script still runs from before, and only its watcher has to be replaced. */
bool unit_is_resuming(const char *name);

/* Tells systemd why the script did not start. */
void unit_report_failure(const char *why);

/*
 * Call this before the script is started or replaced. It takes up the log of the VM that the last
 * watcher followed, if that is still there, so that none of its output is lost.
 */
void unit_take_up_log(const char *name, struct log_reader *reader);

/*
 * Follows the VM of @reader, if it has one, and then the script and its successors to their end.
 * Returns an exit status, or fails.
 */
int unit_watch(const char *name, struct log_reader *reader);

/* For whenever systemd ends the unit @unit: stops the script, if that is what was asked for. */
int unit_leave(const char *name, const char *unit);

#endif
