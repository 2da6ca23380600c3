"""Lets the build choose between the two sizes of a hash function."""

from asmgen.m4 import Function

IS_SMALL = "defined(PKM4_SMALL_HASHES) ? PKM4_SMALL_HASHES : defined(__OPTIMIZE_SIZE__)"


def either(small: Function, fast: Function) -> list[Function | str]:
    return [f"#if {IS_SMALL}\n", small, "#else\n", fast, "#endif\n"]
