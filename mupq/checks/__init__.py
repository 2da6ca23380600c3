"""What test.py and testvectors.py check. Each raises Failure, or gives a verdict."""
