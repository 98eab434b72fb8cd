# Lane loops view one register as several types.
LANE_FLAGS := -fno-strict-aliasing

# This runs under each of the host's rounding modes.
$(BUILD)/obj/sim/wave/each_lane.o: FILE_FLAGS := -frounding-math
