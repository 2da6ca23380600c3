# An STM32 board has two HALs: its own registers, and libopencm3 if OPENCM3_DIR names a copy.

ifeq ($(OPENCM3_DIR),)
BOARD_SOURCES := $(BOARD_DIR)/board.c
else
BOARD_SOURCES := $(BOARD_DIR)/opencm3.c
BOARD_FLAGS += -isystem $(OPENCM3_DIR)/include
BOARD_LIBRARIES := $(OPENCM3_DIR)/$(call board_setting,opencm3)
endif
