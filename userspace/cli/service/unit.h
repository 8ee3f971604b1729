/* SPDX-License-Identifier: GPL-2.0 */
/* What the systemd unit runs. @name is the script's. */
#ifndef KJVM_UNIT_H
#define KJVM_UNIT_H

#include <stdbool.h>

/* Whether the unit's script still runs from before, and only its watcher has to be replaced. */
bool unit_is_resuming(const char *name);

/* Tells systemd why the script did not start. */
void unit_report_failure(const char *why);

/* Follows the script and its successors to their end. Returns an exit status, or fails. */
int unit_watch(const char *name, bool is_resuming);

/* For whenever systemd ends the unit @unit: stops the script, if that is what was asked for. */
int unit_leave(const char *name, const char *unit);

#endif
