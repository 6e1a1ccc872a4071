"""Other machines, for work that one is too slow for."""
