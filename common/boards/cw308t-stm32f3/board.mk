BOARD_FLAGS := -DSTM32F3 -DSTM32F3CCM -DSTM32F303RCT7
include common/processors/cortex-m4/stm32/hal.mk
