"""Runs rewrites on batches of texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from xxhash import xxh3_128_intdigest

from medaug_core.augment.copies import Copies, Copy
from medaug_core.augment.edits import apply_edits, in_order
from medaug_core.augment.guards import Guards
from medaug_core.batching import batches_of
from medaug_core.errors import InputError, PluginError
from medaug_core.execution import in_turn, rare_collections
from medaug_core.mentions import MentionTable
from medaug_core.plugins.context import Context, Settings, as_names, shared_context
from medaug_core.plugins.protocols import Rewriter
from medaug_core.plugins.specs import SubstituterSpec
from medaug_core.records import Edit

DEFAULT_RECIPE = "sciname"
MAX_COPIES = 1000


class Augmenter:
    """Makes up to `copies` distinct copies of a text with each recipe.

    A text's copies depend only on the text, the settings and the seed: not on its batch or its process.
    """

    def __init__(
        self,
        recipes: str | Iterable[str] = DEFAULT_RECIPE,
        *,
        copies: int = 1,
        seed: int = 0,
        context: Context | None = None,
    ) -> None:
        self.context = context or Context()
        self.copies, self.seed = copies, seed
        self.specs = [
            self.context.registry.spec(name, SubstituterSpec) for name in dict.fromkeys(as_names(recipes))
        ]
        if not 1 <= copies <= MAX_COPIES:
            raise InputError(f"The number of copies must be from 1 to {MAX_COPIES:,}, not {copies}.")
        for spec in self.specs:
            if spec.enrichment:
                raise InputError(
                    f"{spec.name} adds features, not rows. Use it with `medaug train` or in a study."
                )

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_augmenter, (
            tuple(spec.name for spec in self.specs),
            self.copies,
            self.seed,
            self.context,
        )

    def prepare(self) -> None:
        """Load all that is needed now, so that an error comes before any work and indexes are built once."""
        self([""])

    @in_turn()
    @rare_collections()
    def __call__(
        self,
        texts: Sequence[str],
        mentions: MentionTable | None = None,
        *,
        left_out: Counter[str] | None = None,
    ) -> list[Copies[Copy]]:
        """Give each text's copies. Pass `mentions` if the texts' are already known.

        `left_out` is given a count, by recipe, of the copies equal to their source or to another copy.
        """
        left_out = Counter() if left_out is None else left_out
        if mentions is None:
            is_needed = any(spec.needs_mentions for spec in self.specs)
            mentions = self.context.mentions(texts) if is_needed else MentionTable.empty(texts)
        copies: list[dict[str, Copy]] = [{} for _ in texts]
        for spec in self.specs:
            for number in range(self.copies):
                for text, edits, own in zip(texts, self._edits(spec, number, mentions), copies, strict=True):
                    new_text = apply_edits(text, edits) if edits else text
                    if new_text == text or new_text in own:
                        left_out[spec.name] += bool(text)
                    else:
                        own[new_text] = Copy(new_text, spec.name, tuple(edits))
        return [Copies(own.values()) for own in copies]

    def _edits(self, spec: SubstituterSpec, number: int, mentions: MentionTable) -> list[list[Edit]]:
        texts = mentions.texts
        generators = _Generators(texts, f"{self.seed} {spec.name} {number} ")
        proposed = self._rewriters[spec.name].propose(texts, mentions, generators)
        if len(proposed) != len(texts):
            raise PluginError(f"The recipe {spec.name} gave {len(proposed)} results for {len(texts)} texts.")
        edits = [
            in_order(text, own, spec.name) if own else [] for text, own in zip(texts, proposed, strict=True)
        ]
        return self._guards.passed(edits, mentions) if spec.guarded else edits

    @cached_property
    def _rewriters(self) -> dict[str, Rewriter]:
        return {spec.name: self.context.rewriter(spec.name) for spec in self.specs}

    @cached_property
    def _guards(self) -> Guards:
        return Guards(self.context)


def augment_texts(
    texts: Iterable[str],
    recipes: str | Iterable[str] = DEFAULT_RECIPE,
    *,
    copies: int = 1,
    seed: int = 0,
    settings: Settings | None = None,
) -> Copies[Copies[Copy]]:
    """Give each text's copies."""
    augmenter = _shared_augmenter(as_names(recipes), copies, seed, shared_context(settings))
    return Copies(own for batch in batches_of(texts) for own in augmenter(batch))


class _Generators(Sequence[Random]):
    """A generator for each text, made on first use because seeding one is slow."""

    def __init__(self, texts: Sequence[str], salt: str) -> None:
        self._texts, self._salt = texts, salt
        self._made: dict[int, Random] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: int) -> Random:  # type: ignore[override]
        if index not in self._made:
            identity = (self._salt + self._texts[index]).encode("utf-8", "surrogatepass")
            self._made[index] = Random(xxh3_128_intdigest(identity))
        return self._made[index]


@lru_cache(maxsize=8)
def _shared_augmenter(recipes: tuple[str, ...], copies: int, seed: int, context: Context) -> Augmenter:
    return Augmenter(recipes, copies=copies, seed=seed, context=context)
