# SPDX-License-Identifier: GPL-2.0
#
# Builds everything, under build/. "make help" lists the targets.

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kjvm
KERNEL := 6.12

Q := $(if $(V),,@)
show = $(if $(V),,@printf '  %-7s %s\n' $1 $@; )mkdir -p $(@D);
compile = $(call show,CC)$(CC) $1 -MMD -MP -c -o $@ $<
link = $(call show,LD)$(CC) $1 $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $2
archive = $(call show,AR)rm -f $@; $(AR) rcs $@ $^

# files_under FOLDERS,PATTERN: the files of that name at any depth, in those folders that exist.
files_under = $(if $(wildcard $1),$(sort $(shell find $(wildcard $1) -type f -name '$2')))

.PHONY: all
all: module tool hosted api examples ## the module, the tool, the hosted build and the script API

# On a machine that lacks the build's packages, everything waits for them.
PACKAGES := $(if $(and $(wildcard /usr/include/zip.h),$(wildcard /usr/include/curses.h), \
	$(shell command -v javac),$(shell command -v pahole)),,packages)
.PHONY: packages
packages:
	$(Q)scripts/setup build

# The module. kbuild writes beside its sources, so it is given a tree of links to them.

ifdef KDIR
ifeq ($(wildcard $(KDIR)/include/generated/utsrelease.h),)
$(error $(KDIR) has no kernel headers; run "apt install linux-headers-$(shell uname -r)", \
	or name their folder with KDIR)
endif
MODULE_DIR := build/module-$(shell cat $(KDIR)/include/generated/utsrelease.h | cut -d'"' -f2)
else
MODULE_DIR := build/module-$(KERNEL)
endif
KERNEL_TREE := $(or $(KDIR),$(CACHE)/linux-$(KERNEL)/build)
QUICK_MODULES := $(addprefix build/module-,6.1 6.12 latest)

.PHONY: module
module: $(MODULE_DIR)/kjvm.ko ## build/module-*/kjvm.ko, for KERNEL=6.12, 6.1 or latest, or the tree KDIR

$(CACHE)/linux-%/build/Module.symvers: | $(PACKAGES)
	$(Q)scripts/setup $*

