# `make fuzzer NAME=ir` builds tests/fuzzers/ir.c with libFuzzer, as build/fuzz/fuzzers/ir.
FUZZ_CC ?= clang-22
FUZZ_CFLAGS := -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzzer
fuzzer:
	$(MAKE) BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' PORTABLE=1 $(BUILD)/fuzz/fuzzers/$(NAME)

$(BUILD)/fuzzers/parts.a: $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

.PRECIOUS: $(BUILD)/obj/tests/fuzzers/%.o
$(BUILD)/obj/tests/fuzzers/%.o: FILE_FLAGS := -Wno-missing-prototypes
$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzzers/%.o $(BUILD)/fuzzers/parts.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@
