"""Times every command, recipe, extractor, classifier and format at several sizes.

python benchmarks/sweep.py [--sizes SIZE...] [--only WORD...]

A size is a number of abstracts, or "5MB" for one long document. Each job is run as a command, and then
through Python, in a process that has already made the same call on a few other texts. Times are of the CPU.
"""

import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from common import MEDAUG, data_folder, read_jsonl

import medaug_core as medaug
from medaug_core.corpus import write_table
from medaug_core.plugins.options import parse_assignments

EVERY, STREAMED, SMALL = ("1", "1000", "100000", "5MB"), ("1", "1000", "100000"), ("1", "1000")
FORMATS = ("csv", "tsv", "json", "jsonl.gz", "parquet", "xlsx")
RECIPES = ("sciname", "synonym", "lay", "sciname-paper", "synname", "synname-paper", "eda")
# Each classifier's options, and the sizes at which it is meant to learn and to predict.
CLASSIFIERS = {
    "linear": ([], ("1000", "100000"), EVERY),
    "auto": ([], ("1000", "100000"), EVERY),
    "cnn": (["cnn.epochs=2"], ("1000",), STREAMED),
    "rnn": (["rnn.epochs=2"], ("1000",), SMALL),
    "han": (["han.epochs=2"], ("1000",), SMALL),
    "transformer": (["transformer.model=sentence-transformers/all-MiniLM-L6-v2"], ("1000",), SMALL),
}
WARMING = "60"
# A command that this large process started itself would inherit its peak of memory.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)
"""


class Job(NamedTuple):
    command: str
    call: Callable[[str], object]
    """The same work from Python, given the size. It is on texts in memory, unless a format is at issue."""
    sizes: tuple[str, ...] = EVERY


@cache
def documents(size: str) -> list[medaug.Document]:
    rows = read_jsonl(data_folder() / f"corpora/ohsumed/{'train' if size == WARMING else 'test'}.jsonl.gz")
    if size == "5MB":
        return [medaug.Document(" ".join(row["text"] for row in rows)[:5_000_000], "C01")]
    spread = (rows[place * 997 % len(rows)] for place in range(len(rows)))
    drawn = enumerate(islice(cycle(spread), int(size)))
    return [medaug.Document(f"{row['text']} Record {number}.", row["label"]) for number, row in drawn]


def texts(size: str) -> list[str]:
    return [document.text for document in documents(size)]


def corpus(size: str, ending: str = "jsonl") -> str:
    if not Path(name := f"{size}.{ending}").exists():
        write_table(name, ["text", "label"], [(each.text, each.label) for each in documents(size)])
    return name


@cache
def concepts(size: str) -> str:
    """A table with as many concepts as `size`."""
    rows = (
        (n, f"zorbitis {n}", f"zorb disease {n}|orbosis {n}", n // 10 or "") for n in range(1, int(size) + 1)
    )
    write_table(name := f"{size}.concepts.csv", ["id", "name", "synonyms", "parent"], rows)
    return name


def jobs() -> Iterator[Job]:
    for name, sizes in {"lexicon": EVERY, "scispacy": SMALL}.items():
        extract = partial(medaug.extract_texts, settings=medaug.Settings(extractor=name))
        yield Job(f"extract IN.jsonl -o out.jsonl --extractor {name}", on_texts(extract), sizes)
    for name in RECIPES:
        augment = partial(medaug.augment_texts, recipes=name)
        yield Job(f"augment IN.jsonl -o out.jsonl --recipe {name}", on_texts(augment))
    for ending in FORMATS:
        sizes = STREAMED if ending == "xlsx" else EVERY
        yield Job(f"augment IN.{ending} -o out.{ending}", partial(augment_file, ending), sizes)
    yield Job("terms find IN.jsonl -o out.jsonl", on_texts(medaug.find_terms))
    yield Job("check IN.jsonl", lambda size: medaug.check(medaug.Source(corpus(size))))
    for name, (options, learning, predicting) in CLASSIFIERS.items():
        chosen = " ".join([f"--classifier {name}", *(f"--set {option}" for option in options)])
        yield Job(f"train IN.jsonl -o {name}-SIZE {chosen}", partial(train, name, options), learning)
        yield Job(f"predict {name}-1000 IN.jsonl -o out.jsonl", partial(predict, name), predicting)
    yield Job("study IN.jsonl -o study-SIZE --jobs 1", study, ("1000",))
    yield Job(
        "ontology add swept CONCEPTS", lambda size: medaug.add_ontology("swept", concepts(size)), STREAMED
    )


def on_texts(function: Callable[[list[str]], object]) -> Callable[[str], object]:
    return lambda size: function(texts(size))


def augment_file(ending: str, size: str) -> object:
    return medaug.augment_file(corpus(size, ending), f"out.{ending}")


def train(name: str, options: list[str], size: str) -> object:
    return medaug.fit(documents(size), name, options=parse_assignments(options).get(name))


def predict(name: str, size: str) -> object:
    return opened_model(f"{name}-1000").predict(texts(size))


def study(size: str) -> object:
    return medaug.run_study(medaug.quick_study(corpus(size)), tempfile.mkdtemp(dir="."))


opened_model = cache(medaug.load_model)


def as_command(job: Job, size: str) -> tuple[float, float]:
    """Its CPU seconds and its peak memory in MB."""
    arguments = [
        corpus(size, word[3:]) if word.startswith("IN.") else concepts(size) if word == "CONCEPTS" else word
        for word in shlex.split(job.command.replace("SIZE", size))
    ]
    result = subprocess.run(
        [sys.executable, "-c", METER, *MEDAUG, *arguments], capture_output=True, check=True
    )
    seconds, megabytes = map(float, result.stdout.split())
    return seconds, megabytes


def in_python(job: Job, size: str) -> float:
    documents(size)
    start = time.process_time()
    job.call(size)
    return time.process_time() - start


def sweep(job: Job, sizes: list[str]) -> None:
    name = " ".join(
        word for word in job.command.split(" --set")[0].split() if word not in ("-o", "out.jsonl")
    )
    try:
        job.call(WARMING)  # which also builds whatever is cached on first use
    except medaug.InputError as error:
        print(f"{name:48} left out: {str(error).splitlines()[0]}")
        return
    for size in filter(job.sizes.__contains__, sizes):
        seconds, megabytes = as_command(job, size)
        print(f"{name:48} {size:>6} {seconds:9.1f} {megabytes:6.0f} {in_python(job, size):9.3f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=EVERY, default=EVERY)
    parser.add_argument("--only", nargs="+", default=[""], help="the jobs whose commands have any of these")
    chosen = parser.parse_args()
    os.environ["MEDAUG_DATA"] = str(data_folder().resolve())
    os.environ.setdefault("MEDAUG_GLOVE", str(data_folder() / "vectors/glove.6B.100d.subset.txt.gz"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["MEDAUG_HOME"] = scratch
        print(f"{'Job':48} {'Size':>6} {'Command s':>9} {'MB':>6} {'Python s':>9}")
        for job in jobs():
            if any(word in job.command for word in chosen.only):
                sweep(job, chosen.sizes)
