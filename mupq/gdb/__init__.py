"""GDB on a virtual board: packets go over a loopback socket, and a stub answers them."""

from mupq.gdb.server import Server

__all__ = ["Server"]
