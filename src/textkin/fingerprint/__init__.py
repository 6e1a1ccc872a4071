"""Who wrote a message, and whether a person did."""
