"""The templates in ``assets/``, which escape everything that they are given."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import jinja2
from markupsafe import Markup, escape

from textkin.plurals import counted
from textkin.report.wording import CLOSE, OPEN, day, month, percent

# XML has no way to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _along(value: float, axis: Sequence[float], margin: float = 0) -> str:
    share = (value - axis[0]) / (axis[1] - axis[0])
    return f"{min(max(share, margin), 1 - margin):.1%}"


def _isolating(sentence: str) -> Markup:
    return escape(sentence).replace(OPEN, Markup("<bdi>")).replace(CLOSE, Markup("</bdi>"))


def _period(ends: Sequence[date]) -> str:
    return " to ".join(dict.fromkeys(map(month, ends)))


_LOADER = jinja2.PackageLoader("textkin.report", "assets")
_ENVIRONMENT = jinja2.Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_ENVIRONMENT.filters |= {
    "along": _along,
    "counted": counted,
    "day": day,
    "isolating": _isolating,
    "number": "{:,}".format,
    "percent": percent,
    "period": _period,
    "score": "{:.2f}".format,
}


def render(name: str, **values: Any) -> str:
    """Fill in a template."""
    return _UNWRITABLE.sub("\ufffd", _ENVIRONMENT.get_template(name).render(values))


def source(*names: str) -> str:
    """Return some assets as they are, one after the other."""
    return "\n".join(_LOADER.get_source(_ENVIRONMENT, name)[0] for name in names)
