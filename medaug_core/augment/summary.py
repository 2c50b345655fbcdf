"""What a run of `augment` did, in counts."""

from collections import Counter

from attrs import define, field

from medaug_core.corpus.tally import Tally


@define
class Summary(Tally):
    with_copy: int = 0
    edits: int = 0
    copies: Counter[str] = field(factory=Counter)
    left_out: Counter[str] = field(factory=Counter)
    """By recipe, the copies that were equal to their source or to another copy."""
    unguarded: tuple[str, ...] = ()
    shortfalls: dict[str, tuple[int, int]] = field(factory=dict)
    """When balancing, the classes that ran out of safe copies, with their rows and the rows wanted."""

    def __str__(self) -> str:
        share = self.with_copy / max(1, self.documents)
        lines = [f"{super().__str__()} With a copy: {self.with_copy:,} ({share:.0%}). Edits: {self.edits:,}."]
        for recipe in {**self.copies, **self.left_out}:
            warning = " (unguarded: its edits can change the meaning)" if recipe in self.unguarded else ""
            lines.append(
                f"{recipe}{warning}: {self.copies[recipe]:,} copies written, "
                f"{self.left_out[recipe]:,} left out as equal to the source or another copy."
            )
        for label, (rows, wanted) in self.shortfalls.items():
            lines.append(
                f"The class {label!r} reached {rows:,} of {wanted:,} rows: no more safe copies were found."
            )
        return "\n".join(lines)
