"""X448 and Ed448: the field's kernels, fused group operations, and tables of the base point."""
