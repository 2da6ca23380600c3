BOARD_FLAGS := -DSTM32L4 -DSTM32L4R5ZI
include common/processors/cortex-m4/stm32/hal.mk
