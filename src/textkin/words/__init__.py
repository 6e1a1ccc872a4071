"""Tokens, bags of words, the lexicon and profiles."""
