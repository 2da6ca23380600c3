"""The names of the STM32F407's peripherals, for messages."""

# Each row is a first address, the size of a block, and the blocks from there on. A dash is a gap.
_MAP = (
    (0x1FFF0000, 0x7A30, "system-memory"),
    (0x1FFFC000, 0x10, "option-bytes"),
    (0x40000000, 0x400, "TIM2 TIM3 TIM4 TIM5 TIM6 TIM7 TIM12 TIM13 TIM14 - RTC WWDG IWDG"),
    (0x40003400, 0x400, "I2S2ext SPI2 SPI3 I2S3ext USART2 USART3 UART4 UART5 I2C1 I2C2 I2C3"),
    (0x40006400, 0x400, "CAN1 CAN2 - PWR DAC"),
    (0x40010000, 0x400, "TIM1 TIM8 - - USART1 USART6 - - ADC - - SDIO SPI1 - SYSCFG EXTI"),
    (0x40014000, 0x400, "TIM9 TIM10 TIM11"),
    (0x40020000, 0x400, "GPIOA GPIOB GPIOC GPIOD GPIOE GPIOF GPIOG GPIOH GPIOI"),
    (0x40023000, 0x400, "CRC - RCC FLASH"),
    (0x40024000, 0x1000, "BKPSRAM"),
    (0x40026000, 0x400, "DMA1 DMA2"),
    (0x40028000, 0x1400, "ETH"),
    (0x40040000, 0x40000, "OTG_HS"),
    (0x50000000, 0x40000, "OTG_FS"),
    (0x50050000, 0x400, "DCMI"),
    (0x50060000, 0x400, "CRYP HASH RNG"),
    (0xA0000000, 0x1000, "FSMC"),
    (0xE0000000, 0x1000, "ITM DWT FPB"),
    (0xE000ED90, 0x30, "MPU"),
    (0xE000E000, 0x1000, "SCS"),
    (0xE0040000, 0x1000, "TPIU ETM DBGMCU"),
)


def register_name(address: int) -> str | None:
    """Such as TIM2+0x24."""
    for first, size, row in _MAP:
        index, offset = divmod(address - first, size)
        names = row.split()
        if 0 <= index < len(names) and names[index] != "-":
            return f"{names[index]}+{offset:#x}"
    return None
