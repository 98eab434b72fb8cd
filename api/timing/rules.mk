$(BUILD)/obj/api/timing/profile.o: api/timing/profile.html
$(BUILD)/obj/api/timing/profile.o: FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cksum api/timing/profile.html))
