"""What a study file may say."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field, frozen, validators

from medaug_core.corpus import Source, read_text, unpacked_size
from medaug_core.corpus.limits import NESTING
from medaug_core.errors import InputError
from medaug_core.plugins.context import Settings
from medaug_core.plugins.options import structure

Options = dict[str, dict[str, Any]]
"""Options by component name."""
Metric = Literal["macro_f1", "accuracy", "macro_precision", "macro_recall", "auroc", "auprc"]

ORIGINAL = "original"
MAX_SEEDS = 1000
MAX_BYTES = 1_000_000
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*){{{NESTING}}}""")

_SLIPS = {
    r'=\s*"[^"\n]*\\': "Write a Windows path in single quotes.",
    r"[=\[,]\s*[“”‘’]": "It has curly quotes, where TOML needs straight ones.",
    "\N{NO-BREAK SPACE}": "It has no-break spaces, where TOML needs plain ones.",
    "```": "Remove the lines of backticks.",
    r"\r(?!\n)": "Save it with Unix or Windows line endings.",
}
"""What editors, web pages and word processors do to a file, which the parser's own message does not name."""


def _between(low: int, high: int) -> Any:
    return validators.optional([validators.ge(low), validators.le(high)])


@frozen(kw_only=True)
class Data:
    train: Path
    test: Path | None = None
    test_fraction: float | None = None
    folds: int | None = field(default=None, validator=_between(2, 1000))
    train_sizes: tuple[int | None, ...] = (None,)
    """None, or "all" in a file, is the whole training part."""
    text_column: str = "text"
    label_column: str = "label"
    group_column: str | None = None
    no_groups: bool = False
    sheet: str | None = None
    test_sheet: str | None = None
    positive_label: str | None = None

    def __attrs_post_init__(self) -> None:
        if sum(way is not None for way in (self.test, self.test_fraction, self.folds)) > 1:
            raise ValueError("takes only one of test, test_fraction and folds")

    def source(self, path: Path, sheet: str | None) -> Source:
        return Source(path, self.text_column, self.label_column, self.group_column, sheet)


@frozen(kw_only=True)
class Arm:
    """One way to prepare the training rows. What it leaves unsaid comes from the study."""

    recipes: tuple[str, ...]
    copies: int | None = None
    extractor: str | None = None
    ontologies: tuple[str, ...] = ()
    options: Options = field(factory=dict)


@frozen(kw_only=True)
class Learner:
    """A classifier with its own options, and with `options` for the components that it uses."""

    use: str
    own: dict[str, Any] = field(factory=dict)
    options: Options = field(factory=dict)


@frozen(kw_only=True)
class Study:
    data: Data
    title: str = "Study"
    notes: str = ""
    seeds: int | None = field(default=None, validator=_between(1, MAX_SEEDS))
    """By default, enough for ten runs of each arm."""
    metric: Metric = "macro_f1"
    copies: int = 1
    extractor: str = "lexicon"
    ontologies: tuple[str, ...] = ()
    protect: tuple[str, ...] = field(default=(), repr=False)
    protect_patterns: tuple[str, ...] = field(default=(), repr=False)
    arms: dict[str, Arm] = field(factory=dict)
    classifiers: dict[str, Learner] = field(factory=dict)
    options: Options = field(factory=dict)
    published: dict[str, dict[str, dict[str, float]]] = field(factory=dict)
    """Percentages by metric, classifier and arm."""
    folder: Path = Path()
    """What relative paths start from."""

    @classmethod
    def of(cls, values: Mapping[str, Any], folder: Path | str = ".") -> "Study":
        """Make a study from the keys of a study file."""
        spelt_out = {
            **values,
            "data": _data(_table(values.get("data", {}), "data")),
            "arms": _each(values, "arms", _arm),
            "classifiers": _each(values, "classifiers", _learner),
            "options": _each(values, "options", lambda name, own: _table(own, f"options.{name}")),
            "published": _each(values, "published", _published),
        }
        study = structure(spelt_out, cls, "study")
        return evolve(study, folder=Path(folder, study.folder).absolute())

    def locate(self, path: Path | str) -> Path:
        return self.folder / os.path.expanduser(os.path.expandvars(path))

    def with_data(self, **changes: Any) -> "Study":
        """The study with other keys in [data]. A test file takes the place of any other split."""
        split: dict[str, Any] = {"folds": None, "test_fraction": None} if changes.get("test") else {}
        return evolve(self, data=evolve(self.data, **split | changes))

    def overridden(self, settings: Settings) -> "Study":
        """The study with what `--ontology`, `--extractor` and `--set` say. A `--set` wins everywhere."""
        given = settings.options
        learners = {
            label: evolve(
                each, own={**each.own, **given.get(each.use, {})}, options=merged(each.options, given)
            )
            for label, each in self.classifiers.items()
        }
        ontologies = tuple(os.path.abspath(name) if "." in name else name for name in settings.ontologies)
        return evolve(
            self,
            ontologies=ontologies or self.ontologies,
            extractor=self.extractor if settings.extractor == Settings().extractor else settings.extractor,
            arms={name: evolve(arm, options=merged(arm.options, given)) for name, arm in self.arms.items()},
            classifiers=learners,
            options=merged(self.options, given),
        )


def read_study(path: Path | str) -> Study:
    """Read a TOML file, whose paths are relative to it."""
    path = Path(path)
    if unpacked_size(path) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES:,} bytes, which is the limit for a study file.")
    text = read_text(path)
    too_deep = InputError(f"{path} nests keys or values deeper than the limit of {NESTING}.")
    if _DEEP_KEY.search(text):  # tomllib's memory grows with the square of a key's length
        raise too_deep
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        hints = [hint for slip, hint in _SLIPS.items() if re.search(slip, text)]
        raise InputError(" ".join([f"{path} is not valid TOML: {error}.", *hints])) from None
    return Study.of({"title": path.stem, **values}, path.parent)


def merged(*layers: Mapping[str, Mapping[str, Any]]) -> Options:
    """Options by component, a later layer winning."""
    options: Options = {}
    for layer in layers:
        for name, own in layer.items():
            options.setdefault(name, {}).update(own)
    return options


def _table(value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"study.{key}: takes a table, such as [{key}], not {value!r}")
    return dict(value)


def _each(values: Mapping[str, Any], key: str, spell_out: Callable[[str, Any], Any]) -> dict[str, Any]:
    return {name: spell_out(name, value) for name, value in _table(values.get(key, {}), key).items()}


def _data(data: dict[str, Any]) -> dict[str, Any]:
    if isinstance(sizes := data.get("train_sizes"), list):
        data["train_sizes"] = [None if size == "all" else size for size in sizes or ["all"]]
    if isinstance(label := data.get("positive_label"), int):
        data["positive_label"] = str(label)
    return data


def _arm(name: str, arm: Any) -> Any:
    return arm if isinstance(arm, Mapping) else {"recipes": [arm] if isinstance(arm, str) else arm}


def _learner(label: str, value: object) -> dict[str, Any]:
    own = _table(value, f"classifiers.{label}")
    return {"use": own.pop("use", label), "options": own.pop("options", {}), "own": own}


def _published(metric: str, figures: object) -> dict[str, Any]:
    by_classifier = _table(figures, f"published.{metric}").items()
    return {name: own if isinstance(own, Mapping) else {ORIGINAL: own} for name, own in by_classifier}
