"""The browser app: its markup, style and scripts, and the Python that its workers run."""
