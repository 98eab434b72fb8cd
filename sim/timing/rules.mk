BOARD_FILES := $(sort $(wildcard sim/timing/boards/*.device))
$(BUILD)/obj/sim/timing/board.o: $(BOARD_FILES)
# A compiler cache does not see embedded files, but it does see the command line.
$(BUILD)/obj/sim/timing/board.o: FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cat $(BOARD_FILES) | cksum))
