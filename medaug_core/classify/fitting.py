"""The one way to fit a classifier: validation rows are set aside first, and only then are rows rewritten."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve

from medaug_core.classify.auto import choose
from medaug_core.classify.derived import Derived
from medaug_core.classify.model import Model, split_recipes
from medaug_core.classify.specs import AUTO
from medaug_core.classify.trainer import Trainer
from medaug_core.corpus import link_duplicates
from medaug_core.corpus.cells import listed
from medaug_core.errors import InputError
from medaug_core.execution import in_turn
from medaug_core.plugins.context import Context, as_names
from medaug_core.records import Document

_MANY_CLASSES = 50


@in_turn()
def fit(
    documents: Sequence[Document],
    classifier: str = AUTO.name,
    *,
    options: Mapping[str, Any] | None = None,
    recipes: str | Iterable[str] = (),
    copies: int = 1,
    seed: int = 0,
    context: Context | None = None,
    derived: Derived | None = None,
    rewrite_seed: int | None = None,
    control: bool = False,
    linked: bool = False,
) -> Model:
    """Fit `classifier`, with its `options`, on labelled documents. `auto` adds recipes of its own choice.

    `derived` holds copies and features from earlier fits, and gains the new ones. Copies are drawn with
    `rewrite_seed`, or else `seed`. A `control` trains on each copy's source text in its place. Pass `linked`
    only if `link_duplicates` has set the groups.
    """
    check_documents(documents)
    context, names = context or Context(), tuple(dict.fromkeys(as_names(recipes)))
    split_recipes(names, context)  # fails on an unknown name before any work
    trainer = Trainer(
        documents=documents if linked else link_duplicates(documents).documents,
        classifier=classifier,
        options=options or {},
        copies=copies,
        seed=seed,
        rewrite_seed=seed if rewrite_seed is None else rewrite_seed,
        control=control,
        context=context,
        derived=derived or Derived(),
    )
    model = choose(trainer, names) if classifier == AUTO.name else trainer.fit(names).model
    notes = (*model.training.notes, *_lone_classes(trainer.documents))
    return evolve(model, training=evolve(model.training, notes=notes))


def _lone_classes(documents: Sequence[Document]) -> list[str]:
    members = {(str(each.label), each.group or row) for row, each in enumerate(documents)}
    lone = sorted(label for label, groups in Counter(label for label, _ in members).items() if groups == 1)
    warning = "Too small to validate, and unlikely to be predicted, with one row or patient each"
    return [f"{warning}: {listed(lone)}."] if lone else []


def check_documents(documents: Sequence[Document]) -> None:
    """Refuse, by its cause, what no classifier could learn from."""
    for row, document in enumerate(documents):
        if not isinstance(document, Document) or not isinstance(document.text, str):
            raise InputError(
                f"Item {row} is not a Document with a text. Pass Document(text, label) for each."
            )
        if not isinstance(document.label, str) or not document.label.strip():
            raise InputError(f"Document {row} needs one label, as a string that is not empty.")
    classes = len({document.label for document in documents})
    if classes < 2:
        found = f"all {len(documents):,} rows have the same label" if classes else "there are no rows"
        raise InputError(f"A classifier needs two classes or more, but {found}.")
    if classes > max(_MANY_CLASSES, len(documents) / 2):
        raise InputError(
            f"The {len(documents):,} rows have {classes:,} different labels, which look like ids or "
            "measurements. Check that --label-column names the right column."
        )
    if not any(document.text.strip() for document in documents):
        raise InputError("Every text is empty. Check that --text-column names the right column.")
