"""Exact Word Mover's Distance between any weighted vectors, and stand-ins for gensim's and POT's.

It needs only NumPy, and uses Numba where that is installed.
"""

from textkin.wmd.distances import Plan, distance, distance_block, distance_matrix, transport_plan
from textkin.wmd.documents import WmdSimilarity, wmdistance
from textkin.wmd.index import Index
from textkin.wmd.signature import Signature
from textkin.wmd.transport import emd, emd2, emd2_batch, solve_transport

__all__ = [
    "Index",
    "Plan",
    "Signature",
    "WmdSimilarity",
    "distance",
    "distance_block",
    "distance_matrix",
    "emd",
    "emd2",
    "emd2_batch",
    "solve_transport",
    "transport_plan",
    "wmdistance",
]
