# Only make knows how firmware is compiled. Targets and variables are pqm4's:
#
#   make setup | bench | check | generate | figures
#   make PLATFORM=stm32f4discovery elf/crypto_kem_sikep434_m4_speed.elf
#
# docs/guide/commands.md lists the rest.

PLATFORM ?= stm32f4discovery
AIO ?= 1
MUPQ_ITERATIONS ?= 1
Q ?= @

MAKEFLAGS += --no-builtin-rules
.SUFFIXES:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

include common/make/jobs.mk    # setup, bench, check and the like
include common/make/board.mk   # from PLATFORM to a board's and a processor's folder
include common/make/compile.mk # how a file is compiled, and the common code
include common/make/folders.mk # each implementation's objects, images and size
include common/make/pqm4.mk    # pqm4's collective targets
include common/make/run.mk     # and those that run images
