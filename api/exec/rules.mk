$(BUILD)/obj/api/exec/times.o: api/exec/kernels.html
$(BUILD)/obj/api/exec/times.o: FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cksum api/exec/kernels.html))
