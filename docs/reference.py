"""Write docs/reference.md from the commands' help and the library's docstrings.

python -m docs.reference
"""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import textkin
from textkin.cli.app import app

INTRODUCTION = """\
# Reference

Written by `python -m docs.reference` from the commands' help and the library's docstrings.

`INPUT` is any [export, zip, folder or corpus file](exporting.md). Results go to standard output,
and notes and progress to standard error. Bad input ends a command with one sentence and a status
other than 0; in Python it raises a `TextkinError` with a `cause` and `remedies`.
"""


def commands(group: Any = None, prefix: str = "textkin") -> Iterator[tuple[str, Any]]:
    """Yield every command with its full name."""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        choices = "|".join(parameter.type_descriptor.choices or ())
        value = "" if parameter.is_flag else parameter.metavar or choices or parameter.name.upper()
        name = f"{', '.join(parameter.opts + parameter.secondary_opts)} {value}".strip()
    default = parameter.show_default if isinstance(parameter.show_default, str) else None
    if (
        default is None
        and not isinstance(parameter.default, bool)
        and not callable(parameter.default)
    ):
        default = parameter.default
    usual = "" if default is None else f" Default: {default}."
    return f"- `{name}`: {' '.join((parameter.help or '').split())}{usual}"


def _command_line() -> Iterator[str]:
    """Describe an option with its command or, if several have it, once at the end."""
    uses = Counter(_row(p) for _, command in commands() for p in command.params)
    panels: dict[str, dict[str, None]] = {}
    yield "## Commands"
    for name, command in commands():
        text, _, example = inspect.cleandoc(command.help).partition("Example: ")
        yield f"### {name}\n\n{text.strip()}\n\n`{example.strip()}`"
        yield "\n".join(_row(p) for p in command.params if uses[_row(p)] == 1)
        shared = {}
        for parameter in (p for p in command.params if uses[_row(p)] > 1):
            panel, row = parameter.rich_help_panel, _row(parameter)
            panels.setdefault(panel or "Shared", {})[row] = None
            flag = f"`{row.split('`')[1].split()[0].rstrip(',')}`"
            anchor = re.sub(r"[^\w -]", "", f"{panel} options").lower().replace(" ", "-")
            shared[f"[{panel.lower()}](#{anchor})" if panel else flag] = None
        yield f"Also {', '.join(shared)}." if shared else ""
    for title, rows in panels.items():
        yield f"### {title} options\n\n" + "\n".join(rows)


def _call(name: str, function: Any) -> str:
    bare = [
        parameter.replace(
            annotation=parameter.empty,
            default=... if inspect.isfunction(parameter.default) else parameter.default,
        )
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}".replace("=Ellipsis", "=...")


def _summary(item: Any) -> str:
    return (inspect.getdoc(item) or "").partition("\n")[0]


def _library() -> Iterator[str]:
    yield "## Python\n\n`help()` has more on each name."
    for name in sorted(textkin.__all__, key=str.lower):
        item = getattr(textkin, name)
        members = {
            key: getattr(item, key)
            for key in (vars(item) if inspect.isclass(item) else ())
            if not key.startswith("_")
            and inspect.isroutine(getattr(item, key))
            and getattr(getattr(item, key), "__module__", "").startswith("textkin")
        }
        yield f"### textkin.{name}"
        built_by_factory = members.keys() & {"of", "stock"}
        if not built_by_factory and item is not textkin.TextkinError:
            yield f"`{_call(name, item)}`"
        yield _summary(item)
        if members:
            yield "\n".join(
                f"- `{_call(key, member)}`: {_summary(member)}" for key, member in members.items()
            )


def render() -> str:
    """Return the page."""
    return "\n\n".join(filter(None, [INTRODUCTION.strip(), *_command_line(), *_library()])) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(render(), encoding="utf-8")
