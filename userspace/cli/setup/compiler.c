// SPDX-License-Identifier: GPL-2.0
/* Reading the settings of the kernel and the module that decide whether methods are compiled. */
#include <stdlib.h>
#include <unistd.h>

#include "common/file.h"
#include "compiler.h"

#define SYSCTLS		"/proc/sys/net/core/"
#define PARAMETERS	"/sys/module/kjvm/parameters/"

/* The file's first character, or 0 if it cannot be read. Only root can read some of these. */
static char setting(const char *path)
{
	struct buffer contents = {};
	char first = file_read(path, &contents) ? 0 : buffer_text(&contents)[0];

	buffer_free(&contents);
	return first;
}

const char *why_no_compiler(void)
{
	if (setting(SYSCTLS "bpf_jit_enable") == '0')
		return "the kernel's JIT for eBPF is off; as root, run 'sysctl net.core.bpf_jit_enable=1'";
	if (geteuid() && setting(PARAMETERS "unprivileged_compiler") == 'N')
		return "you are not root; root can allow the compiler with 'echo Y >"
		       PARAMETERS "unprivileged_compiler'";
	return NULL;
}

const char *why_hampered_compiler(void)
{
	if (setting(SYSCTLS "bpf_jit_harden") > '0')
		return "net.core.bpf_jit_harden is on, so compiled code is slower, and very large methods stay interpreted";
	return NULL;
}
