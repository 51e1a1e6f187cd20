# Cross-builds the addon and the tests' stand-ins for .ci/windows, from the root of a checkout.
# The compiler is clang, as on Windows itself. TOOLS is the folder that holds node.exe.
TARGET := --target=x86_64-w64-mingw32
CC := clang-16 $(TARGET)
CXX := clang++-16 $(TARGET)
NODE_HEADERS := $(dir $(realpath $(shell command -v node)))../include/node
RUNTIME := $(dir $(shell x86_64-w64-mingw32-g++-posix -print-libgcc-file-name))
CPPFLAGS := -O2 -Wall -Werror -MMD -MP -Inative -Inative/hash -Ibuild/generated
CFLAGS := -std=c11
LDFLAGS := -fuse-ld=lld-16 -L$(RUNTIME)
CXXFLAGS := -std=c++20 -O1 -DNOMINMAX -DNAPI_VERSION=8 -DNODE_API_NO_EXTERNAL_BUFFERS_ALLOWED \
  -DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS -DNODE_ADDON_API_CPP_EXCEPTIONS_ALL -DNAPI_CPP_EXCEPTIONS \
  -isystem node_modules/node-addon-api -idirafter $(NODE_HEADERS) \
  -nostdinc++ $(addprefix -isystem $(RUNTIME)include/c++,/ /x86_64-w64-mingw32)

OUT := build/Release
sources = $(shell node scripts/build/sources.mjs $(1))
objects = $(patsubst %,$(OUT)/%.o,$(basename $(1)))
CORE := $(call objects,$(call sources,.c native/hash native/timing build/generated))
ADDON := $(call objects,$(call sources,.cc native/binding native/timing native/git))

# MinGW's futures need its emulated thread-local storage, which frees our own before its destructors run.
$(call objects,$(shell grep -rlE '<future>|call_once' --include='*.cc' native)): CXXFLAGS += -femulated-tls

.DELETE_ON_ERROR:
.DEFAULT_GOAL := all
all: $(OUT)/sha1scope.node $(TOOLS)/git.exe $(TOOLS)/bcryptprimitives.dll

$(OUT)/sha1scope.node: $(ADDON) $(OUT)/hash.a
	$(CXX) $(LDFLAGS) -shared -static -s -pthread -o $@ $^ $(TOOLS)/node.exe -lz

$(OUT)/hash.a: $(CORE)
	rm -f $@ && x86_64-w64-mingw32-ar rcs $@ $^

$(OUT)/%.o: %.c
	mkdir -p $(@D) && $(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(OUT)/%.o: %.cc
	mkdir -p $(@D) && $(CXX) $(CPPFLAGS) $(CXXFLAGS) -c -o $@ $<

$(TOOLS)/git.exe: test/windows/host-git.c
	$(CC) $(LDFLAGS) -municode -o $@ $<

$(TOOLS)/bcryptprimitives.dll: test/windows/bcryptprimitives.c
	$(CC) $(LDFLAGS) -shared -o $@ $<

-include $(CORE:.o=.d) $(ADDON:.o=.d)
