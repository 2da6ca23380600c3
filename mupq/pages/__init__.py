"""The tables of the README and the manual, which `make figures` writes from stored figures."""
