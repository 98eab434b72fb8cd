LIBRARY_LIBS += -lnettle

$(BUILD)/obj/api/clang/library.o: api/clang/corrections.cl
# A compiler cache does not see embedded files, but it does see the command line.
$(BUILD)/obj/api/clang/library.o: \
	FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cksum api/clang/corrections.cl))
