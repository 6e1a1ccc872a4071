"""Networks as files for spreadsheets and for Gephi."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from xml.sax.saxutils import quoteattr

from textkin.arrays import Array

Edge = tuple[int, int, Sequence[float]]
"""Two senders' positions, and their similarity, followed by any low, high and clear."""

_SCORE = "%.9f"
_UTF8_MARK = "\ufeff"  # Without it Excel garbles accents.
# Where a spreadsheet expects another separator, it ignores the quotes, and a cell can start there.
_FORMULA = re.compile(
    r"^(?='*[\t\r\n])|(?:^|(?<=[;|\t\r\n]))"
    r"""(?=['"\s]{0,99}[=+\-@\uff1d\uff0b\uff0d\uff20]|['"\s]{100})"""
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def matrix_csv(senders: Sequence[str], rows: Iterable[Array]) -> Iterator[str]:
    """Yield the lines of a square matrix, with the senders in its first row and column."""
    cells = list(map(csv_cell, senders))
    scores = f",{_SCORE}" * len(senders) + "\n"
    yield f"{_UTF8_MARK}sender,{','.join(cells)}\n"
    for cell, row in zip(cells, rows, strict=True):
        yield cell + scores % tuple(row.tolist())


def edges_csv(senders: Sequence[str], edges: Iterable[Edge], intervals: bool) -> Iterator[str]:
    """Yield a line for each edge."""
    cells = list(map(csv_cell, senders))
    yield f"{_UTF8_MARK}sender,neighbour,similarity{',low,high,clear' * intervals}\n"
    for source, target, values in edges:
        fields = [_SCORE % value for value in values[:3]]
        fields += ["true" if clear else "false" for clear in values[3:]]
        yield f"{cells[source]},{cells[target]},{','.join(fields)}\n"


def gexf(
    senders: Sequence[str],
    edges: Iterable[Edge],
    intervals: bool,
    columns: Mapping[str, Mapping[str, str]],
) -> Iterator[str]:
    """Yield the lines of an undirected graph whose weights are the similarities.

    Each of `columns` becomes an attribute of the nodes, from its labels by sender.
    """
    labels = [_NOT_XML.sub("\ufffd", sender) for sender in senders]
    # Names as ids let Gephi join a table of labels to the nodes.
    distinct = len(set(labels)) == len(labels)
    ids = [quoteattr(label if distinct else str(at)) for at, label in enumerate(labels)]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph mode="static" defaultedgetype="undirected">\n'
    yield _attributes("node", "string", list(columns))
    yield _attributes("edge", "double", ["low", "high"] * intervals)
    yield "<nodes>\n"
    for name, label, sender in zip(ids, labels, senders, strict=True):
        values = [column.get(sender) for column in columns.values()]
        yield _element("node", f"id={name} label={quoteattr(label)}", values)
    yield "</nodes>\n<edges>\n"
    for at, (source, target, (score, *ends)) in enumerate(edges):
        facts = f'id="{at}" source={ids[source]} target={ids[target]} weight="{_SCORE % score}"'
        yield _element("edge", facts, [_SCORE % end for end in ends[:2]])
    yield "</edges>\n</graph>\n</gexf>\n"


def _quoted(text: str) -> str:
    return quoteattr(_NOT_XML.sub("\ufffd", text))


def _attributes(of: str, kind: str, titles: Sequence[str]) -> str:
    listed = "".join(
        f'<attribute id="{at}" title={_quoted(title)} type="{kind}"/>'
        for at, title in enumerate(titles)
    )
    return listed and f'<attributes class="{of}">{listed}</attributes>\n'


def _element(tag: str, facts: str, values: Sequence[str | None]) -> str:
    listed = "".join(
        f'<attvalue for="{at}" value={_quoted(value)}/>' for at, value in enumerate(values) if value
    )
    end = f"><attvalues>{listed}</attvalues></{tag}>" if listed else "/>"
    return f"<{tag} {facts}{end}\n"


def csv_cell(name: str) -> str:
    """Quote a name, with an apostrophe wherever a spreadsheet could see a formula start."""
    return '"' + _FORMULA.sub("'", name).replace('"', '""') + '"'
