from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from medaug_core.cli import arguments
from medaug_core.cli.console import progress_bar, say
from medaug_core.errors import InputError

app = typer.Typer()
group = typer.Typer(help="Add your own ontologies, and look terms up.", no_args_is_help=True)
app.add_typer(group, name="ontology")

Name = Annotated[str, Argument(metavar="NAME", help="What --ontology calls it.")]
Values = list[str] | None


@group.command()
def add(
    name: Name,
    path: Annotated[Path, Argument(metavar="PATH", help="A file, or the folder of a UMLS or MeSH release.")],
    format: Annotated[str | None, Option(metavar="NAME", help="The reader, if it cannot be told.")] = None,
    source: Annotated[Values, Option(metavar="SAB", help="UMLS: keep this source; repeatable.")] = None,
    language: Annotated[Values, Option(metavar="LAT", help="UMLS: keep this language, not ENG.")] = None,
    groups: Annotated[
        Values, Option("--group", metavar="GROUP", help="UMLS: keep this semantic group or type; repeatable.")
    ] = None,
    ontologies: Annotated[
        Values, Option("--ontology", metavar="NAME", help="Link to this ontology's concepts; repeatable.")
    ] = None,
    assignments: arguments.Assignments = None,
) -> None:
    """Index UMLS RRF, MeSH XML, OBO, scispaCy's JSONL, a table of concepts or a two-column glossary."""
    from medaug_core.lexicon import add_ontology
    from medaug_core.plugins.options import Typed

    settings = arguments.settings_from(ontologies, assignments=assignments)
    filters = {"sources": source, "languages": language, "groups": groups}
    options = {option: Typed(",".join(values)) for option, values in filters.items() if values}
    with progress_bar("Indexing", "concepts") as progress:
        added = add_ontology(name, path, format=format, settings=settings, progress=progress, **options)
    say(str(added))


@group.command("list")
def list_() -> None:
    """List the ontologies that --ontology can name."""
    from medaug_core.lexicon import list_ontologies

    listed = list_ontologies()
    width = max((len(each.name) for each in listed), default=0)
    for each in listed:
        origin = "default" if each.default else "added" if each.added else "plugin"
        size = "" if each.concepts is None else f"{each.concepts:,} concepts from "
        print(f"{each.name:<{width}}  {origin:<7}  {size}{each.description}")


@group.command()
def show(
    term: Annotated[list[str], Argument(metavar="TERM", help="A name or an id.")],
    ontologies: arguments.Ontologies = None,
    assignments: arguments.Assignments = None,
) -> None:
    """Show a term's names, types and ancestors, from the default and the added ontologies."""
    from medaug_core.lexicon import show_term

    entries = show_term(" ".join(term), settings=arguments.settings_from(ontologies, assignments=assignments))
    if not entries:
        raise InputError("No concept has that name or id. `medaug ontology list` shows what can be searched.")
    print("\n\n".join(map(str, entries)))


@group.command()
def remove(name: Name) -> None:
    """Delete the index of an ontology that you added."""
    from medaug_core.lexicon import remove_ontology

    remove_ontology(name)
    say(f"Removed {name}.")
