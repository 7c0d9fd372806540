# Builds and installs the C library: make, then make install PREFIX=DIR

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
CBINDGEN ?= cbindgen
CARGO_TARGET_DIR ?= target
export CARGO_TARGET_DIR

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BUILT := $(CARGO_TARGET_DIR)/release
SOURCES := Cargo.toml Cargo.lock ../Cargo.toml ../build.rs $(shell find src ../src -name '*.rs')

# Programs ask for the shared library by its versioned name.
ifeq ($(shell uname),Darwin)
SHARED := libhoptable.dylib
VERSIONED := libhoptable.0.dylib
NAMING := -headerpad_max_install_names
RENAME = install_name_tool -id "$(LIBDIR)/$(VERSIONED)" "$(DESTDIR)$(LIBDIR)/$(VERSIONED)"
else
SHARED := libhoptable.so
VERSIONED := libhoptable.so.0
NAMING := -soname,$(VERSIONED)
endif

.PHONY: all install header bench

all: $(BUILT)/$(SHARED)

# Cargo runs only if a source is newer, so that `sudo make install` needs no Rust after `make`.
$(BUILT)/$(SHARED): $(SOURCES)
	$(CARGO) rustc --locked --release --lib -- -C "link-arg=-Wl,$(NAMING)"
	touch "$@"

install: all
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/hoptable.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 "$(BUILT)/libhoptable.a" "$(DESTDIR)$(LIBDIR)"
	install -m 755 "$(BUILT)/$(SHARED)" "$(DESTDIR)$(LIBDIR)/$(VERSIONED)"
	$(RENAME)
	ln -sf $(VERSIONED) "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	    hoptable.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/hoptable.pc"

header:
	$(CBINDGEN) --quiet --output include/hoptable.h

# Times the same distances from C and from Rust: make bench TABLE=FILE
bench: all
	$(CARGO) build --locked --release --example batch
	$(CC) -O2 -Iinclude examples/batch.c "$(BUILT)/libhoptable.a" -lpthread -ldl -lm -o "$(BUILT)/batch"
	@"$(BUILT)/batch" "$(TABLE)"
	@"$(BUILT)/examples/batch" "$(TABLE)"
