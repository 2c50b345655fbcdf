"""Progress, summaries and errors, all on stderr."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from medaug_core.errors import InputError, MedaugError


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(title: str, unit: str = "rows", total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Give a `Progress` callback that draws a bar, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich import progress
    from rich.console import Console

    count = "{task.completed:,.0f}" + (f" of {total:,}" if total else "")
    columns = (title, progress.BarColumn(), f"{count} {unit}", progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.advance(task, done)


def report_failure(error: Exception) -> int:
    """Explain an error and give the exit status."""
    if isinstance(error, MedaugError):
        say(f"Error: {error}")
        return error.exit_status
    if isinstance(error, OSError) and error.strerror:
        say(f"Error: {error.strerror}" + (f": {error.filename}" if error.filename else "."))
        bad_path = FileNotFoundError | IsADirectoryError | NotADirectoryError | PermissionError
        return InputError.exit_status if isinstance(error, bad_path) else MedaugError.exit_status
    if isinstance(error, MemoryError):
        say("Error: out of memory. JSONL, CSV and Parquet are streamed; fewer --jobs need less too.")
        return MedaugError.exit_status
    traceback.print_tb(error.__traceback__)
    say(f"Error: an unexpected {type(error).__name__}. Its message is withheld, as it could quote your text.")
    return MedaugError.exit_status
