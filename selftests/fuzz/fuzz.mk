# SPDX-License-Identifier: GPL-2.0
#
# The fuzzers.

FUZZ_SECONDS := 1200

.PHONY: fuzz fuzz-device fuzz-compiler
fuzz: ## libFuzzer on class files, options, manifests, service files and packets, for FUZZ_SECONDS each
	$(Q)selftests/fuzz/run --seconds $(FUZZ_SECONDS)

fuzz-device: ## random requests from several threads, for FUZZ_SECONDS from SEED, on KERNEL
	$(Q)selftests/run --on $(KERNEL) --timeout $$(($(FUZZ_SECONDS) + 600)) \
		--env REQUESTS_SECONDS=$(FUZZ_SECONDS) --env REQUESTS_SEED=$(or $(SEED),$$$$) \
		random_requests

RANDOM_PROGRAMS := selftests/inputs/random_programs

fuzz-compiler: build/kjvm-hosted ## random Java programs beside java, for FUZZ_SECONDS from SEED
	$(Q)$(JAVAC) -d build/fuzz/generator $(RANDOM_PROGRAMS)/*.java
	$(Q)java -XX:-OmitStackTraceInFastThrow -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
		-cp build/fuzz/generator Campaign $< $(RANDOM_PROGRAMS)/modes build/fuzz/programs \
		$(or $(SEED),$$(date +%s)000) $(FUZZ_SECONDS)

# The hosted build has no network stack, so these get stand-ins of the fuzzer's own.
PACKET_SOURCES := module/hooks/net/parse.c module/hooks/net/change.c
build/hosted-asan/module/hooks/net/%.o build/fuzz/module/hooks/net/%.o \
build/selftests/unit/fuzz/network/%.o: \
	CORE_CPPFLAGS := -Iselftests/unit/fuzz/network $(CORE_CPPFLAGS)

# The fuzzers have whole VMs, through libkjvm, and get between some of the core's functions.
FUZZ_PARTS := $(call parts_of,build/selftests/unit/fuzz.test) \
	build/hosted-asan/userspace/hosted/transport.o build/hosted-asan/tool.a
FUZZ_LDFLAGS := $(patsubst %,-Xlinker --wrap=kjvm_%, \
	find_native resolve_site resolve_call slow_poll unwind)

build/selftests/unit/fuzz/%.o: CORE_CPPFLAGS += -Iuserspace/lib
build/selftests/unit/fuzz.test: $(FUZZ_PARTS) $(PACKET_SOURCES:%.c=build/hosted-asan/%.o)
build/selftests/unit/fuzz.test: TEST_LDFLAGS := $(FUZZ_LDFLAGS)

# libkjvm looks for the script API beside the program.
build/selftests/unit/fuzz.test: | build/selftests/unit/kjvm-api.jar
build/fuzz/fuzzer: | build/fuzz/kjvm-api.jar
build/selftests/unit/kjvm-api.jar build/fuzz/kjvm-api.jar: | build/kjvm-api.jar
	$(call show,LINK)ln -sfr $| $@

# For libFuzzer, clang compiles only the files whose coverage counts. The rest is gcc's.
FUZZ_CC := clang
FUZZED_CORE := $(call files_under,$(addprefix module/,classfile verify exec \
	runtime/class runtime/invoke natives/lang natives/reflect \
	options/options.c options/help.c options/script_options.c options/assertions.c \
	options/compile_commands.c gc/collectors/generational/sizing.c),*.c)
FUZZED_TOOL := userspace/lib/classpath/manifest.c userspace/cli/service/service_file.c \
	userspace/cli/launch/argfile.c
FUZZ_CFLAGS := -O1 -g -fno-pie -w -D__SANITIZE_ADDRESS__ -fsanitize=fuzzer-no-link $(hosted-asan_FLAGS)

build/fuzz/module/%.o: module/%.c
	$(call show,CLANG)$(FUZZ_CC) $(CORE_CPPFLAGS) -std=gnu11 -fno-strict-aliasing -fwrapv \
		-fno-delete-null-pointer-checks -funsigned-char $(NO_FLOATS) $(FUZZ_CFLAGS) \
		$(if $(filter classfile/% options/% lib/%,$*),,-fno-sanitize-coverage=trace-cmp) \
		-MMD -MP -c -o $@ $<

build/fuzz/%.o: %.c
	$(call show,CLANG)$(FUZZ_CC) $(USER_CFLAGS) $(FUZZ_CFLAGS) -MMD -MP -c -o $@ $<

FUZZED_OBJECTS := $(patsubst %.c,build/fuzz/%.o,selftests/fuzz/libfuzzer.c $(FUZZED_CORE) $(FUZZED_TOOL) \
	$(PACKET_SOURCES))

build/fuzz/fuzzer: $(FUZZED_OBJECTS) $(FUZZ_PARTS) build/hosted-asan/core.a
	$(call show,LD)$(FUZZ_CC) -no-pie -fsanitize=fuzzer $(hosted-asan_FLAGS) -o $@ \
		$(filter %.o,$^) $(filter %.a,$^) $(FUZZ_LDFLAGS) $(USER_LIBS) -lz

-include $(FUZZED_OBJECTS:.o=.d)
