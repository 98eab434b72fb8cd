$(BUILD)/guest: $(BUILD)/obj/tests/guest/guest.o $(BUILD)/obj/library.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/tests: | $(BUILD)/guest
-include $(BUILD)/obj/tests/guest/guest.d
