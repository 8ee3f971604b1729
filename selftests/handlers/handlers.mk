# SPDX-License-Identifier: GPL-2.0
#
# The hosted build with the probes of this folder, for selftests/handlers.sh.

PROBES := $(patsubst %.c,build/%.o,$(wildcard selftests/handlers/*.c))
REPLACED_BY_PROBES := %/exec/interp/dispatch.o %/exec/interp/sites.o %/runtime/stack/code.o

$(PROBES): build/%.o: %.c
	$(call compile,$(CORE_CPPFLAGS) $(CORE_CFLAGS) -O1 -g0)

build/selftests/handlers/core.o: private LD += --wrap=kjvm_check_code --wrap=kjvm_resolve_call
build/selftests/handlers/core.o: $(PROBES) \
		$(addprefix build/hosted/,$(filter-out $(REPLACED_BY_PROBES),$(CORE_OBJECTS)))
	$(link_core)

build/kjvm-hosted-probed: build/selftests/handlers/core.o $(LAUNCHER_OBJECTS:%=build/hosted/%) \
		build/tool/options.o | build/kjvm-api.jar
	$(call link,-no-pie,$(USER_LIBS) -lz)

-include $(PROBES:.o=.d)
