BOARD_FLAGS := -DSTM32F4 -DSTM32F4CCM -DSTM32F407VG
include common/processors/cortex-m4/stm32/hal.mk

# The drivers find out which folders need more room by running them, which make cannot. So these are
# the images that pqm4 links for all 128 KiB.
LARGE_IMAGES := $(addprefix elf/,crypto_sign_ml-dsa-87_m4f_% crypto_sign_haetae5_m4f_% \
    mupq_crypto_sign_haetae5_ref_% crypto_sign_perk-256-% crypto_kem_frodokem640aes_m4_%)
