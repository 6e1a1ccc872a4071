"""Exact Word Mover's Distance between any weighted vectors."""
