"""The count with which every command's summary starts."""

from attrs import define

from medaug_core.corpus.tables import Batch


@define
class Tally:
    documents: int = 0
    empty: int = 0

    def count(self, batch: Batch) -> None:
        self.documents += len(batch)
        self.empty += sum(not text or text.isspace() for text in batch.texts)

    def __str__(self) -> str:
        return f"Documents: {self.documents:,} ({self.empty:,} empty)."
