"""Crosses a study's arms with its classifiers, and adds the original and the controls."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, get_type_hints

from attrs import define, evolve, field

from medaug_core.classify.model import split_recipes
from medaug_core.classify.specs import AUTO, BASE
from medaug_core.errors import InputError
from medaug_core.lexicon.store import SUFFIX
from medaug_core.plugins.context import Settings
from medaug_core.plugins.options import Typed
from medaug_core.plugins.registry import Registry
from medaug_core.plugins.specs import ClassifierSpec, ExtractorSpec, Spec
from medaug_core.study.context import StudyContext
from medaug_core.study.identity import components
from medaug_core.study.spec import ORIGINAL, Arm, Learner, Study, merged

CONTROL = "{} (duplicate control)"
_PLAIN = Arm(recipes=())


@define(eq=False, slots=False, kw_only=True)
class Method:
    """One arm with one classifier."""

    arm: str
    classifier: str
    use: str
    own_options: Mapping[str, Any]
    recipes: tuple[str, ...]
    copies: int
    context: StudyContext = field(repr=False)
    is_control: bool = False
    baseline: "Method | None" = field(default=None, repr=False)
    control: "Method | None" = field(default=None, repr=False)

    @cached_property
    def prepared(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The rewrites and the enrichments that its runs may want, which for `auto` are all it can try."""
        is_auto = self.use == AUTO.name
        tried = self.context.options(self.use, **self.own_options).candidates(self.context) if is_auto else ()
        return split_recipes(tuple(dict.fromkeys(self.recipes + tried)), self.context)

    @cached_property
    def learner(self) -> dict[str, Any]:
        """The filled-in options of the classifier and of what it is built from."""
        base = components(self.context, BASE) if self.use == AUTO.name else {}
        return {**components(self.context, self.use, self.own_options), **base}

    @cached_property
    def options(self) -> dict[str, Any]:
        """The filled-in options of every component that it names."""
        names = [name for recipes in self.prepared for name in recipes]
        names += [self.context.settings.extractor] * bool(names)
        used = {key: own for name in names for key, own in components(self.context, name).items()}
        return self.learner | used


def methods_of(study: Study, registry: Registry) -> list[Method]:
    """Each classifier's original, then each of its arms before that arm's control."""
    crossing = _Crossing(study, registry)
    methods = list(crossing.methods())
    named = {name for method in methods for name in (*method.options, *method.context.ontologies)}
    for context in crossing.contexts:
        context.unnamed = sorted(set(context.settings.options) - named)
    return methods


@define
class _Crossing:
    study: Study
    registry: Registry
    contexts: list[StudyContext] = field(factory=list)

    def methods(self) -> Iterator[Method]:
        arms = {name: arm for name, arm in self._arms() if AUTO.name not in arm.recipes}
        learners = {label: each for label, each in self.study.classifiers.items() if each.use != AUTO.name}
        autos = list(self._autos())
        base = next((label for label, each in learners.items() if each.use == BASE), None)
        if base is None and (autos or not learners):
            if BASE in self.study.classifiers:
                raise InputError(f"auto is compared with {BASE}, so no other classifier may take that label.")
            base, learners[BASE] = BASE, Learner(use=BASE)
        for label, learner in learners.items():
            original = self._method(ORIGINAL, _PLAIN, label, learner)
            yield original
            for name, arm in arms.items():
                yield from _with_control(evolve(self._method(name, arm, label, learner), baseline=original))
            if label == base:
                yield from (evolve(method, baseline=original) for method in autos)

    def _arms(self) -> Iterator[tuple[str, Arm]]:
        for name, arm in self.study.arms.items():
            if name == ORIGINAL and not arm.recipes:
                continue
            if name == ORIGINAL or name.endswith(CONTROL.format("")):
                raise InputError(f"The study adds the arm {name!r} itself. Give yours another name.")
            if not arm.recipes:
                raise InputError(f"The arm {name!r} has no recipes, so it would be the original again.")
            yield name, arm

    def _autos(self) -> Iterator[Method]:
        """`auto` picks recipes itself, so it is an arm of its own, wherever the study names it."""
        for name, arm in self._arms():
            if AUTO.name in arm.recipes:
                required = evolve(arm, recipes=tuple(each for each in arm.recipes if each != AUTO.name))
                yield self._method(name, required, AUTO.name, Learner(use=AUTO.name))
        for label, learner in self.study.classifiers.items():
            if learner.use == AUTO.name:
                if label == ORIGINAL or label in self.study.arms:
                    raise InputError(f"{label!r} names both an arm and auto, which is an arm too. Keep one.")
                yield self._method(label, _PLAIN, label, learner)

    def _method(self, name: str, arm: Arm, label: str, learner: Learner) -> Method:
        self.registry.spec(learner.use, ClassifierSpec)
        return Method(
            arm=name,
            classifier=label,
            use=learner.use,
            own_options=self._located(learner.use, learner.own),
            recipes=tuple(dict.fromkeys(arm.recipes)),
            copies=self.study.copies if arm.copies is None else arm.copies,
            context=self._context(arm, learner),
        )

    def _context(self, arm: Arm, learner: Learner) -> StudyContext:
        study = self.study
        options = merged(study.options, arm.options, learner.options)
        settings = Settings(
            ontologies=[
                str(study.locate(name)) if name.endswith(SUFFIX) else name
                for name in arm.ontologies or study.ontologies
            ],
            extractor=arm.extractor or study.extractor,
            options={name: self._located(name, own) for name, own in options.items()},
            protect=study.protect,
            protect_patterns=study.protect_patterns,
        )
        self.registry.spec(settings.extractor, ExtractorSpec)
        context = next((each for each in self.contexts if each.settings == settings), None)
        if context is None:
            self.contexts.append(context := StudyContext(settings, self.registry))
        return context

    def _located(self, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Options whose paths start from the study file, unless they were typed on the command line."""
        types = get_type_hints(self.registry.spec(name, Spec).options)
        located = dict(given)
        for key, value in given.items():
            is_path = types.get(key) in (Path, Path | None) or str(value).startswith(("./", "../"))
            if is_path and isinstance(value, str) and value.lower() not in ("", "none"):
                path = Path(value).expanduser() if isinstance(value, Typed) else self.study.locate(value)
                located[key] = str(path.resolve())
        return located


def _with_control(method: Method) -> list[Method]:
    rewrites, _ = method.prepared
    if rewrites:
        name = CONTROL.format(method.arm)
        method.control = evolve(method, arm=name, recipes=rewrites, is_control=True)
    return [method, method.control] if method.control else [method]
