# Finds the board that PLATFORM names, and reads its folder and its processor's.
#
# A board.mk sets BOARD_SOURCES, and may set BOARD_FLAGS, BOARD_LIBRARIES and LARGE_IMAGES.
# A processor.mk sets:
#
#   CC, AR, OBJCOPY       the tools
#   CODE_FLAGS            flags that shape the code, and are stored with results
#   COMPILE_FLAGS         other flags of the compiler
#   MEASURED_CC           optional: another compiler, for the folder and the symmetric code
#   HARNESS_FLAGS         optional: what CC takes in place of CODE_FLAGS, if there is another
#   REFUSED_FLAGS         optional: patterns of a config.mk's flags that are for another processor
#   PROCESSOR_SOURCES     its part of the common library
#   MARKED_SOURCES        optional: those of them, besides call.c, that use crypto_declassify
#   NOWHERE               optional: an address that it is a fault to call
#   DIAGNOSTICS           optional: the programs of common/diagnostics that it can run
#   START_SOURCES         what every image links, whether anything calls it or not
#   OBJ                   where objects go
#   image                 the name of an image, from a folder's NAME and a KIND
#   linked_as             optional: the name under which it is linked, if that is another
#   LINKER, LINK_FLAGS, KIND_LINK_FLAGS, LINK_INPUTS, DROP_UNUSED, BARE_FLAGS, libraries
#                         how to link

on = $(filter-out 0,$1)

PRIMITIVES := $(basename $(notdir $(wildcard common/harness/primitives/*.c)))
ANY_PYTHON := $(or $(PYTHON),$(if $(wildcard .venv/installed),$(wildcard .venv/bin/python)),python3)
ifneq ($(origin SETTINGS),command line) # the drivers give them, which saves starting Python
SETTINGS := $(shell '$(ANY_PYTHON)' -I -S common/make/settings.py '$(PLATFORM)' \
    $(if $(IMPLEMENTATION_PATH),,$(PRIMITIVES)) 2>&1)
endif
setting = $(patsubst $1=%,%,$(filter $1=%,$(SETTINGS)))
board_setting = $(call setting,board.$1)
processor_setting = $(call setting,processor.$1)

BOARD_DIR := common/boards/$(call setting,board)
PROCESSOR_DIR := common/processors/$(call board_setting,processor)

STACKS := $(call board_setting,stacks)
ifneq ($(and $(STACKS),$(filter-out $(STACKS),$(STACK))),)
$(error STACK must be one of $(STACKS))
endif
IMAGE_STACK = $(or $(STACK),$(if $(filter $(LARGE_IMAGES),$@),$(call board_setting,larger_stack)),$(firstword $(STACKS)))

# Where RAM is short, KEYS moves the harness's buffers to the spare bank, and FRUGAL shrinks them.
ifneq ($(filter-out $(call board_setting,spare),$(KEYS)),)
$(error KEYS must be $(or $(call board_setting,spare),empty on this board))
endif
BUFFER_FLAGS := $(if $(KEYS),-DPKM4_KEYS_APART) $(if $(call on,$(FRUGAL)),-DPKM4_FRUGAL)

OPT_FLAGS := $(if $(call on,$(DEBUG)),-O0,$(if $(call on,$(OPT_SIZE)),-Os,-O3))
OPT_FLAGS += $(if $(call on,$(LTO)),-flto)

ifneq ($(call setting,board),)
include $(BOARD_DIR)/board.mk $(PROCESSOR_DIR)/processor.mk
else ifneq ($(shell '$(ANY_PYTHON)' -c 'import tomllib; print(1)' 2>/dev/null),)
$(error $(SETTINGS))
else ifneq ($(filter-out $(JOBS) clean,$(or $(MAKECMDGOALS),all)),)
$(error make needs Python 3.11 or later: run `make setup`, or name one with PYTHON=)
endif
