CPU_FLAGS := -marm -march=armv7-a -mfpu=neon
include common/processors/hosted/arm_linux.mk
