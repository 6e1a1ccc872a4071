"""Word vectors: fitted on usage, trained by fastText, or read from a file."""
