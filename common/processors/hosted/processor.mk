# How to compile and link a program for this machine. common/make/board.mk lists what a processor
# must set. It runs reference code, so the options that shape firmware do not apply.

HOST_CC ?= cc
CC := $(HOST_CC)
AR := ar

CODE_FLAGS := $(strip -O2 $(EXTRA_HOST_CFLAGS))
COMPILE_FLAGS := -g

PROCESSOR_SOURCES := $(addprefix $(PROCESSOR_DIR)/,call.c job.c) common/symmetric/keccak_portable.c

OBJ := obj/host
image = bin-host/$1_$2
LINK_FLAGS := -g
libraries = $1 -lm
