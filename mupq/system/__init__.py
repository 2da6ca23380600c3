"""Files, processes and the terminal. Nothing here knows of cryptography or of boards."""
