"""The model, sign and compare commands."""

from pathlib import Path
from typing import Annotated

import typer

from textkin.cli.fitting import Building
from textkin.cli.inputs import Inputs, Me, Reading
from textkin.cli.options import AsJson, Output, Workers, grouped
from textkin.cli.output import note, print_json, progress_bar, say
from textkin.errors import InvalidValue, ModelMismatch
from textkin.plurals import counted

commands = typer.Typer()


@commands.command()
@grouped
def model(
    output: Output,
    building: Building,
    reading: Reading,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[INPUT]...", help="The corpus.")
    ] = None,
    stock: Annotated[
        str | None,
        typer.Option(metavar="LANGUAGE", help="Use no corpus, only this language's word rates."),
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Build a lexicon and an embedding, with which signatures can be compared.

    Example: textkin model examples/allotment.txt -o allotment.model
    """
    from textkin.affinity.model import Model

    if bool(paths) == bool(stock):
        raise InvalidValue("A model needs one source", "give either INPUT or --stock LANGUAGE")
    if stock:
        built = Model.stock(stock).using(building.recipe())
    else:
        with progress_bar() as progress:
            messages = reading.stream_paths(paths or [], progress)
            built = Model.fit(messages, building.recipe(), workers=workers, progress=progress)
    built.save(output)
    lexicon = built.lexicon
    facts = {
        "language": lexicon.language,
        "words": len(lexicon.words),
        "senders": lexicon.documents,
    }
    if as_json:
        print_json({"output": str(output), "digest": built.digest, **facts})
    else:
        source = f" from {counted(lexicon.documents, 'sender')}" if lexicon.documents else ""
        note(f"Wrote {output}: {counted(len(lexicon.words), 'word')} ({lexicon.language}){source}.")


@commands.command()
@grouped
def sign(
    inputs: Inputs,
    output: Output,
    model: Annotated[Path, typer.Option(help="A file made by textkin model.")],
    me: Me = None,
    k: Annotated[
        int | None, typer.Option("--k", "-k", help="Words to keep.", show_default="the model's")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make your signature. Whoever has the model can read its words back, so keep it private.

    Example: textkin sign examples/allotment.txt --me Priya --model allotment.model -o priya.sig
    """
    from textkin.affinity.model import Model
    from textkin.affinity.recipe import Recipe
    from textkin.messages import own_messages

    signer = Model.load(model).using(Recipe(k=k))
    signature = signer.sign(own_messages(inputs.read(), me))
    signature.save(output)
    if as_json:
        print_json({"output": str(output), "k": len(signature), "model": signature.model})
    else:
        note(f"Wrote {output}: {counted(len(signature), 'word')}.")


@commands.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="A signature.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another, from the same model.")],
    as_json: AsJson = False,
) -> None:
    """Print the similarity of two signatures, from 0 to 1.

    Example: textkin compare priya.sig jess.sig
    """
    from textkin.affinity.distance import distance, similarity
    from textkin.wmd import Signature

    a, b = Signature.load(first), Signature.load(second)
    try:
        score = similarity(a, b)
    except ModelMismatch as error:
        raise ModelMismatch(
            f"{first} and {second} come from different models", "sign both with the same one"
        ) from error
    if as_json:
        print_json({"similarity": score, "distance": distance(a, b)})
    else:
        say(f"{score:.4f}")
