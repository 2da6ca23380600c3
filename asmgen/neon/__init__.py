"""Vector assembly for Cortex-A processors: NEON on ARMv7, and PMULL on AArch64."""
