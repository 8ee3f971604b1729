// SPDX-License-Identifier: GPL-2.0
/* Making the requests of uapi/kjvm_bridge.h: the loader, and the exemptions from policies. */
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bridge.h"
#include "common/api_jar.h"
#include "common/file.h"
#include "uapi/kjvm_bridge.h"

#define FIELD(name)	offsetof(struct kjvm_loader_call, name)
#define DATA_SIZE	KJVM_LOADER_DATA_SIZE

#define INSTRUCTION(...)	((struct bpf_insn){ __VA_ARGS__ })
#define SET(to, value)		INSTRUCTION(BPF_ALU64 | BPF_MOV | BPF_K, to, 0, 0, value)
#define COPY(to, from)		INSTRUCTION(BPF_ALU64 | BPF_MOV | BPF_X, to, from)
#define ADD(to, value)		INSTRUCTION(BPF_ALU64 | BPF_ADD | BPF_K, to, 0, 0, value)
#define LOAD(to, base, at)	INSTRUCTION(BPF_LDX | BPF_MEM | BPF_DW, to, base, at)
#define STORE(base, at, from)	INSTRUCTION(BPF_STX | BPF_MEM | BPF_DW, base, from, at)
#define SKIP_IF(reg, is, count)	INSTRUCTION(BPF_JMP | BPF_JEQ | BPF_K, reg, 0, count, is)
#define SKIP(count)		INSTRUCTION(BPF_JMP | BPF_JA, 0, 0, count)
#define CALL(helper)		INSTRUCTION(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper)
#define RETURN()		INSTRUCTION(BPF_JMP | BPF_EXIT)

enum { CONTEXT = BPF_REG_6, STACK = BPF_REG_10 };

static void write_loader(struct buffer *code)
{
	const struct bpf_insn first = COPY(CONTEXT, BPF_REG_1), last[] = {
		LOAD(BPF_REG_1, CONTEXT, FIELD(command)),
		COPY(BPF_REG_2, STACK),
		ADD(BPF_REG_2, -DATA_SIZE),
		SKIP_IF(BPF_REG_1, KJVM_LOADER_FIND, 3),

		SET(BPF_REG_3, DATA_SIZE),
		CALL(sys_bpf),
		SKIP(5),

		COPY(BPF_REG_1, BPF_REG_2),
		SET(BPF_REG_2, DATA_SIZE),
		SET(BPF_REG_3, BTF_KIND_FUNC),
		SET(BPF_REG_4, 0),
		CALL(btf_find_by_name_kind),

		STORE(CONTEXT, FIELD(result), BPF_REG_0),
		SET(BPF_REG_0, 0),
		RETURN(),
	};

	buffer_add(code, &first, sizeof(first));
	/* The helpers take no pointer into the context, so the data is copied to the stack. */
	for (int at = 0; at < DATA_SIZE; at += sizeof(__u64)) {
		const struct bpf_insn copy[] = {
			LOAD(BPF_REG_0, CONTEXT, FIELD(data) + at),
			STORE(STACK, at - DATA_SIZE, BPF_REG_0),
		};

		buffer_add(code, copy, sizeof(copy));
	}
	buffer_add(code, last, sizeof(last));
}

/* Returns the program's descriptor, or -1. */
static int load_loader(void)
{
	struct buffer code = {};
	union bpf_attr load;
	int loader;

	write_loader(&code);
	memset(&load, 0, sizeof(load));
	load.prog_type = BPF_PROG_TYPE_SYSCALL;
	load.prog_flags = BPF_F_SLEEPABLE;
	load.insns = (uintptr_t)code.data;
	load.insn_cnt = code.size / sizeof(struct bpf_insn);
	load.license = (uintptr_t)"GPL";
	strcpy(load.prog_name, "kjvm_loader");
	loader = code.failed ? -1 : syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	buffer_free(&code);
	return loader;
}

static bool has_grants(const struct libkjvm_launch *launch)
{
	for (size_t i = 0; i < launch->options.count; i++)
		if (after_prefix(launch->options.item[i], "--allow"))
			return true;
	return false;
}

void bridge_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch)
{
	struct kjvm_ioc_bridge bridge = { .loader = has_grants(launch) ? load_loader() : -1 };

	if (bridge.loader < 0)
		return;
	request(kjvm, KJVM_IOC_BRIDGE, &bridge.request);
	close(bridge.loader);
}

static bool exempt(struct libkjvm *kjvm, const char *path, __u32 flags)
{
	struct kjvm_ioc_exempt exempt = { .program = open(path, O_PATH | O_CLOEXEC) };
	int error;

	if (exempt.program < 0)
		return false;
	exempt.request.flags = flags;
	error = request(kjvm, KJVM_IOC_EXEMPT, &exempt.request);
	close(exempt.program);
	return !error;
}

/*
 * The tool is beside this code, or this is a library in lib/ or in a folder beneath that. A program
 * that is linked with libkjvm.a can be anywhere, so an installed tool is always named too.
 */
void exemptions_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch)
{
	static const char *const places[] = { "kjvm", "../bin/kjvm", "../../bin/kjvm" };
	char folder[PATH_MAX], path[PATH_MAX];
	Dl_info linker;

	if (!has_grants(launch) || !find_own_folder(folder))
		return;
	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (!path_resolve(path, folder, places[i]) && exempt(kjvm, path, 0))
			break;
	exempt(kjvm, "/usr/bin/kjvm", 0);
	exempt(kjvm, "/usr/local/bin/kjvm", 0);
	if (dladdr((void *)getauxval(AT_BASE), &linker))
		exempt(kjvm, linker.dli_fname, KJVM_EXEMPT_LINKER);
}
