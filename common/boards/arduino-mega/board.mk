MCU := atmega2560
BOARD_FLAGS := -DPKM4_LONGEST_MESSAGE=$(call board_setting,longest_message)
