$(BUILD)/obj/sim/timing/board.o: $(wildcard sim/timing/boards/*.device)
