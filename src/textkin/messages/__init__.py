"""Messages, and a reader for each export format."""
