# Static programs for Linux on an Arm processor, whose own processor.mk sets CPU_FLAGS.

include common/processors/hosted/processor.mk
CC := $(call processor_setting,tool_prefix)-gcc
AR := $(CC)-ar
CODE_FLAGS := $(strip $(OPT_FLAGS) $(CPU_FLAGS) $(EXTRA_CFLAGS))
COMPILE_FLAGS := -g
REFUSED_FLAGS :=
PROCESSOR_SOURCES := $(addprefix common/processors/hosted/,call.c job.c jump_arm.c trampoline.S) \
    common/symmetric/keccak_portable.c
START_SOURCES := common/processors/hosted/counter.c
LINK_FLAGS := -g -static

OBJ := obj/$(notdir $(PROCESSOR_DIR))
image = elf/$1_$2.$(notdir $(PROCESSOR_DIR)).elf
linked_as = $(image)
