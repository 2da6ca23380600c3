#!/usr/bin/env python3
from mupq.commands.launch import launch

if __name__ == "__main__":
    launch("build")
