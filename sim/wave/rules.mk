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

# native/rows.c holds the text of the functions that rows call, for the compiler of hot blocks.
$(BUILD)/generated/vector_functions.def: \
	$(addprefix sim/wave/lanes/,real.h arithmetic.h f32.c integer.c convert.c approximate.c)
$(BUILD)/generated/scalar_functions.def: sim/wave/scalar.c
$(BUILD)/generated/%_functions.def:
	@mkdir -p $(@D)
	sed -nE '/^(INLINE|static) [^=]*\(/,/^}/{s/^(INLINE|static inline|static) /FUNCTION(/; s/^}$$/})/; p;}' \
		$^ >$@.new && mv $@.new $@
$(BUILD)/obj/sim/wave/native/rows.o: $(BUILD)/generated/vector_functions.def \
	$(BUILD)/generated/scalar_functions.def
