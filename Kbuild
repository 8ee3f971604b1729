# SPDX-License-Identifier: GPL-2.0
#
# The kernel module. The hosted build reads its objects and their flags from here too.

ifneq ($(filter 2.% 3.% 4.% 5.% 6.0.%,$(KERNELRELEASE)),)
$(error kjvm needs Linux 6.1 or later, and these are the headers of $(KERNELRELEASE))
endif

# Handlers take spinlocks with preemption off, and there those would sleep.
ifdef CONFIG_PREEMPT_RT
$(error kjvm does not run on a PREEMPT_RT kernel; build it for an ordinary one)
endif

obj-m := kjvm.o

kjvm-y := $(patsubst $(src)/%.c,%.o,$(sort $(shell find $(src)/module/ -name '*.c')))

ccflags-y := -I$(src)/module

# Each handler keeps an indirect jump of its own, for the branch predictor. The
# loop has no buffer on the stack to guard or to clear. Its ENDBR marks stay:
# where the kernel tracks indirect branches, a handler without one would fault.
CFLAGS_module/exec/interp/dispatch.o := -fno-gcse -fno-crossjumping -fno-stack-protector \
	-fno-var-tracking $(if $(CONFIG_INIT_STACK_NONE),,-ftrivial-auto-var-init=uninitialized)
CFLAGS_module/exec/interp/dispatch_uncaged.o := $(CFLAGS_module/exec/interp/dispatch.o)
CFLAGS_module/exec/interp/dispatch_tree.o := $(CFLAGS_module/exec/interp/dispatch.o)

# So many jumps crash sparse. They add nothing to its type checks.
kjvm-threaded-loops := $(obj)/module/exec/interp/dispatch.o $(obj)/module/exec/interp/dispatch_uncaged.o
$(kjvm-threaded-loops): CHECKFLAGS += '-DDISPATCH_TO(op)=(void)handlers[op]'
$(kjvm-threaded-loops) $(obj)/module/exec/interp/dispatch_tree.o: CHECKFLAGS += -foptim-disable

# Stable kernels differ in this, so no version tells.
CFLAGS_module/hooks/net/hold.o := $(shell grep -qs in_nf_duplicate \
	$(srctree)/include/linux/sched.h && echo -DTASKS_MARK_DUPLICATES)

# The kfuncs' BTF is made from their debug information, so they need all of it.
CFLAGS_module/hooks/bridge/calls.o := -g2

# Only these files may use floating-point registers.
# Java rounds after every operation, so none is fused.
kjvm-float-flags := $(if $(CONFIG_ARM64),,-mhard-float -msse -msse2 -mfpmath=sse) \
	-ffp-contract=off -fno-math-errno -fno-tree-vectorize
$(foreach object,$(filter module/natives/math/% module/lib/arch/crypto_x86_64.o,$(kjvm-y)), \
	$(eval CFLAGS_$(object) := $(kjvm-float-flags)) \
	$(eval CFLAGS_REMOVE_$(object) := -mgeneral-regs-only))

# A quicker build, for tests: the kernel's headers that nearly every file reads are compiled once.
# It can hide a missing #include, so sparse goes without, and nothing that is installed is built
# this way.
ifdef KJVM_QUICK
kjvm-common := $(obj)/common.h

# BTF is made from debug information, and the tracepoints need theirs as the kfuncs do.
ccflags-y += -g0
CFLAGS_module/sandbox/tracepoints.o += -g2

# The comments are the same for every kernel, so they are checked only together with sparse.
ifeq ($(KBUILD_CHECKSRC),0)
override cmd_checkdoc :=
endif

# The header is valid only for files that are compiled with the same macros.
override basename_flags := -DKBUILD_BASENAME='"kjvm"'

# gcc uses a precompiled header only if it is the first, and these flags come before kbuild's own.
$(addprefix $(obj)/,$(kjvm-y)): private NOSTDINC_FLAGS += -include $(kjvm-common)
$(addprefix $(obj)/,$(kjvm-y)): | $(kjvm-common).gch

$(kjvm-common).gch: private part-of-module := y
$(kjvm-common).gch: private modname := kjvm
$(kjvm-common).gch: $(objtree)/Module.symvers
	$(Q)printf '#ifndef __CHECKER__\n#include <linux/%s.h>\n#endif\n' kconfig compiler_types \
		cpumask err kernel ktime list mutex sched spinlock string wait >$(kjvm-common)
	$(Q)$(CC) $(filter-out -Wp% -include %.h,$(c_flags)) -x c-header -o $@ $(kjvm-common)
endif
