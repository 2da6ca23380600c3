"""The constants and tables of compressed SIKE. SIKE is broken; this is a benchmark."""
