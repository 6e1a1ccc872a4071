"""The phone page: its markup, style and scripts, and the Python that its worker runs."""
