/* SPDX-License-Identifier: GPL-2.0 */
/* What "kjvm start" shares with "kjvm run". */
#ifndef KJVM_LAUNCHER_H
#define KJVM_LAUNCHER_H

#include "cli/base/command.h"
#include "cli/program/scratch.h"
#include "cmdline.h"

struct run {
	struct command_line line;
	struct libkjvm_launch *launch;
	struct libkjvm *kjvm;
	uint32_t id;
	bool is_resident;
	struct scratch scratch;
	int log;
};

/* The steps that need no device: making @run->launch, and giving it the program, compiled. */
int describe_vm(struct run *run);
int choose_program(struct run *run);

/* Opens the device unless it is open, and creates the VM. */
int create_vm(struct run *run);
int print_java_version(struct run *run);
int start_program(struct run *run);
void run_free(struct run *run);

#endif
