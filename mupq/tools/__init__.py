"""Programs for those who work on pkm4 itself."""
