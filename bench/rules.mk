$(BUILD)/launch_cost: bench/launch_cost.c $(BUILD)/libgcnsim.so
	$(COMPILE) $< -L$(BUILD) -lgcnsim -Wl,-rpath,'$$ORIGIN' -o $@
