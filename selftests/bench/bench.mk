# SPDX-License-Identifier: GPL-2.0
#
# The benchmarks' programs.

.PHONY: bench
bench: ## the benchmark tables; selftests/bench/run prints single ones
	$(Q)selftests/bench/run

HEAP_WORKLOADS := $(wildcard selftests/bench/collectors/*.java)

build/bench/collectors/.built: $(HEAP_WORKLOADS) | $(PACKAGES)
	$(call show,JAVAC)$(JAVAC) --release 8 -Xlint:all -Werror -d $(@D) $^
	$(Q)touch $@

# A resident VM holds its whole class path, so these have a folder to themselves.
RESIDENT_SCRIPTS := $(wildcard selftests/bench/resident/*.java)

build/bench/resident/.built: $(RESIDENT_SCRIPTS) build/kjvm-api.jar | $(PACKAGES)
	$(call show,JAVAC)$(JAVAC) -Xlint:all -Werror -cp build/kjvm-api.jar -d $(@D) \
		$(RESIDENT_SCRIPTS)
	$(Q)touch $@

LIBRARY_WORKLOADS := $(wildcard selftests/bench/libraries/*.java)
LIBRARY_JARS := build/bench:/usr/share/java/gson.jar:/usr/share/java/js.jar
LIBRARY_JARS := $(LIBRARY_JARS):/usr/share/java/commons-math3.jar

build/bench/libraries/.built: $(LIBRARY_WORKLOADS) build/bench/.built
	$(call show,JAVAC)$(JAVAC) -Xlint:all,-path -Werror -d $(@D) \
		-cp $(LIBRARY_JARS) $(LIBRARY_WORKLOADS)
	$(Q)echo $(LIBRARY_JARS):$(@D) >$(@D)/class-path
	$(Q)touch $@

build/bench/luajit/.built: selftests/bench/luajit.patch $(wildcard selftests/bench/lua/*.lua)
	$(call show,PATCH)cp $(filter %.lua,$^) $(@D) && patch -s -p1 -d $(@D) <$<
	$(Q)touch $@

build/bench/packets/%: selftests/bench/packets/%.c | $(PACKAGES)
	$(call show,CC)$(CC) $(USER_CFLAGS) -o $@ $< \
		$(if $(filter nfqueue,$*),-lnetfilter_queue -lnfnetlink)

build/bench/policy/opens: selftests/bench/policy/opens.c | $(PACKAGES)
	$(call show,CC)$(CC) $(USER_CFLAGS) -o $@ $< -lbpf

build/time-kills: selftests/bench/sandbox/time-kills.c build/hosted/core.o \
		$(addprefix build/hosted/,$(filter-out userspace/cli/%,$(LAUNCHER_OBJECTS))) \
		| build/kjvm-api.jar
	$(call show,CC)$(CC) $(USER_CFLAGS) -no-pie -o $@ $^ $(USER_LIBS) -lz

build/bench/.built: $(filter-out $(HEAP_WORKLOADS) $(RESIDENT_SCRIPTS) $(LIBRARY_WORKLOADS), \
		$(wildcard selftests/bench/*.java selftests/bench/*/*.java)) \
		build/kjvm-api.jar | $(PACKAGES)
	$(call show,JAVAC)$(JAVAC) -Xlint:all -Werror -cp build/kjvm-api.jar -d $(@D) \
		-sourcepath selftests/support $(filter %.java,$^)
	$(Q)touch $@

# The hosted build with another dispatch loop, for selftests/bench/fusions/choose.
build/bench/fusions/trace.o: selftests/bench/fusions/trace.c
	$(call compile,$(CORE_CPPFLAGS) $(CORE_CFLAGS) -O1 -g0)

build/bench/fusions/core.o: build/bench/fusions/trace.o \
		$(addprefix build/hosted/,$(filter-out %/dispatch.o,$(CORE_OBJECTS)))
	$(link_core)

build/kjvm-hosted-tracing: build/bench/fusions/core.o $(LAUNCHER_OBJECTS:%=build/hosted/%) \
		build/tool/options.o | build/kjvm-api.jar
	$(call link,-no-pie,$(USER_LIBS) -lz)

-include build/bench/fusions/trace.d

build/bench/cache/clients: selftests/inputs/sockets/clients.c
	$(call show,CC)$(CC) $(USER_CFLAGS) -o $@ $<

build/bench/tracers/writes: selftests/bench/tracers/writes.c | $(PACKAGES)
	$(call show,CC)mkdir -p $(@D); $(CC) $(USER_CFLAGS) -o $@ $<
