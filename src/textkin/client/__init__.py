"""A match over HTTP."""
