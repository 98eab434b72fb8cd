VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g1

SOURCE_FOLDERS := core isa sim frontend api cli tests bench
LIBRARY_PACKAGES := libelf libdw jansson msgpack yaml-0.1 gmp zlib libzstd
WARNINGS := -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	$(if $(WERROR),-Werror)
PROJECT_CPPFLAGS := -std=c11 -I. -I$(BUILD) -D_GNU_SOURCE -DGCNSIM_VERSION=\"$(VERSION)\" \
	$(if $(PORTABLE),-DGCNSIM_PORTABLE)
# Contraction would fuse multiplies and adds that the hardware rounds twice.
PROJECT_CFLAGS := $(WARNINGS) -ffp-contract=off -fno-math-errno -fPIC -fvisibility=hidden -pthread
LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARY_PACKAGES) 2>/dev/null) -lcsv -liberty -lm -pthread
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) $(FILE_FLAGS) -MMD -MP

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# The lane loops are built once for each host path of core/host_path.h.
HOSTS := baseline $(if $(PORTABLE),,$(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512))
HOST_FLAGS_avx2 := -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt -mpopcnt
WIDE_CHUNKS := -DCHUNK_BYTES=64
HOST_FLAGS_avx512 = $(HOST_FLAGS_avx2) $(addprefix -mavx512,f bw cd dq vl) $(WIDE_CHUNKS)
# Where avx512 cannot run, the tests get its source at that width in the compiler's vector types.
GENERIC_AVX512 ?= $(if $(and $(filter avx512,$(HOSTS)),\
	$(shell $(CC) -march=native -dM -E - </dev/null | grep __AVX512VL__)),,1)
HOST_FLAGS_generic = -DGCNSIM_GENERIC_AVX512 -Wno-psabi $(WIDE_CHUNKS)
LANE_SOURCES := $(call sources_in,sim/wave/lanes)
DRIVER_SOURCES := $(call sources_in,api/opencl api/hsa)
LIBRARY_SOURCES := $(filter-out $(LANE_SOURCES) $(DRIVER_SOURCES),\
	$(call sources_in,core isa sim frontend api))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) \
	$(foreach host,$(HOSTS),$(patsubst %.c,$(BUILD)/obj/$(host)/%.o,$(LANE_SOURCES)))
DRIVER_OBJECTS := $(call objects_of,$(DRIVER_SOURCES))
OPENCL_DRIVER := $(BUILD)/drivers/libgcnsim-opencl.so
HSA_DRIVER := $(BUILD)/drivers/libhsa-runtime64.so.1
CLI_OBJECTS := $(call objects_of,$(call sources_in,cli))
TEST_OBJECTS := $(call objects_of,$(filter-out tests/fuzzers/% tests/guest/%,$(call sources_in,tests)))
ifneq ($(GENERIC_AVX512),)
GENERIC_SOURCES := $(LANE_SOURCES) $(shell grep -rlw --include='*.c' HOST_PATHS core sim) \
	tests/support/main.c
TESTED_OBJECTS := $(patsubst %.c,$(BUILD)/obj/generic/%.o,$(GENERIC_SOURCES))
REPLACED_OBJECTS := $(BUILD)/obj/avx512/% $(call objects_of,$(GENERIC_SOURCES))
endif
TESTED_OBJECTS += $(filter-out $(REPLACED_OBJECTS),$(TEST_OBJECTS) $(LIBRARY_OBJECTS))

.PHONY: all test lint clean
all: $(BUILD)/gcnsim

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define LANE_RULE
$$(BUILD)/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(LANE_FLAGS) -DHOST=$(2) $$(HOST_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach host,$(HOSTS),$(eval $(call LANE_RULE,$(host),$(host))))
$(eval $(call LANE_RULE,generic,avx512))

$(BUILD)/gcnsim: $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -lreadline -o $@

$(BUILD)/tests: $(TESTED_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) $(shell pkg-config --libs check mpfr) -o $@

# ONLY=tests/isa runs the test files whose path starts so.
test: $(BUILD)/gcnsim $(BUILD)/tests
	$(BUILD)/tests $(ONLY)

clean:
	rm -rf $(BUILD)

C_FILES = $(sort $(shell find $(SOURCE_FOLDERS) docs -name '*.[ch]' 2>/dev/null))

lint: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
	clang-format --dry-run -Werror $(C_FILES)

tidy/%: $(BUILD)/gcnsim
	clang-tidy --quiet $* -- $(PROJECT_CPPFLAGS) -Iapi -DHOST=baseline -fno-caret-diagnostics

include $(shell find $(SOURCE_FOLDERS) -name rules.mk 2>/dev/null) install.mk
-include $(patsubst %.o,%.d,$(sort $(LIBRARY_OBJECTS) $(DRIVER_OBJECTS) $(CLI_OBJECTS) $(TESTED_OBJECTS)))
