# A program for this machine, with a model of the folder's SystemVerilog linked into it.

include common/processors/hosted/processor.mk
PROCESSOR_SOURCES := $(PROCESSOR_SOURCES:$(PROCESSOR_DIR)/%=common/processors/hosted/%)
COMPILE_FLAGS += -I$(PROCESSOR_DIR)

OBJ := obj/verilator
image = elf/$1_$2.verilator.elf
linked_as = $(image)
START_SOURCES = $(if $(wildcard $(folder)/*.sv),$(folder)/model)
libraries = $1 -lstdc++ -lm -pthread

$(OBJ)/plain/%/model.o: $$(wildcard $$*/*.sv) $(addprefix $(PROCESSOR_DIR)/,bridge.cpp hardware.h verilate.sh) FORCE
	$(call made,sh $(PROCESSOR_DIR)/verilate.sh core $@ $(PROCESSOR_DIR)/bridge.cpp $*,,$(shell verilator --version; pwd | cksum))
