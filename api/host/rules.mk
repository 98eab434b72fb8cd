# A driver takes what it needs from an archive of the library, and exports none of that.
.PHONY: drivers
drivers: $(OPENCL_DRIVER) $(HSA_DRIVER)
all: drivers
$(BUILD)/tests: | drivers

$(BUILD)/obj/library.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(OPENCL_DRIVER): $(filter $(BUILD)/obj/api/opencl/%,$(DRIVER_OBJECTS))
$(HSA_DRIVER): $(filter $(BUILD)/obj/api/hsa/%,$(DRIVER_OBJECTS))

# Their threads outlive any dlclose, so they are never unloaded.
$(OPENCL_DRIVER) $(HSA_DRIVER): $(BUILD)/obj/library.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),--as-needed,--exclude-libs,ALL,-z,nodelete \
		$(filter %.o,$^) $(BUILD)/obj/library.a $(DRIVER_FLAGS) $(LIBRARY_LIBS) -o $@
