# Lane loops view one register as several types. They are vectors already, and GCC's reordering of
# them only spills registers.
GCC_LANE_FLAGS := -fno-tree-vectorize -fno-tree-reassoc -fno-tree-ter -fno-tree-pre -fno-code-hoisting
LANE_FLAGS := -fno-strict-aliasing \
	$(if $(findstring clang,$(shell $(CC) --version)),,$(GCC_LANE_FLAGS))

# These keep to narrower chunks on the avx512 path.
NARROW_LANES := matrix
$(foreach folder,avx512 generic,$(NARROW_LANES:%=$(BUILD)/obj/$(folder)/sim/wave/lanes/%.o)): \
	WIDE_CHUNKS :=

# These run under each of the host's rounding modes.
$(BUILD)/obj/sim/wave/each_lane.o $(BUILD)/obj/sim/wave/scaled_fma.o: FILE_FLAGS := -frounding-math
# Every wave starts with copies that the C library makes several times faster than inline code.
$(BUILD)/obj/sim/abi_registers.o: FILE_FLAGS := -fno-builtin-memcpy -fno-builtin-memset
