# At -O2, GCC's default cost model leaves most loops over lanes scalar.
$(BUILD)/obj/frontend/interp/%.o: FILE_FLAGS := \
	$(if $(findstring clang,$(shell $(CC) --version)),,-ftree-vectorize -fvect-cost-model=dynamic)
