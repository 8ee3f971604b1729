// SPDX-License-Identifier: GPL-2.0
/* Telling a script why a bridge could not be opened. */
#include "hooks/bridge/bridge.h"
#include "runtime/stack/exception.h"

static const char *missing_from_kernel(void)
{
	if (!KJVM_BPF_CAN_CALL_MODULES)
		return "Linux 6.12 or later, where a BPF program can call kjvm";
	if (!KJVM_HAS_BRIDGE)
		return "a kernel with CONFIG_DEBUG_INFO_BTF_MODULES, where a BPF program can call kjvm";
	return "type information (BTF) in kjvm.ko: build it with pahole, and with headers that have the file vmlinux";
}

int kjvm_bridge_explain(struct kjvm_thread *thread, int err, const char *what)
{
	switch (err) {
	case -ENOMEM:
		return err;
	case -ENOPKG:
		return kjvm_throw(thread, KJVM_UnsupportedOperationException, "%s needs %s", what,
				  missing_from_kernel());
	case -ENOKEY:
	case -EPERM:
		return kjvm_throw(thread, KJVM_SecurityException,
				  "%s needs a BPF program, and whoever started the VM may not load one: that takes CAP_BPF and CAP_PERFMON",
				  what);
	case -EMFILE:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "%s is refused: all VMs together may attach %d BPF programs", what,
				  KJVM_MAX_BRIDGES);
	}
	return kjvm_throw(thread, KJVM_IllegalStateException,
			  "%s is refused by the kernel's BPF, with the error %pe", what, ERR_PTR(err));
}
