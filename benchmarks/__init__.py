"""Scripts behind every published figure; each prints Markdown."""
