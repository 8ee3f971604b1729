/* SPDX-License-Identifier: GPL-2.0 */
/* What --allow can let a program do. */
#ifndef KJVM_OPTIONS_GRANTS_H
#define KJVM_OPTIONS_GRANTS_H

/* X(NAME, its word in --allow) */
#define KJVM_GRANTS(X) \
	X(NET, "net") X(TRACE, "trace") X(DEVICE, "device") X(SOCKET, "socket") X(POLICY, "policy")

enum kjvm_grant {
#define KJVM_GRANT_ENUM(name, word) KJVM_GRANT_##name,
	KJVM_GRANTS(KJVM_GRANT_ENUM)
#undef KJVM_GRANT_ENUM
	KJVM_NR_GRANTS
};

/* What a user types to get it, such as "--allow net". */
const char *kjvm_grant_option(enum kjvm_grant grant);

#endif
