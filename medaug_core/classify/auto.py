"""`auto`: keeps each recipe that cross-validation on the training rows shows to help."""

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from medaug_core.classify.model import Model, Trial
from medaug_core.classify.specs import AUTO, BASE, AutoOptions
from medaug_core.classify.threshold import decide
from medaug_core.classify.trainer import HeldOut, Trainer
from medaug_core.plugins.context import Context
from medaug_core.plugins.install import PACKAGE_OF, install_line
from medaug_core.plugins.options import unstructure
from medaug_core.plugins.specs import SubstituterSpec


def choose(trainer: Trainer, required: tuple[str, ...]) -> Model:
    """Start from plain text, add the `required` recipes, and then try each candidate in turn."""
    options: AutoOptions = trainer.context.options(AUTO.name, **trainer.options)
    candidates, notes = _candidates(options, trainer.context)
    fits = [trainer.fit(())]
    if required:
        fits.append(trainer.fit(required))
    best = fits[-1]
    for name in candidates:
        kept = best.model.training.recipes
        if best.held_out and name not in kept:
            fits.append(trainer.fit((*kept, name)))
            best = fits[-1] if _is_better(fits[-1].held_out, best.held_out) else best
    if not best.held_out:
        notes.append("There are too few independent rows to cross-validate, so auto tried no recipe.")
    training = best.model.training
    trials = tuple(_trial(model, held_out) for model, held_out in fits if held_out)
    filled_in = {**training.options, BASE: unstructure(trainer.context.options(BASE, tune=True))}
    training = evolve(training, options=filled_in, trials=trials, notes=(*training.notes, *notes))
    return evolve(best.model, training=training)


def _candidates(options: AutoOptions, context: Context) -> tuple[list[str], list[str]]:
    """The recipes to try, and a note if the default ones are out of reach."""
    names = [context.registry.spec(name, SubstituterSpec).name for name in options.candidates(context)]
    if options.recipes and not names:
        remedy = install_line(PACKAGE_OF[options.recipes[0]])
        return [], [f"auto tried no ontology, as its recipes are not installed. {remedy}"]
    return names, []


def _is_better(challenger: HeldOut | None, best: HeldOut) -> bool:
    """Whether the log loss falls by more than its standard error, counting each group once."""
    if challenger is None:
        return False
    _, groups = np.unique(best.groups, return_inverse=True)
    gains = np.bincount(groups, _log_likelihoods(challenger) - _log_likelihoods(best))
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))


def _log_likelihoods(held_out: HeldOut) -> NDArray[np.float64]:
    return np.log(held_out.probabilities[np.arange(len(held_out.columns)), held_out.columns] + 1e-9)


def _trial(model: Model, held_out: HeldOut) -> Trial:
    truth, classes = held_out.columns, len(model.labels)
    predicted = decide(held_out.probabilities, model.labels, model.threshold)
    right = np.bincount(truth[truth == predicted], minlength=classes)
    either = np.bincount(np.concatenate([truth, predicted]), minlength=classes)
    macro_f1 = np.mean(2 * right[either > 0] / either[either > 0])
    return Trial(model.training.recipes, float(right.sum() / len(truth)), float(macro_f1))
