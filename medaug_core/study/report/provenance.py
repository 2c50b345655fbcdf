"""The sections that say what was run on which data, so that it can be run again."""

import json
import os
import platform
from collections.abc import Iterator
from typing import Any

from medaug_core.plugins.options import unstructure
from medaug_core.study.methods import Method
from medaug_core.study.outcome import Outcome
from medaug_core.study.plan import Plan
from medaug_core.study.report.blocks import Block, Grid, Paragraph, Section
from medaug_core.versions import version_of, versions_in

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "torch", "gensim", "nltk", "transformers", "wordfreq")
_CHAINED = 0.1
"""A group with more than this share of the rows unbalances any split."""


def data(plan: Plan) -> Section:
    rows = plan.rows
    facts = [
        f"{len(rows.documents):,} rows in {len(rows.labels):,} classes and "
        f"{len({each.group for each in rows.documents}):,} groups. {_design(plan)}",
        "A group is a patient's rows or near-duplicates, and no split divides one. "
        f"Rows in the largest group: {rows.largest_group:,}. {rows}",
    ]
    return Section(
        "Data", [*map(Paragraph, facts), *(Paragraph(each, "warning") for each in _cautions(plan))]
    )


def repeating(plan: Plan) -> Section:
    options: dict[tuple[str, str], dict[str, None]] = {}
    for method in plan.methods:
        for name, own in _options(method).items():
            written = ", ".join(
                f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in own.items()
            )
            user = method.classifier if name in method.learner else method.arm
            if written and not method.is_control:
                options.setdefault((name, written), {})[user] = None
    arms = {
        method.arm: [
            method.arm,
            ", ".join(method.recipes) or method.use,
            str(method.copies),
            *_extraction(method),
        ]
        for method in plan.methods
        if method.baseline and not method.is_control
    }
    grids = [
        Grid(["File", "SHA-256"], plan.rows.hashes, 2),
        Grid(["Arm", "Recipes", "Copies", "Extractor", "Ontologies"], list(arms.values()), 5),
        Grid(
            ["Component", "Used by", "Options"],
            [[n, ", ".join(users), own] for (n, own), users in options.items()],
            3,
        ),
    ]
    blocks: list[Block] = [grid for grid in grids if grid.rows]
    columns = plan.study.data
    named = ", ".join(filter(None, [columns.text_column, columns.label_column, columns.group_column]))
    versions = ", ".join(f"{name} {version}" for name, version in _versions(plan).items())
    blocks += [Paragraph(f"Columns: {named}.", "quiet"), Paragraph(f"Versions: {versions}.", "quiet")]
    return Section("To repeat it", blocks)


def record(outcome: Outcome) -> dict[str, Any]:
    """The filled-in study and its verdicts, for programs."""
    plan = outcome.plan
    return {
        "title": plan.study.title,
        "headline": outcome.headline,
        "verdicts": [
            {
                "arm": v.method.arm,
                "classifier": v.method.classifier,
                "train_size": v.size,
                "verdict": v.answer,
            }
            for v in outcome.verdicts
        ],
        "failures": outcome.failures,
        "metric": plan.study.metric,
        "seeds": len(plan.seeds),
        "data": {key: _unplaced(value) for key, value in unstructure(plan.study.data).items()},
        "sha256": plan.rows.hashes,
        "methods": [
            {
                "arm": each.arm,
                "classifier": each.classifier,
                "recipes": each.recipes,
                "options": _options(each),
            }
            for each in plan.methods
        ],
        "versions": _versions(plan),
    }


def _design(plan: Plan) -> str:
    first, folds = plan.trials[0], max(trial.fold for trial in plan.trials) + 1
    split = (
        f"Cross-validation in {folds:,} folds, dealt anew for each seed."
        if plan.has_folds
        else f"A training part of {first.part:,} rows and a test set of {len(first.test):,}, for every seed."
    )
    sizes = " and ".join(f"{size:,}" for size in plan.sizes if size)
    drawn = f" Each seed draws its own {sizes} training rows." if sizes else ""
    return f"{split}{drawn} Seeds: {len(plan.seeds):,}."


def _cautions(plan: Plan) -> Iterator[str]:
    rows = plan.rows
    share = rows.largest_group / len(rows.documents)
    if rows.largest_group > 10 and share > _CHAINED:
        yield (
            f"One group holds {share:.0%} of the rows, so the splits are uneven. "
            "A shared template can chain unrelated notes into one group of near-duplicates: see medaug check."
        )
    tested = {rows.documents[row].label for trial in plan.trials for row in trial.test}
    if untested := len(rows.labels) - len(tested):
        yield f"Classes with no test row, which the macro scores leave out: {untested:,}."


def _options(method: Method) -> dict[str, dict[str, Any]]:
    return {
        name: {key: _unplaced(value) for key, value in unstructure(own).items()}
        for name, own in method.options.items()
    }


def _extraction(method: Method) -> list[str]:
    context = method.context
    indexes = context.lexicon_or_empty.indexes
    releases = (
        f"{_unplaced(name)} ({each.header.release}; {each.header.digest[:8]})"
        for name, each in indexes.items()
    )
    return [context.settings.extractor, ", ".join(releases)]


def _unplaced(value: Any) -> Any:
    """A file without its folders, whose names are no business of the report's readers."""
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value


def _versions(plan: Plan) -> dict[str, str]:
    packages = versions_in(plan.methods[0].context.registry) | {name: version_of(name) for name in _LIBRARIES}
    return {"Python": platform.python_version(), **{name: own for name, own in packages.items() if own}}
