"""Opens WordNet with nltk, wherever it is kept. Importing nltk and reading the indexes takes seconds."""

import io
import re
import warnings
import zipfile
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from medaug_core import InputError

# The lexicographer files by number, from lexnames(5WN). Debian's package leaves out the file that lists them.
_NOUNS = """Tops act animal artifact attribute body cognition communication event feeling food group location
motive object person phenomenon plant possession process quantity relation shape state substance time"""
_VERBS = """body change cognition communication competition consumption contact creation emotion motion
perception possession social stative weather"""
_LEXNAMES = [
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
]
_POSITION_MARK = re.compile(r"\((a|p|ip)\)")  # The list of counts has these in its keys, and nltk does not.


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """nltk's reader, for English only."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {name} 0\n" for number, name in enumerate(_LEXNAMES)))
        with self.root.join(file).open() as stream:
            content = stream.read()
        # nltk's own reader takes twice as long, but its offsets hold beyond ASCII.
        return io.StringIO(content.decode(), newline="\n") if content.isascii() else super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need the map between versions, which would load a second WordNet."""

    @cached_property
    def every_synset(self) -> list[Any]:
        return list(self.all_synsets())

    def uses(self, lemma: Any) -> int:
        """How often a word has this sense in SemCor. `Lemma.count` would search a file at each call."""
        return self._counts.get(lemma.key(), 0)

    def base_forms(self, word: str, pos: str) -> list[str]:
        """Every lemma that a word may be a form of. `morphy` gives only the first."""
        return list(self._morphy(word, pos))

    def written_forms(self) -> set[str]:
        """Every word that nltk's rules and exceptions can trace to a lemma, and some that they cannot."""
        forms = set(self.all_lemma_names())
        for pos in "nvar":
            forms.update(self._exception_map[pos])
            forms.update(
                lemma.removesuffix(base) + inflected
                for lemma in self.all_lemma_names(pos)
                for inflected, base in self.MORPHOLOGICAL_SUBSTITUTIONS[pos]
                if lemma.endswith(base)
            )
        return forms

    @cached_property
    def _counts(self) -> dict[str, int]:
        with self.open("cntlist.rev") as file:
            lines = _POSITION_MARK.sub("", file.read()).splitlines()
        return {key: int(count) for key, _, count in map(str.split, lines)}


_in_use: WeakValueDictionary[Path, WordNet] = WeakValueDictionary()
"""Weak, since a reader takes hundreds of megabytes and is needed only to fill the cache."""


def open_wordnet(path: Path) -> WordNet:
    """Read a folder of WordNet's database files, or nltk's zip of one."""
    path = path.resolve()
    return _in_use.get(path) or _in_use.setdefault(path, _read(path))


def _read(path: Path) -> WordNet:
    nltk.data.path.append(str(path if path.is_dir() else path.parent))  # nltk reads nothing outside these.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return WordNet(_root(path), None)
    except (OSError, ValueError, StopIteration, WordNetError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is not a whole WordNet: a folder with data.noun in it, or a zip of one "
            f"({type(error).__name__}). To get it, run: medaug fetch wordnet"
        ) from None


def _root(path: Path) -> Any:
    if path.is_dir():
        return str(path / "dict" if (path / "dict").is_dir() else path)
    with zipfile.ZipFile(path) as archive:
        data = next(name for name in archive.namelist() if name.endswith("data.noun"))
    return nltk.data.ZipFilePathPointer(str(path), data.removesuffix("data.noun"))
