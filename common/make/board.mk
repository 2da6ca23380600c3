# Finds the board that PLATFORM names, and reads its folder and its processor's.
#
# A board.mk sets BOARD_SOURCES, and may set BOARD_FLAGS and BOARD_LIBRARIES. A processor.mk sets:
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
#   START_SOURCES         what every image links, whether anything calls it or not
#   OBJ                   where objects go
#   image                 the name of an image, from a folder's NAME and a KIND
#   linked_as             optional: the name under which it is linked, if that is another
#   LINKER, LINK_FLAGS, KIND_LINK_FLAGS, LINK_INPUTS, DROP_UNUSED, BARE_FLAGS, libraries
#                         how to link

on = $(filter-out 0,$1)

# The words of a key that stands on one line at the top of a TOML file.
setting = $(shell sed -n '/^\[/q; s/^$2 = //p' $1 | tr -d '[]",')
board_setting = $(call setting,$(BOARD_DIR)/board.toml,$1)
processor_setting = $(call setting,$(PROCESSOR_DIR)/processor.toml,$1)

# A word for each platform, such as common/boards/host/board.toml:platform=host
PLATFORMS := $(shell grep '^platform = ' common/boards/*/board.toml | tr -d ' "')
BOARD_DIR := $(patsubst %/,%,$(dir $(filter %=$(PLATFORM),$(PLATFORMS))))
ifeq ($(BOARD_DIR),)
$(error PLATFORM=$(PLATFORM) is not supported yet: use one of \
    $(foreach word,$(PLATFORMS),$(lastword $(subst =, ,$(word)))))
endif
PROCESSOR_DIR := common/processors/$(call board_setting,processor)

STACKS := $(call board_setting,stacks)
STACK ?= $(firstword $(STACKS))
ifneq ($(and $(STACKS),$(filter-out $(STACKS),$(STACK))),)
$(error STACK must be one of $(STACKS))
endif

OPT_FLAGS := $(if $(call on,$(DEBUG)),-O0,$(if $(call on,$(OPT_SIZE)),-Os,-O3))
OPT_FLAGS += $(if $(call on,$(LTO)),-flto)

include $(BOARD_DIR)/board.mk $(PROCESSOR_DIR)/processor.mk
