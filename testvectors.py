#!/usr/bin/env python3
from mupq.launch import launch

if __name__ == "__main__":
    launch("testvectors")
