"""Write docs/reference.md from the commands' help and the library's docstrings.

python -m docs.reference
"""

import inspect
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
other than 0; in Python it raises a `TextkinError` with the same sentence.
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
    default = "required" if parameter.required else "" if default is None else str(default)
    cells = (f"`{name}`", default, " ".join((parameter.help or "").split()))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(rows: list[str]) -> str:
    return "\n".join(["| Option | Default | Meaning |", "| --- | --- | --- |", *rows])


def _command_line() -> Iterator[str]:
    panels: dict[str, dict[str, None]] = {}
    uses = Counter(
        panel for _, command in commands() for panel in {p.rich_help_panel for p in command.params}
    )
    shared = {panel for panel, count in uses.items() if panel and count > 3}
    yield "## Commands"
    for name, command in commands():
        text, _, example = inspect.cleandoc(command.help).partition("Example: ")
        yield f"### {name}\n\n{text.strip()}\n\n```console\n{example.strip()}\n```"
        yield _table([_row(p) for p in command.params if p.rich_help_panel not in shared])
        grouped = [p for p in command.params if p.rich_help_panel in shared]
        for parameter in grouped:
            panels.setdefault(parameter.rich_help_panel, {})[_row(parameter)] = None
        if titles := dict.fromkeys(p.rich_help_panel.lower() for p in grouped):
            yield f"Also the {' and '.join(f'[{t}](#{t}-options)' for t in titles)} options."
    for title, rows in panels.items():
        yield f"### {title} options\n\n{_table(list(rows))}"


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


def _library() -> Iterator[str]:
    yield "## Python"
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
        yield inspect.getdoc(item)
        if members:
            yield "\n".join(
                f"- `{_call(key, member)}`: {' '.join(inspect.getdoc(member).split())}"
                for key, member in members.items()
            )


def render() -> str:
    """Return the page."""
    return "\n\n".join([INTRODUCTION.strip(), *_command_line(), *_library()]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(render(), encoding="utf-8")
