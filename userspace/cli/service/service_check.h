/* SPDX-License-Identifier: GPL-2.0 */
/* Finding what "kjvm start" would refuse in a service file, with no need of root or the module. */
#ifndef KJVM_SERVICE_CHECK_H
#define KJVM_SERVICE_CHECK_H

#include "service_file.h"

/* Gives each wrong setting its problem. The working folder must be the file's. */
int service_check(struct service_file *file);

#endif
