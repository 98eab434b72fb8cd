# Programs ask for the functions by the version that AMD's library gives them.
$(HSA_DRIVER): DRIVER_FLAGS = -Wl,--version-script=api/hsa/exports.map
$(HSA_DRIVER): api/hsa/exports.map

# The tests call the library that programs get.
$(BUILD)/tests: private LIBRARY_LIBS += $(HSA_DRIVER) -Wl,-rpath,'$$ORIGIN/drivers'
