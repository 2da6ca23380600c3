"""Folders as one source tree for a product. Units are read from the build that the tests run, a
plan chooses among them, the tree lays them out, and a trial builds and runs that tree."""
