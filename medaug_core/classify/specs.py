"""The descriptor of `auto`, which listing may import."""

from attrs import frozen

from medaug_core.plugins.context import Context
from medaug_core.plugins.protocols import Classifier
from medaug_core.plugins.specs import ClassifierSpec

BASE = "linear"


@frozen
class AutoOptions:
    recipes: tuple[str, ...] = ("ancestors", "sciname")
    """The recipes to try, in order. The default ones are passed over if they are not installed."""

    def candidates(self, context: Context) -> tuple[str, ...]:
        are_installed = context.ontologies and all(name in context.registry for name in self.recipes)
        return self.recipes if are_installed or self != AutoOptions() else ()


def _tuned_linear(options: AutoOptions, context: Context) -> Classifier:
    return context.classifier(BASE, tune=True)


AUTO = ClassifierSpec(
    "auto",
    "A linear model whose recipes and feature weights are chosen by cross-validation",
    _tuned_linear,
    AutoOptions,
)
