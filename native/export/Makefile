# make                   builds libsha1detectcoll.a
# make check             builds and runs the self-test; RUN names an emulator to run it with
# make install PREFIX=   installs the library and sha1dc/sha1.h
#
# No -march or -m flag is needed: each function names its own instruction sets.

PREFIX = /usr/local
ALL_CFLAGS = -std=c11 -O2 -fPIC -Isrc $(CPPFLAGS) $(CFLAGS)

OBJECTS = \
	{{objects}}
HEADERS = \
	{{headers}}

libsha1detectcoll.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $(OBJECTS)

$(OBJECTS): $(HEADERS)

.c.o:
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

test/self-test: test/self-test.c test/samples.h libsha1detectcoll.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ test/self-test.c libsha1detectcoll.a

check: test/self-test
	$(RUN) test/self-test

install: libsha1detectcoll.a
	mkdir -p "$(DESTDIR)$(PREFIX)/lib" "$(DESTDIR)$(PREFIX)/include/sha1dc"
	cp libsha1detectcoll.a "$(DESTDIR)$(PREFIX)/lib"
	cp sha1dc/sha1.h "$(DESTDIR)$(PREFIX)/include/sha1dc"

clean:
	rm -f libsha1detectcoll.a test/self-test $(OBJECTS)

.PHONY: check install clean
