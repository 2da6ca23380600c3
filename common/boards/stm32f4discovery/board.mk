BOARD_FLAGS := -DSTM32F4 -DSTM32F4CCM -DSTM32F407VG

ifeq ($(OPENCM3_DIR),)
BOARD_SOURCES := $(BOARD_DIR)/board.c
else
BOARD_SOURCES := $(BOARD_DIR)/opencm3.c
BOARD_FLAGS += -isystem $(OPENCM3_DIR)/include
BOARD_LIBRARIES := $(OPENCM3_DIR)/$(call board_setting,opencm3)
endif
