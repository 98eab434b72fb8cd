$(BUILD)/obj/cli/timing/profile.o: cli/timing/profile.html
$(BUILD)/obj/cli/timing/profile.o: FILE_FLAGS = -DEMBEDDED=$(firstword $(shell cksum cli/timing/profile.html))
