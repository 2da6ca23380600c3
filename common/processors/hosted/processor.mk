# How to compile and link a program for this machine. common/make/board.mk lists what a processor
# must set. It runs reference code, so the options that shape firmware do not apply.

HOST_CC ?= cc
CC := $(HOST_CC)
AR := ar
AR_FLAGS := rcs

CODE_FLAGS := $(strip -O2 $(EXTRA_HOST_CFLAGS))
# It handles no real key, so any processor will do.
COMPILE_FLAGS := -g -DPKM4_ALLOW_VARIABLE_TIME -DPKM4_ALLOW_UNWIPED_STACK
REFUSED_FLAGS := -m% -Wa,% -T% -Wl,-T% --specs=% -specs=%

PROCESSOR_SOURCES := $(addprefix $(PROCESSOR_DIR)/,call.c job.c jump.c) common/symmetric/keccak_portable.c

OBJ := obj/host
image = bin-host/$1_$2
# Under this name it takes the flags that a config.mk gives to elf/NAME_%.elf.
linked_as = elf/$1_$2.host.elf
LINK_FLAGS := -g
libraries = $1 -lm

bin-host/%: elf/%.host.elf FORCE
	$(call made,cp $< $@)
