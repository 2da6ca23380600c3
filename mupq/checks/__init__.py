"""What test.py and testvectors.py check. Each raises Failure, or returns a few words on success."""
