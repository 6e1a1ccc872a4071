"""Networks as files for spreadsheets and for Gephi."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import quoteattr

from textkin.arrays import Array

Edge = tuple[int, int, float]

_SCORE = "%.9f"
_UTF8_MARK = "\ufeff"  # Without it Excel garbles accents.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def matrix_csv(senders: Sequence[str], rows: Iterable[Array]) -> Iterator[str]:
    """Yield the lines of a square matrix, with the senders in its first row and column."""
    cells = list(map(csv_cell, senders))
    scores = f",{_SCORE}" * len(senders) + "\n"
    yield f"{_UTF8_MARK}sender,{','.join(cells)}\n"
    for cell, row in zip(cells, rows, strict=True):
        yield cell + scores % tuple(row.tolist())


def edges_csv(senders: Sequence[str], edges: Iterable[Edge]) -> Iterator[str]:
    """Yield a line for each edge."""
    cells = list(map(csv_cell, senders))
    yield f"{_UTF8_MARK}sender,neighbour,similarity\n"
    for source, target, score in edges:
        yield f"{cells[source]},{cells[target]},{_SCORE % score}\n"


def gexf(senders: Sequence[str], edges: Iterable[Edge]) -> Iterator[str]:
    """Yield the lines of an undirected graph whose weights are the similarities."""
    labels = [_NOT_XML.sub("\ufffd", sender) for sender in senders]
    # Names as ids let Gephi join a table of labels to the nodes.
    distinct = len(set(labels)) == len(labels)
    ids = [quoteattr(label if distinct else str(at)) for at, label in enumerate(labels)]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph mode="static" defaultedgetype="undirected">\n<nodes>\n'
    for name, label in zip(ids, labels, strict=True):
        yield f"<node id={name} label={quoteattr(label)}/>\n"
    yield "</nodes>\n<edges>\n"
    for at, (source, target, score) in enumerate(edges):
        ends = f"source={ids[source]} target={ids[target]}"
        yield f'<edge id="{at}" {ends} weight="{_SCORE % score}"/>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def csv_cell(name: str) -> str:
    """Quote a name, with an apostrophe first if a spreadsheet would take it for a formula."""
    text = f"'{name}" if _FORMULA.match(name) else name
    return '"' + text.replace('"', '""') + '"'
