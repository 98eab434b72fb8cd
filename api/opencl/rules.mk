# The loader defines the same names as the driver, which must call its own.
$(OPENCL_DRIVER): DRIVER_FLAGS = -Wl,-Bsymbolic
