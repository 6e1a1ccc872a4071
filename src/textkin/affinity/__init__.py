"""Who texts like whom: models, signatures, distances, search and evaluation."""
