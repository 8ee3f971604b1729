/* SPDX-License-Identifier: GPL-2.0 */
#include <linux/cred.h>

#define CAP_NET_RAW 13
