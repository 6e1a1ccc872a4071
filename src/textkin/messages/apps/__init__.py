"""A reader for each app's export. Each yields the typed messages of one file."""
