BOARD_FLAGS := -DSTM32F4 -DSTM32F4CCM -DSTM32F415RGT6
include common/processors/cortex-m4/stm32/hal.mk
