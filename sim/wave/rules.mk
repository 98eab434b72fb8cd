# Lane loops view one register as several types. Clang warns of each loop that a sanitizer keeps
# it from vectorising.
LANE_FLAGS := -ftree-vectorize -fno-strict-aliasing \
	$(if $(findstring clang,$(shell $(CC) --version)),-Wno-pass-failed,-fvect-cost-model=dynamic)
