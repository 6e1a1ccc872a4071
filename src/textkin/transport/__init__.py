"""The exact transport solver and the signature format, in plain Python."""
