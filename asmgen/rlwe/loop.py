"""The former home of asmgen.m4.loop."""

from asmgen.m4.loop import END, FPU_SCRATCH, Loop, function

__all__ = ["END", "FPU_SCRATCH", "Loop", "function"]
