"""The `medaug` command. Each command is a thin module that imports its work only when it runs."""

import gc
import io
import signal
import sys
from typing import Annotated

import typer

from medaug_core.cli.commands import (
    augment,
    check,
    extract,
    fetch,
    ontology,
    plugins,
    predict,
    study,
    terms,
    train,
)
from medaug_core.cli.console import report_failure

app = typer.Typer(
    help="Augment medical text without changing its meaning, train classifiers, and test whether it helped.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (augment, extract, train, predict, study, check, terms, ontology, fetch, plugins):
    app.add_typer(_command.app)


def _show_versions(is_wanted: bool) -> None:
    if is_wanted:
        from medaug_core.plugins.registry import installed
        from medaug_core.versions import versions_in

        print(*(f"{package} {version}" for package, version in versions_in(installed()).items()), sep="\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_versions, help="Show the installed packages' versions."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Exit by an exception, so that partial files and child processes are cleaned up.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Names have Greek letters, which the encoding of a pipe on Windows lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(20_000)  # at Python's 700, a tenth of the start-up is searches for cycles
    try:
        app(prog_name="medaug")
    except Exception as error:
        sys.exit(report_failure(error))
    finally:
        gc.freeze()  # or Python would search everything for cycles on its way out