$(MODULE_DIR)/kjvm.ko: Kbuild $(shell find module/*) $(KERNEL_TREE)/Module.symvers | $(PACKAGES)
	$(Q)mkdir -p $(@D)
	$(Q)cp -rsf "$(CURDIR)/Kbuild" "$(CURDIR)/module" $(@D)
	$(Q)find $(@D) -type l \( -xtype l -o -name '*.o' -o -name '*.cmd' \) -delete
	$(Q)$(MAKE) -C $(KERNEL_TREE) M="$(abspath $(@D))" $(if $(KDIR),,W=1) \
		$(if $(filter $(QUICK_MODULES),$(@D)),KJVM_QUICK=y) \
		$(if $(wildcard $(KERNEL_TREE)/vmlinux),,CONFIG_DEBUG_INFO_BTF_MODULES=) modules
	$(Q)touch $@

# libkjvm and the tool

CFLAGS ?= -O2 -g
WERROR_FLAG := $(if $(WERROR),-Werror)
USER_CFLAGS := -std=gnu11 -D_GNU_SOURCE= -Imodule -Iuserspace/lib -Iuserspace -pthread \
	-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wmissing-prototypes $(WERROR_FLAG) $(CPPFLAGS) $(CFLAGS)
LIB_LIBS := -lzip -pthread
USER_LIBS := -lncursesw -lz $(LIB_LIBS)

LIB_SOURCES := $(call files_under,userspace/lib userspace/common,*.c)
CLI_SOURCES := $(call files_under,userspace/cli,*.c)
LIB_OBJECTS := $(LIB_SOURCES:%.c=build/tool/%.o)
CLI_OBJECTS := $(CLI_SOURCES:%.c=build/tool/%.o)

.PHONY: tool
tool: build/kjvm build/kjvm-tools.jar build/libkjvm.a build/libkjvm.so ## build/kjvm, its tracing tools, and libkjvm

build/tool/%.o: %.c | $(PACKAGES)
	$(call compile,$(USER_CFLAGS) -fPIC)

# Of libkjvm's names, only those of its public header stay global.
build/tool/libkjvm.o: $(LIB_OBJECTS)
	$(call link,-r -nostdlib,)
	$(Q)objcopy --wildcard --keep-global-symbol='libkjvm_*' $@

build/libkjvm.a: build/tool/libkjvm.o
	$(archive)

SONAME := libkjvm.so.0

build/$(SONAME): build/tool/libkjvm.o
	$(call link,-shared -Xlinker -soname=$(SONAME),$(LIB_LIBS))

build/libkjvm.so: build/$(SONAME)
	$(Q)ln -sf $(SONAME) $@

build/kjvm: $(CLI_OBJECTS) $(LIB_OBJECTS) build/tool/options.o | build/kjvm-api.jar build/kjvm-cli.jar
	$(call link,,$(USER_LIBS))

-include $(LIB_OBJECTS:.o=.d) $(CLI_OBJECTS:.o=.d)

# The hosted build

include scripts/hosted.mk

.PHONY: hosted
hosted: build/kjvm-hosted$(if $(SANITIZE),-asan) ## build/kjvm-hosted; SANITIZE=1 adds "-asan"

# The script API and the examples

JAVAC := javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none
API_SOURCES := $(shell find userspace/java -name '*.java')
TOOL_SOURCES := $(wildcard userspace/tools/*.java)
EXAMPLE_SOURCES := $(wildcard userspace/examples/*.java)

.PHONY: api examples
api: build/kjvm-api.jar ## build/kjvm-api.jar, the script API
examples: build/examples/.built ## the examples' classes, in build/examples

# The module kjvm, and the classes that kjvm adds to the JDK's modules.
# userspace/lib/library/api.c reads the jar.
build/kjvm-api.jar: $(API_SOURCES) | $(PACKAGES)
	$(call show,JAVAC)rm -rf build/api; $(JAVAC) --release 17 -Xlint:all -Xdoclint:all/protected \
		-Werror -d build/api $(filter userspace/java/kjvm/%,$^)
	$(Q)$(JAVAC) -source 17 -target 17 -Xlint:all,-options -Werror -XDignore.symbol.file \
		-implicit:none --patch-module java.base=userspace/java/java.base:userspace/java/stubs \
		-d build/api/META-INF/java.base \
		$(filter userspace/java/java.base/%,$^)
	$(Q)$(JAVAC) -source 17 -target 17 -Xlint:all,-options -Werror -XDignore.symbol.file \
		--patch-module jdk.management=userspace/java/jdk.management \
		--patch-module jdk.unsupported=userspace/java/jdk.unsupported \
		--module-source-path build/api -d build/api/META-INF $(filter userspace/java/jdk.%,$^)
	$(Q)jar --create --no-compress --file $@ -C build/api .

.PHONY: api-docs
api-docs: build/kjvm-api-javadoc.jar build/kjvm-api-sources.jar ## the API's Javadoc, in build/api-docs, and its jars for an IDE

# javac has checked the comments. Newer releases of javadoc would also warn of private classes.
build/kjvm-api-javadoc.jar: $(API_SOURCES) | $(PACKAGES)
	$(call show,JAVADOC)rm -rf build/api-docs; javadoc -J-XX:TieredStopAtLevel=1 -quiet \
		-Xdoclint:none -encoding UTF-8 -notimestamp -windowtitle "kjvm script API" \
		-d build/api-docs --module-source-path kjvm=userspace/java/kjvm --module kjvm
	$(Q)jar --create --file $@ -C build/api-docs .

build/kjvm-api-sources.jar: $(API_SOURCES) | $(PACKAGES)
	$(call show,JAR)jar --create --file $@ -C userspace/java/kjvm .

build/examples/.built: $(EXAMPLE_SOURCES) build/kjvm-api.jar
	$(call show,JAVAC)$(JAVAC) --release 17 -Xlint:all -Werror -cp build/kjvm-api.jar \
		-d $(@D) $(EXAMPLE_SOURCES)
	$(Q)touch $@

# The scripts that "kjvm tool" runs.
build/kjvm-tools.jar: $(TOOL_SOURCES) build/kjvm-api.jar
	$(call show,JAVAC)rm -rf build/tools; $(JAVAC) --release 17 -Xlint:all -Werror \
		-cp build/kjvm-api.jar -d build/tools $(TOOL_SOURCES)
	$(Q)jar --create --no-compress --file $@ -C build/tools .

# The parts of the tool that run on the host's JDK, because they need its interfaces.
build/kjvm-cli.jar: $(call files_under,userspace/cli/java,*) build/kjvm-api.jar
	$(call show,JAVAC)rm -rf build/cli; $(JAVAC) --release 17 -Xlint:all -Werror \
		-XDstringConcat=inline -cp build/kjvm-api.jar -d build/cli $(filter %.java,$^)
	$(Q)jar --create --no-compress --file $@ -C build/cli . -C userspace/cli/java META-INF

.PHONY: demo
demo: ## boot a guest, run an example in its kernel, and show its collections
	$(Q)scripts/setup build guest $(KERNEL)
	$(Q)$(MAKE) module tool examples
	$(Q)scripts/guest --kernel $(KERNEL) -- scripts/demo </dev/null

include scripts/install.mk

# Tests, benchmarks and linters

include selftests/Makefile

.PHONY: lint
lint: ## every linter; scripts/lint also takes single linters and files
	$(Q)scripts/lint

# Housekeeping

.PHONY: compile_commands.json
compile_commands.json: ## for clangd and the like
	$(Q)$(MAKE) -nB V=1 tool hosted selftests | scripts/compile-commands >$@

.PHONY: clean help
clean: ## remove build/
	rm -rf build compile_commands.json

help: ## this list; V=1 shows any target's commands
	@sed -n 's/^\([a-z0-9_.-]*\):.* ## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'\t' '{ printf "  %-22s %s\n", $$1, $$2 }'
