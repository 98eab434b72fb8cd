PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ROOT = $(DESTDIR)$(PREFIX)
SUBSTITUTE = sed -e 's|@VERSION@|$(VERSION)|g' -e 's|@PREFIX@|$(PREFIX)|g' -e 's|@LIBDIR@|$(LIBDIR)|g'
DIST_PATHS := .ci .clang-format .clang-tidy .gitignore Makefile README.md bootstrap install.mk pyproject.toml \
	$(SOURCE_FOLDERS) docs

.PHONY: install uninstall dist version

version:
	@echo $(VERSION)

$(BUILD)/commands.man: $(BUILD)/gcnsim cli/manual.awk
	for command in $$($< --help | sed -n '/^Commands:/,/^$$/s/^  \([a-z]*\) .*/\1/p'); do \
		$< $$command --help; done | awk -f cli/manual.awk > $@

install: all $(BUILD)/commands.man
	install -D $(BUILD)/gcnsim '$(ROOT)/bin/gcnsim'
	install -D -m 644 -t '$(ROOT)/lib/gcnsim/drivers' $(OPENCL_DRIVER) $(HSA_DRIVER)
	install -D -m 644 api/gcnsim.h '$(ROOT)/include/gcnsim.h'
	install -D $(BUILD)/libgcnsim.so '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libgcnsim.so'
	$(SUBSTITUTE) api/gcnsim.pc.in | install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/gcnsim.pc'
	$(SUBSTITUTE) -e '/@COMMANDS@/{r $(BUILD)/commands.man' -e 'd}' cli/gcnsim.1.in | \
		install -D -m 644 /dev/stdin '$(ROOT)/share/man/man1/gcnsim.1'
	install -D -m 644 cli/completion.bash '$(ROOT)/share/bash-completion/completions/gcnsim'
	install -D -m 644 -t '$(ROOT)/share/doc/gcnsim' README.md docs/*.md
	install -D -m 644 -t '$(ROOT)/share/doc/gcnsim/walkthroughs' docs/walkthroughs/*.md
	mkdir -p '$(ROOT)/share/gcnsim'
	cp -R docs/examples '$(ROOT)/share/gcnsim/'

uninstall:
	rm -f '$(ROOT)/bin/gcnsim' '$(ROOT)/include/gcnsim.h' '$(ROOT)/share/man/man1/gcnsim.1' \
		'$(ROOT)/share/bash-completion/completions/gcnsim' '$(DESTDIR)$(LIBDIR)/$(SONAME)' \
		'$(DESTDIR)$(LIBDIR)/libgcnsim.so' '$(DESTDIR)$(LIBDIR)/pkgconfig/gcnsim.pc'
	rm -rf '$(ROOT)/lib/gcnsim' '$(ROOT)/share/gcnsim' '$(ROOT)/share/doc/gcnsim'

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/dist.tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform='s|^|gcnsim-$(VERSION)/|' $(DIST_PATHS)
	mv $(BUILD)/dist.tar.gz gcnsim-$(VERSION).tar.gz
