# Lane loops view one register as several types. Clang warns of each loop that a sanitizer keeps
# it from vectorising.
LANE_FLAGS := -ftree-vectorize -fno-strict-aliasing \
	$(if $(findstring clang,$(shell $(CC) --version)),-Wno-pass-failed,-fvect-cost-model=dynamic)

# These run under each of the host's rounding modes.
$(BUILD)/obj/sim/wave/each_lane.o: FILE_FLAGS := -frounding-math
