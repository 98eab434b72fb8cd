# The loader defines the same names as the driver, which must call its own.
$(OPENCL_DRIVER): DRIVER_FLAGS = -Wl,-Bsymbolic -lnettle

$(BUILD)/obj/api/opencl/compiler/library.o: api/opencl/compiler/corrections.cl
# A compiler cache does not see embedded files, but it does see the command line.
$(BUILD)/obj/api/opencl/compiler/library.o: \
	FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cksum api/opencl/compiler/corrections.cl))
