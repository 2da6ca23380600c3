"""Folders as one source tree for a product: units are read from a build, a plan chooses among
them, and the tree lays them out."""
