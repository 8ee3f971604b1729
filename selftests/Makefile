# SPDX-License-Identifier: GPL-2.0
#
# The part of the top Makefile that builds and runs tests.

KSELFTEST := $(CACHE)/linux-source/tools/testing/selftests
HARNESS := -iquote selftests/frame -isystem $(KSELFTEST)
DEVICE_TESTS := $(patsubst %.c,build/%.test,$(wildcard selftests/*.c selftests/long/*.c))
TOOL_TESTS := $(patsubst %.c,build/%.test,$(wildcard selftests/unit/tool_*.c))
UNIT_TESTS := $(filter-out $(TOOL_TESTS),$(patsubst %.c,build/%.test,$(wildcard selftests/unit/*.c)))

.PHONY: test test-full test-debug test-install test-arm64 soak chaos selftests
test: ## install what is missing, lint, and run a covering subset of the matrix
	$(Q)scripts/setup
	$(Q)selftests/run --lint --plan selftests/plans/covering

test-full: ## the whole matrix of kernels, collectors and CPU counts
	$(Q)selftests/run --resume --plan selftests/plans/full

test-debug: ## the suite on a kernel with KASAN, UBSAN, lockdep and kmemleak
	$(Q)selftests/run --resume --plan selftests/plans/debug

test-install: ## install from a fresh clone, by make and from packages, and use that in a guest
	$(Q)scripts/setup package install
	$(Q)selftests/run long/install

test-arm64: ## build for arm64, and run some programs in a guest of that kind
	$(Q)scripts/setup build arm64 latest-arm64
	$(Q)selftests/run --on hosted --timeout 3600 long/arm64

soak: ## 1,000 VMs killed at random, 20 at once, 100 reloads; all memory must come back
	$(Q)selftests/run --on $(KERNEL) --timeout 7200 long/soak

chaos: ## half an hour of hooks and a server under load, while things go wrong; SEED=N
	$(Q)selftests/run --on $(KERNEL) --timeout 3600 --env CHAOS_SECONDS=1800 \
		--env SEED=$(or $(SEED),1) long/chaos

selftests: $(DEVICE_TESTS) $(UNIT_TESTS) $(TOOL_TESTS) ## only build the C tests

$(KSELFTEST)/kselftest.h:
	$(Q)scripts/setup source

build/selftests/frame/Prepare.class: selftests/frame/Prepare.java | $(PACKAGES)
	$(call show,JAVAC)$(JAVAC) --release 17 -Xlint:all -Werror -d $(@D) $<

build/selftests/%.o: selftests/%.c | $(KSELFTEST)/kselftest.h
	$(call compile,$(USER_CFLAGS) $(HARNESS) -Wno-sign-compare \
		-Wno-missing-prototypes -Wno-missing-field-initializers)

$(DEVICE_TESTS): %.test: %.o build/libkjvm.a
	$(call link,,$(LIB_LIBS))

build/selftests/unit/%.o: selftests/unit/%.c | $(KSELFTEST)/kselftest.h
	$(call compile,$(CORE_CPPFLAGS) $(CORE_CFLAGS) $(hosted-asan_FLAGS) \
		-Iuserspace $(HARNESS) -Wno-missing-prototypes)

# The core is an archive, so a test gets only what it uses and may stand in for the rest.
# The C files in a folder of the test's name are part of it.
parts_of = $(patsubst %.c,build/%.o,$(call files_under,$(1:build/%.test=%),*.c))
$(foreach test,$(UNIT_TESTS),$(eval $(test): $(call parts_of,$(test))))

$(UNIT_TESTS): %.test: %.o build/hosted-asan/core.a
	$(call show,LD)$(CC) -no-pie $(hosted-asan_FLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) \
		$(TEST_LDFLAGS) $(USER_LIBS) -lz -lm

# Tests of the tool's own parts see the system's headers, and get those parts as an archive.
build/selftests/unit/tool_%.o: selftests/unit/tool_%.c | $(KSELFTEST)/kselftest.h
	$(call compile,$(USER_CFLAGS) $(hosted-asan_FLAGS) $(HARNESS) \
		-Wno-sign-compare -Wno-missing-prototypes)

build/hosted-asan/tool.a: $(patsubst %.c,build/hosted-asan/%.o,$(LIB_SOURCES) $(CLI_SOURCES))
	$(archive)

$(TOOL_TESTS): %.test: %.o build/hosted-asan/tool.a
	$(call link,$(hosted-asan_FLAGS),$(USER_LIBS))

include selftests/bench/bench.mk
include selftests/fuzz/fuzz.mk
include selftests/handlers/handlers.mk

-include $(wildcard build/selftests/*.d build/selftests/long/*.d) \
	$(call files_under,build/selftests/unit,*.d)
