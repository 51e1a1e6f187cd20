# make                   builds libsha1detectcoll.a
# make shared            builds libsha1dc-fast.so.1, where programs are ELF files
# make check             builds and runs the self-test; RUN names an emulator to run it with
# make install PREFIX=   installs sha1dc/sha1.h, sha1dc-fast.pc and the libraries that are built
#
# No -march or -m flag is needed: each function names its own instruction sets.

PREFIX = /usr/local
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
ALL_CFLAGS = -std=c11 -O2 -fPIC -Isrc $(CPPFLAGS) $(CFLAGS)

# Not the soname of sha1collisiondetection, so that the loader never takes one for the other.
SONAME = libsha1dc-fast.so.1

OBJECTS = \
	{{objects}}
HEADERS = \
	{{headers}}

libsha1detectcoll.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $(OBJECTS)

shared: $(SONAME)

$(SONAME): $(OBJECTS) symbols.map
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$@ -Wl,--version-script=symbols.map \
		-o $@ $(OBJECTS)
	ln -sf $@ libsha1dc-fast.so

$(OBJECTS): $(HEADERS)

.c.o:
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

test/self-test: test/self-test.c test/samples.h libsha1detectcoll.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ test/self-test.c libsha1detectcoll.a

check: test/self-test
	$(RUN) test/self-test

# The archive gets a second name, which -l cannot take for sha1collisiondetection's shared library.
install: libsha1detectcoll.a $(wildcard $(SONAME)) $(filter shared,$(MAKECMDGOALS))
	mkdir -p "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)/sha1dc"
	cp sha1dc/sha1.h "$(DESTDIR)$(INCLUDEDIR)/sha1dc"
	cp libsha1detectcoll.a "$(DESTDIR)$(LIBDIR)"
	cp libsha1detectcoll.a "$(DESTDIR)$(LIBDIR)/libsha1dc-fast.a"
	test ! -e $(SONAME) || install $(SONAME) "$(DESTDIR)$(LIBDIR)"
	test ! -e $(SONAME) || ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libsha1dc-fast.so"
	printf '%s\n' "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" | cat - sha1dc-fast.pc.in \
		> "$(DESTDIR)$(LIBDIR)/pkgconfig/sha1dc-fast.pc"

clean:
	rm -f libsha1detectcoll.a libsha1dc-fast.so $(SONAME) test/self-test $(OBJECTS)

.PHONY: shared check install clean
