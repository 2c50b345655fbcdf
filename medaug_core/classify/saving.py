"""A model on disk: `model.json`, the classifier's own folder, and the indexes that its features come from."""

import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs
import msgspec

from medaug_core.classify.model import Model, Training
from medaug_core.classify.specs import AUTO, BASE
from medaug_core.classify.threshold import Threshold
from medaug_core.errors import InputError, MedaugError
from medaug_core.lexicon import Index
from medaug_core.lexicon.store import SUFFIX
from medaug_core.plugins.context import Context, Settings
from medaug_core.plugins.install import PACKAGE_OF, install_line
from medaug_core.plugins.registry import Registry, installed
from medaug_core.plugins.specs import OntologySpec, Spec
from medaug_core.storage import atomic_path

FORMAT = 1

Options = Mapping[str, Mapping[str, Any]]

_MANIFEST, _CLASSIFIER, _ONTOLOGIES = "model.json", "classifier", "ontologies"


class Embedded(msgspec.Struct):
    """An ontology whose index is in the model."""

    name: str
    release: str
    notice: str
    licensed: bool


class Manifest(msgspec.Struct, kw_only=True):
    format: int
    labels: list[str]
    threshold: Threshold | None
    enrichments: tuple[str, ...]
    extractor: str
    plugins: dict[str, str]
    """The package of each component that prediction needs."""
    ontologies: list[Embedded]
    training: Training


def save_model(model: Model, folder: str | Path) -> None:
    """Write `model` whole or not at all, in place of any model that is there."""
    folder = Path(folder).resolve()
    check_destination(folder)
    with _replacing(folder) as partial:
        (partial / _CLASSIFIER).mkdir(parents=True)
        model.classifier.save(partial / _CLASSIFIER)
        for number, index in enumerate(embedded_indexes(model).values()):
            (partial / _ONTOLOGIES).mkdir(exist_ok=True)
            shutil.copyfile(index.path, _index_path(partial, number))
        (partial / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(_manifest(model))) + b"\n")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """No system renames one folder over another, so the old one steps aside until the new one is in."""
    old = folder.with_name(f"{folder.name}.{uuid.uuid4().hex[:8]}.old")
    try:
        with atomic_path(folder) as partial:
            yield partial
            if folder.exists():
                folder.rename(old)
    finally:
        if old.exists() and folder.exists():
            shutil.rmtree(old, ignore_errors=True)
        elif old.exists():
            old.rename(folder)


def check_destination(folder: Path) -> None:
    """Refuse to replace anything but a model or an empty folder."""
    if not folder.exists():
        return
    names = {each.name for each in folder.iterdir()} - {".DS_Store"} if folder.is_dir() else None
    if names is None or (
        names and not {_MANIFEST, _CLASSIFIER} <= names <= {_MANIFEST, _CLASSIFIER, _ONTOLOGIES}
    ):
        raise InputError(f"{folder} exists and holds something other than a model. Name a new folder.")


def embedded_indexes(model: Model) -> Mapping[str, Index]:
    """The indexes that prediction reads, by name."""
    indexes = model.context.lexicon_or_empty.indexes if model.enrichment.needs_mentions else {}
    return {Path(name).name.removesuffix(SUFFIX): index for name, index in indexes.items()}


def load_model(folder: str | Path, options: Options | None = None) -> Model:
    """Open a saved model. `options`, by component, override the saved ones, such as a program's path."""
    folder = Path(folder).resolve()
    manifest = _read_manifest(folder)
    _require(manifest.plugins, installed())
    indexes = [_index_path(folder, number) for number in range(len(manifest.ontologies))]
    values = _options_to_predict(manifest, installed(), options or {})
    context = Context(Settings(ontologies=map(str, indexes), extractor=manifest.extractor, options=values))
    classifier = context.classifier(manifest.training.classifier)
    with _reading(folder):
        classifier.load(folder / _CLASSIFIER)
        for path in indexes:
            Index(path)
    return Model(
        classifier=classifier,
        context=context,
        training=manifest.training,
        enrichments=manifest.enrichments,
        threshold=manifest.threshold,
    )


def _manifest(model: Model) -> Manifest:
    context, classifier = model.context, model.training.classifier
    needed = [BASE if classifier == AUTO.name else classifier, *model.enrichments]
    needed += [context.settings.extractor] if model.enrichment.needs_mentions else []
    return Manifest(
        format=FORMAT,
        labels=model.labels,
        threshold=model.threshold,
        enrichments=model.enrichments,
        extractor=context.settings.extractor,
        plugins={name: context.registry.component(name).package for name in needed},
        ontologies=[
            Embedded(name, index.release, index.notice, index.licensed)
            for name, index in embedded_indexes(model).items()
        ],
        training=model.training,
    )


def _read_manifest(folder: Path) -> Manifest:
    if not (folder / _MANIFEST).is_file():
        raise InputError(f"{folder} is not a model: it has no {_MANIFEST}. `medaug train` writes one.")
    with _reading(folder):
        fields = msgspec.json.decode((folder / _MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(f"{folder} was made by a newer medaug (format {fields['format']}). Upgrade.")
        return msgspec.convert(fields, Manifest)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (MedaugError, MemoryError, ImportError):
        raise
    except Exception as error:
        cause = (
            f"{error.filename} cannot be read"
            if isinstance(error, OSError) and error.filename
            else type(error).__name__
        )
        raise InputError(
            f"The model {folder} is damaged or incomplete ({cause}). Copy or train it again."
        ) from error


def _require(plugins: Mapping[str, str], registry: Registry) -> None:
    lines = [
        f"This model needs {name}, from the plugin {package}, which is not installed."
        + (f" {install_line(PACKAGE_OF[name])}" if name in PACKAGE_OF else "")
        for name, package in plugins.items()
        if name not in registry
    ]
    if lines:
        raise InputError("\n".join([*lines, *map(str, registry.broken)]))


def _options_to_predict(manifest: Manifest, registry: Registry, overrides: Options) -> Options:
    """Leave out what only training used, which need not be installed or configured here."""
    unused = {spec.name for spec in registry.specs(OntologySpec)}
    unused |= set(manifest.training.recipes) - set(manifest.enrichments)
    values = {name: dict(own) for name, own in overrides.items()}
    for name, saved in manifest.training.options.items():
        if name in registry and name not in unused:
            programs = _program_options(registry.spec(name, Spec))
            own = values.get(name, {})
            unnamed = [key for key in programs if saved.get(key) and key not in own]
            if unnamed and name in manifest.plugins:
                raise _unnamed_program(f"{name}.{unnamed[0]}", saved[unnamed[0]])
            values[name] = {key: value for key, value in saved.items() if key not in programs} | own
    return values


def _program_options(spec: Spec) -> list[str]:
    """Someone else's model must not choose what runs on this machine."""
    return [option.name for option in attrs.fields(spec.options) if option.metadata.get("names_program")]


def _unnamed_program(option: str, value: object) -> InputError:
    """Falling back on a default program would change the predictions unnoticed."""
    return InputError(
        f"This model was trained with {option}={value!r}. A model may not choose a program "
        f"to run, so name it yourself: --set {option}=..."
    )


def _index_path(folder: Path, number: int) -> Path:
    return folder / _ONTOLOGIES / f"{number}{SUFFIX}"
