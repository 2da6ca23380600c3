CPU_FLAGS := -march=armv8-a
include common/processors/hosted/arm_linux.mk
