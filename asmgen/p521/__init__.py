"""P-521: the field's kernels, the table look-ups and the multiples of the base point."""
