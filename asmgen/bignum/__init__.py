"""What the generators for long numbers share: products in tiles, and a look-up in a table."""
