# SPDX-License-Identifier: GPL-2.0
#
# The hosted build: the module's own sources as an ordinary process, in four variants.

src := .
include Kbuild

# What Debian's 6.12 builds modules with, less the thunks that it patches out on current CPUs.
CORE_CFLAGS := -std=gnu11 -O2 -g -fno-pie -fno-common -fno-strict-aliasing -fwrapv \
	-fno-delete-null-pointer-checks -fno-allow-store-data-races -funsigned-char \
	-fno-jump-tables -fstack-protector-strong -ftrivial-auto-var-init=zero -fconserve-stack \
	-fcf-protection=branch -mharden-sls=all -mno-red-zone \
	-falign-functions=16 -falign-jumps=1 -falign-loops=1 -pthread \
	-Wall -Wundef -Wvla -Wmissing-prototypes -Wimplicit-fallthrough=5 -Wno-pointer-sign \
	-Wno-format-truncation -Wno-address-of-packed-member -Wno-maybe-uninitialized \
	-Werror=implicit-function-declaration -Werror=incompatible-pointer-types $(WERROR_FLAG)
CORE_CPPFLAGS := -D_GNU_SOURCE= -DKBUILD_MODNAME='"kjvm"' -Imodule -Iuserspace/hosted/include
NO_FLOATS := -mno-sse -mno-mmx -mno-80387

hosted_FLAGS :=
# Reports need only line numbers, and full debug information makes the build a third slower.
hosted-asan_FLAGS := -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
hosted-retpoline_FLAGS := -fcf-protection=none -mindirect-branch=thunk -mindirect-branch-register \
	-DX86_FEATURE_RETPOLINE=1
# Only for the benchmark of what polls and accounting cost.
hosted-unguarded_FLAGS := -DKJVM_UNGUARDED

STAND_IN_SOURCES := $(filter-out %/transport.c,$(call files_under,userspace/hosted,*.c))
# The subfolders of hooks/ only make sense in a kernel, and the others need its VFS or its network.
KERNEL_ONLY := $(patsubst %.c,%.o,$(call files_under,module/hooks/*/ module/sandbox/host \
	module/sandbox/sockets module/natives/net,*.c))
RETPOLINE_ONLY := module/exec/interp/dispatch_tree.o
CORE_OBJECTS := $(filter-out $(KERNEL_ONLY) $(RETPOLINE_ONLY),$(kjvm-y)) $(STAND_IN_SOURCES:.c=.o) \
	bpf_jit.o
LAUNCHER_OBJECTS := $(CLI_SOURCES:.c=.o) userspace/hosted/transport.o \
	$(filter-out %/transport.o,$(LIB_SOURCES:.c=.o))

# The core and libkjvm both name their symbols kjvm_*, so the core shows only hosted_*.
link_core = $(call show,LD)$(LD) -r -o $@ $^ && \
	objcopy --wildcard --keep-global-symbol='hosted_*' --keep-global-symbol='__x86_*' $@

# The tool has the module's parser of options too. The linker keeps only what the parser needs, so
# this is built for any processor, and with no stand-in but the headers.
OPTIONS_OBJECTS := $(patsubst %.c,build/tool/options/%.o,userspace/options/check.c \
	$(call files_under,module/options,*.c) module/lib/error.c)

build/tool/options/%.o: %.c scripts/hosted.mk | $(PACKAGES)
	$(call compile,$(CORE_CPPFLAGS) -Iuserspace -std=gnu11 -fPIC -fno-strict-aliasing -fwrapv \
		-funsigned-char -ffunction-sections -fdata-sections $(CFLAGS))

build/tool/options.o: $(OPTIONS_OBJECTS)
	$(call show,LD)$(LD) -r --gc-sections -u module_check_options -u module_mode_of_options \
		-o $@ $^ && objcopy --wildcard --keep-global-symbol='module_*' --strip-unneeded $@

-include $(OPTIONS_OBJECTS:.o=.d)

# Compiled methods go through the kernel's own code generator, here too.
BPF_JIT_SOURCE := $(CACHE)/bpf-jit/arch/x86/net/bpf_jit_comp.c

$(BPF_JIT_SOURCE): | $(PACKAGES)
	$(Q)scripts/setup bpf-jit

build/bpf_jit.c: scripts/cut-bpf-jit $(BPF_JIT_SOURCE)
	$(call show,GEN)$^ >$@

define hosted_variant
build/$1/bpf_jit.o: build/bpf_jit.c scripts/hosted.mk
	$$(call compile,$$(CORE_CPPFLAGS) $$(CORE_CFLAGS) $$($1_FLAGS) -fno-sanitize=undefined \
		-Wno-unused -include userspace/hosted/bpf/generator.h)

build/$1/module/%.o: module/%.c Kbuild scripts/hosted.mk | $$(PACKAGES)
	$$(call compile,$$(CORE_CPPFLAGS) $$(CORE_CFLAGS) $$(NO_FLOATS) $$($1_FLAGS) \
		$$(CFLAGS_module/$$*.o))

$$(STAND_IN_SOURCES:%.c=build/$1/%.o): build/$1/%.o: %.c scripts/hosted.mk | $$(PACKAGES)
	$$(call compile,$$(CORE_CPPFLAGS) $$(CORE_CFLAGS) $$($1_FLAGS))

build/$1/userspace/%.o: userspace/%.c scripts/hosted.mk | $$(PACKAGES)
	$$(call compile,$$(USER_CFLAGS) $$($1_FLAGS))

build/$1/core.o: $$(CORE_OBJECTS:%=build/$1/%)
	$$(link_core)

build/$1/core.a: $$(CORE_OBJECTS:%=build/$1/%)
	$$(archive)

build/kjvm-$1: build/$1/core.o $$(LAUNCHER_OBJECTS:%=build/$1/%) build/tool/options.o \
		| build/kjvm-api.jar build/kjvm-cli.jar
	$$(call link,-no-pie $$($1_FLAGS),$$(USER_LIBS) -lz)

-include $$(patsubst %.o,build/$1/%.d,$$(CORE_OBJECTS) $$(LAUNCHER_OBJECTS))
endef

$(foreach variant,hosted hosted-asan hosted-retpoline hosted-unguarded, \
	$(eval $(call hosted_variant,$(variant))))

build/hosted-retpoline/core.o: build/hosted-retpoline/$(RETPOLINE_ONLY)
-include build/hosted-retpoline/$(RETPOLINE_ONLY:.o=.d)
