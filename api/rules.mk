SONAME := libgcnsim.so.0

all: $(BUILD)/libgcnsim.so

$(BUILD)/libgcnsim.so: $(filter-out $(BUILD)/obj/api/host/% $(BUILD)/obj/api/exec/%,$(LIBRARY_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--as-needed,--exclude-libs,ALL \
		$^ $(LIBRARY_LIBS) -o $@
	ln -sf libgcnsim.so $(BUILD)/$(SONAME)

# The tests build programs against the library.
$(BUILD)/tests: | $(BUILD)/libgcnsim.so
