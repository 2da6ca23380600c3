"""SIKE's parameters, constants, strategies and tables. SIKE is broken; this is a benchmark."""
