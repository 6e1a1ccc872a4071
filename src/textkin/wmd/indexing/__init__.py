"""The index's storage, lower bounds and search."""
