# How to compile and link for the Cortex-M4. common/make/board.mk lists what a processor must set.

CROSS_PREFIX ?= $(call processor_setting,tool_prefix)
CC := $(CROSS_PREFIX)-gcc
AR := $(CROSS_PREFIX)-gcc-ar
AR_FLAGS := rcsD
OBJCOPY := $(CROSS_PREFIX)-objcopy

FLOAT_ABI ?= hard
ifeq ($(filter hard soft,$(FLOAT_ABI)),)
$(error FLOAT_ABI must be hard or soft)
endif
CPU_FLAGS := -mcpu=cortex-m4 -mthumb -mfloat-abi=$(FLOAT_ABI) $(if $(filter hard,$(FLOAT_ABI)),-mfpu=fpv4-sp-d16)
# pqm4's all-in-one build differs from its other one by -ffreestanding, which changes the cycles.
CODE_FLAGS := $(strip $(OPT_FLAGS) $(CPU_FLAGS) $(if $(call on,$(AIO)),-ffreestanding) $(EXTRA_CFLAGS))
COMPILE_FLAGS := -g3 -fno-common -ffunction-sections $(if $(call on,$(LTO)),-ffat-lto-objects) \
    -DPQM4 -DMUPQ -DPKM4_SYMMETRIC_M4

TOOLCHAIN ?= gcc
ifeq ($(TOOLCHAIN),gcc)
ASSEMBLER_DEPENDENCIES = -Wa,-MD,$@.as.d
else ifeq ($(TOOLCHAIN),clang)
include $(PROCESSOR_DIR)/clang.mk
else
$(error TOOLCHAIN must be gcc or clang)
endif

PROCESSOR_SOURCES := $(addprefix $(PROCESSOR_DIR)/,call.c checked_heap.c cycles.c generator.c \
    job.c memory.c trampoline.S) common/symmetric/keccak_bytes.c $(wildcard common/symmetric/*_m4.S)
DIAGNOSTICS := boardtest boardtest-fast aestest keccaktest
START_SOURCES := $(addprefix $(PROCESSOR_DIR)/,startup.c newlib.c)

OBJ := obj
image = elf/$1_$2.elf
LINK_INPUTS := $(BOARD_DIR)/board.ld $(BOARD_LIBRARIES) \
    $(addprefix $(PROCESSOR_DIR)/,sections.ld spare.ld link.sh type_functions.py)
LINKER = sh $(PROCESSOR_DIR)/link.sh $(CROSS_PREFIX)-objdump $@
BARE_FLAGS := -nostartfiles --specs=nosys.specs $(if $(filter clang,$(TOOLCHAIN)),-z noexecstack)
LINK_FLAGS = -g3 $(BARE_FLAGS) -Wl,-Map=$@.map -Wl,--defsym=__stack_in_$(IMAGE_STACK)=1 \
    $(if $(call on,$(FRUGAL)),-Xlinker --defsym=__frugal=1) -T $(BOARD_DIR)/board.ld
memory_LINK_FLAGS := $(foreach name,malloc calloc realloc memalign free,-Wl,--wrap=_$(name)_r)
DROP_UNUSED := -Wl,--gc-sections
libraries = -Wl,--start-group $1 $(BOARD_LIBRARIES) -lc -lm -lgcc -Wl,--end-group
