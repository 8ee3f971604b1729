// SPDX-License-Identifier: GPL-2.0
/* Stands in for module/hooks/net/records.c. No VM has filters here, so no capture ever opens. */
#include <linux/err.h>
#include <linux/types.h>

#include "hooks/net/capture.h"

struct kjvm_capture *kjvm_capture_open(u32 lineage, const struct kjvm_ioc_capture *settings)
{
	return ERR_PTR(-EOPNOTSUPP);
}

u32 kjvm_capture_lineage(const struct kjvm_capture *capture)
{
	return 0;
}

bool kjvm_capture_wait(struct kjvm_capture *capture)
{
	return false;
}

int kjvm_capture_read(struct kjvm_capture *capture, struct kjvm_ioc_read_capture *request)
{
	return -EOPNOTSUPP;
}

void kjvm_capture_stop(struct kjvm_capture *capture) { }
void kjvm_capture_close(struct kjvm_capture *capture) { }
