/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Letting a VM attach where only BPF programs can: XDP, tc, fentry and the BPF security module.
 * The rules of kjvm.h apply.
 *
 * A module cannot make the system call bpf(), and a script attaches long after its launcher has
 * gone. So the launcher gives the VM a "loader": a BPF program of the type BPF_PROG_TYPE_SYSCALL,
 * which makes that call when the module runs it.
 */
#ifndef _UAPI_KJVM_BRIDGE_H
#define _UAPI_KJVM_BRIDGE_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_BRIDGE	(1ULL << 8)

#define KJVM_LOADER_FIND	(-1)
#define KJVM_LOADER_DATA_SIZE	128

/**
 * struct kjvm_loader_call - the context with which the module runs the loader
 * @command: a command for the helper bpf_sys_bpf(), whose attributes are @data. For
 *	KJVM_LOADER_FIND, the loader instead calls bpf_btf_find_by_name_kind() for the function
 *	whose name is @data.
 * @result: the loader stores the helper's result here
 * @data: padded with zeros
 */
struct kjvm_loader_call {
	__s64 command;
	__s64 result;
	__u8 data[KJVM_LOADER_DATA_SIZE];
};

/**
 * struct kjvm_ioc_bridge - KJVM_IOC_BRIDGE: give the VM its loader
 * @request: no flags
 * @loader: a descriptor of the program. The caller may close it afterwards.
 * @reserved: zero
 *
 * Succeeds once for each VM, and then gives EALREADY. The loader runs with the credentials of this
 * request's caller. A VM without a loader works, but cannot attach at those places.
 */
struct kjvm_ioc_bridge {
	struct kjvm_request request;
	__s32 loader;
	__u32 reserved;
};

#define KJVM_EXEMPT_LINKER	(1U << 0)

/* For one VM: this many tools, and as many linkers. */
#define KJVM_MAX_EXEMPTIONS	4

/**
 * struct kjvm_ioc_exempt - KJVM_IOC_EXEMPT: name a program with which root can stop a policy
 * @request: with KJVM_EXEMPT_LINKER, the file is that program's dynamic linker
 * @program: a descriptor of a regular file, which may have O_PATH. The caller may close it
 *	afterwards.
 * @reserved: zero
 *
 * The VM must have the grant "policy". While it exists, no policy is asked when root starts the
 * program, or about the files that the program then uses. That also holds for a later file at the
 * same path of the same file system. A linker is exempt only from being opened to start a program.
 */
struct kjvm_ioc_exempt {
	struct kjvm_request request;
	__s32 program;
	__u32 reserved;
};

#define KJVM_IOC_BRIDGE		KJVM_IOC(0x61, bridge)
#define KJVM_IOC_EXEMPT		KJVM_IOC(0x62, exempt)

#endif
