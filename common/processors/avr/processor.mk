# How to compile and link for an ATmega. common/make/board.mk lists what a processor must set, and
# the board sets MCU.

CC := avr-gcc
AR := avr-gcc-ar
AR_FLAGS := rcsD
OBJCOPY := avr-objcopy

CODE_FLAGS := $(strip $(OPT_FLAGS) -mmcu=$(MCU) $(EXTRA_CFLAGS))
# avr-gcc 5 warns of `{0}`, and does not know `#pragma GCC unroll`.
COMPILE_FLAGS := -gdwarf-2 -fno-common -ffunction-sections -fdata-sections \
    $(if $(call on,$(LTO)),-ffat-lto-objects) -Wno-missing-field-initializers -Wno-unknown-pragmas \
    -DMUPQ -DPKM4_SYMMETRIC_AVR
ASSEMBLER_DEPENDENCIES = -Wa,-MD,$@.as.d

PROCESSOR_SOURCES := $(addprefix $(PROCESSOR_DIR)/,call.c cycles.c generator.c heap.c job.c \
    memory.c trampoline.S) common/symmetric/keccak_portable.c $(wildcard common/symmetric/*_avr.S)
MARKED_SOURCES := $(addprefix $(PROCESSOR_DIR)/,cycles.c generator.c)
START_SOURCES := $(PROCESSOR_DIR)/startup.c

OBJ := obj
image = elf/$1_$2.elf
LINK_INPUTS := $(BOARD_DIR)/board.ld $(PROCESSOR_DIR)/sections.ld
BARE_FLAGS := -nostartfiles -Wl,--defsym=__heap_end=0
WRAPPED := PQCLEAN_randombytes malloc realloc free
LINK_FLAGS = -Wl,-Map=$@.map $(WRAPPED:%=-Wl,--wrap=%) -T $(BOARD_DIR)/board.ld
DROP_UNUSED := -Wl,--gc-sections
NOWHERE := __flash_end-2
libraries = -Wl,--start-group $1 -lc -lm -lgcc -Wl,--end-group
