"""The templates in ``assets/``, which escape everything that they are given."""

import re
from typing import Any

import jinja2

from textkin.plurals import counted

# XML has no way to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_LOADER = jinja2.PackageLoader("textkin.report", "assets")
_ENVIRONMENT = jinja2.Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_ENVIRONMENT.filters |= {"counted": counted, "number": "{:,}".format, "percent": "{:.0%}".format}


def render(name: str, **values: Any) -> str:
    """Fill in a template."""
    return _UNWRITABLE.sub("\ufffd", _ENVIRONMENT.get_template(name).render(values))


def source(*names: str) -> str:
    """Return some assets as they are, one after the other."""
    return "\n".join(_LOADER.get_source(_ENVIRONMENT, name)[0] for name in names)
