"""The relay, the public lexicon and the paper's backend."""
