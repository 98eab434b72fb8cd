$(BUILD)/obj/cli/timing/profile.o: cli/timing/profile.html
