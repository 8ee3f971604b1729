# SPDX-License-Identifier: GPL-2.0
#
# Installing, and the Debian packages. Nothing here loads or unloads the module.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
# Where systemd and udev look.
SYSTEM_LIBDIR ?= $(PREFIX)/lib
# Maven reads one local repository, so the script API must go where Debian's libraries are.
MAVEN_REPO ?= /usr/share/maven-repo

RELEASE := $(shell sed -n 's/^.define KJVM_RELEASE "\(.*\)"/\1/p' module/lib/release.h)
DATADIR := $(PREFIX)/share
TARGET_KDIR := $(or $(KDIR),/lib/modules/$(shell uname -r)/build)
target_release = $(or $(shell cut -d'"' -f2 $(TARGET_KDIR)/include/generated/utsrelease.h \
	2>/dev/null),$(shell uname -r))
installed_module = /lib/modules/$(target_release)/updates/kjvm.ko

SERVICES := build/install/kjvm@.service build/install/kjvm-library@.service
EXAMPLE_PROJECT := userspace/examples/gatekeeper
ARTIFACT := $(DESTDIR)$(MAVEN_REPO)/kjvm/kjvm-api
INSTALLED :=

# installs MODE,FOLDER,FILES: rules that copy the files, whatever their age.
define installs
INSTALLED += $(addprefix $2/,$(notdir $3))
$(foreach file,$3,$(eval $(call installs_one,$1,$2/$(notdir $(file)),$(file))))
endef
define installs_one
.PHONY: install-to-$2
install-to-$2: $3
	$$(Q)install -D -m $1 $3 "$$(DESTDIR)$2"
endef

$(eval $(call installs,755,$(BINDIR),build/kjvm))
$(eval $(call installs,644,$(LIBDIR),build/libkjvm.a build/$(SONAME)))
$(eval $(call installs,644,$(LIBDIR)/pkgconfig,build/install/kjvm.pc))
$(eval $(call installs,644,$(PREFIX)/include,userspace/lib/libkjvm.h))
$(eval $(call installs,644,$(PREFIX)/include/kjvm,$(wildcard module/uapi/*.h)))
$(eval $(call installs,644,$(DATADIR)/kjvm,build/kjvm-api.jar build/kjvm-cli.jar \
	build/kjvm-tools.jar))
$(eval $(call installs,644,$(DATADIR)/kjvm/tools,$(TOOL_SOURCES)))
$(eval $(call installs,644,$(DATADIR)/doc/kjvm,README.md))
$(foreach page,$(call files_under,Documentation,*), \
	$(eval $(call installs,644,$(DATADIR)/doc/kjvm/$(patsubst %/,%,$(dir $(page))),$(page))))
$(eval $(call installs,644,$(DATADIR)/doc/kjvm/examples,$(EXAMPLE_SOURCES) \
	userspace/system/firewall.conf))
$(foreach file,$(filter-out $(EXAMPLE_PROJECT)/target/%,$(call files_under,$(EXAMPLE_PROJECT),*)), \
	$(eval $(call installs,644,$(DATADIR)/doc/kjvm/$(patsubst userspace/%/,%,$(dir $(file))),$(file))))
$(eval $(call installs,644,$(DATADIR)/bash-completion/completions,build/install/kjvm))
$(eval $(call installs,644,$(SYSTEM_LIBDIR)/systemd/system,$(SERVICES) \
	userspace/system/kjvm-library.socket))
$(eval $(call installs,644,$(SYSTEM_LIBDIR)/udev/rules.d,userspace/system/60-kjvm.rules))
$(eval $(call installs,644,$(PREFIX)/lib/sysusers.d,build/install/kjvm.conf))

# Always made anew, since they hold the folders that this run was given.
.PHONY: build/install/kjvm.pc $(SERVICES)
build/install/kjvm.pc $(SERVICES): build/install/%: userspace/system/%.in
	$(call show,GEN)sed -e 's|@PREFIX@|$(PREFIX)|; s|@BINDIR@|$(BINDIR)|' \
		-e 's|@LIBDIR@|$(LIBDIR)|; s|@RELEASE@|$(RELEASE)|' $< >$@

build/install/kjvm: userspace/system/completion.bash
	$(call show,COPY)cp $< $@

build/install/kjvm.conf: userspace/system/sysusers.conf
	$(call show,COPY)cp $< $@

build/man/kjvm.1: build/kjvm scripts/man-pages
	$(call show,MAN)scripts/man-pages $< $(@D)

.PHONY: install install-tool install-maven install-module install-dkms uninstall deb
install: install-tool install-maven install-module ## for the running kernel, or KDIR; takes PREFIX and DESTDIR

install-tool: $(INSTALLED:%=install-to-%) build/man/kjvm.1
	$(Q)install -D -m 644 -t "$(DESTDIR)$(DATADIR)/man/man1" build/man/*.1
	$(Q)ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libkjvm.so"
	$(Q)$(if $(DESTDIR),,ldconfig 2>/dev/null || true)

# As with Debian's own libraries, the version "debian" is a second name for the installed release.
install-maven: build/kjvm-api.jar api-docs ## only the script API, into the repository MAVEN_REPO
	$(Q)set -e; for version in $(RELEASE) debian; do \
		install -d -m 755 "$(ARTIFACT)/$$version"; \
		pom="$(ARTIFACT)/$$version/kjvm-api-$$version.pom"; \
		sed "s/@VERSION@/$$version/" userspace/system/kjvm-api.pom.in >"$$pom"; \
		chmod 644 "$$pom"; \
	done
	$(Q)set -e; for end in .jar -sources.jar -javadoc.jar; do \
		file=$(RELEASE)/kjvm-api-$(RELEASE)$$end; \
		install -m 644 build/kjvm-api$$end "$(ARTIFACT)/$$file"; \
		ln -sf ../$$file "$(ARTIFACT)/debian/kjvm-api-debian$$end"; \
	done

install-module:
	$(Q)$(MAKE) module KDIR="$(TARGET_KDIR)"
	$(Q)install -D -m 644 build/module-$(target_release)/kjvm.ko "$(DESTDIR)$(installed_module)"
	$(Q)$(if $(DESTDIR),,depmod $(target_release))

install-dkms: to = $(DESTDIR)/usr/src/kjvm-$(RELEASE)
install-dkms:
	$(Q)mkdir -p "$(to)"
	$(Q)cp -r Kbuild module "$(to)"

uninstall: ## undo "make install"; scripts that run go on running
	$(Q)for file in $(INSTALLED) $(LIBDIR)/libkjvm.so $(installed_module); do \
		rm -f "$(DESTDIR)$$file"; \
	done
	$(Q)rm -f "$(DESTDIR)$(DATADIR)"/man/man1/kjvm.1 "$(DESTDIR)$(DATADIR)"/man/man1/kjvm-*.1
	$(Q)rm -rf "$(ARTIFACT)"
	$(Q)for folder in $(PREFIX)/include/kjvm $(DATADIR)/kjvm $(DATADIR)/doc/kjvm $(MAVEN_REPO)/kjvm; do \
		[ ! -d "$(DESTDIR)$$folder" ] || find "$(DESTDIR)$$folder" -type d -empty -delete; \
	done
	$(Q)$(if $(DESTDIR),,ldconfig 2>/dev/null; depmod $(target_release) 2>/dev/null || true)

deb: ## Debian packages, in build/: kjvm and kjvm-dkms
	$(Q)scripts/package/build-deb $(RELEASE)
