"""Other processes and machines, for work that one core is too slow for."""
