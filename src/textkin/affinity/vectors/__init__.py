"""Word vectors: hashed, trained by fastText, or read from a file."""
