"""Finds UMLS concepts with the user's installation of MetaMap."""

import shlex
from collections.abc import Sequence

from more_itertools import constrained_batches

from medaug_core import Context, InputError, MedaugError, Mention
from medaug_core.lexicon import with_assertions
from medaug_umls.extractors import MetaMapOptions
from medaug_umls.extractors.metamap import process
from medaug_umls.extractors.metamap.lines import Line
from medaug_umls.extractors.metamap.mentions import mentions_in
from medaug_umls.extractors.metamap.mmi import Report, read_reports


class MetaMapExtractor:
    def __init__(self, options: MetaMapOptions, context: Context) -> None:
        self._options = options
        self._executable = process.find_executable(options.path)
        self._probe = Line.of(options.probe)
        try:
            self._arguments = shlex.split(options.arguments)
        except ValueError as error:
            raise InputError(f"metamap.arguments: {error}.") from None

    def extract(self, texts: Sequence[str]) -> list[list[Mention]]:
        found: dict[str, list[Mention]] = {}
        lines = (line for line in map(Line.of, dict.fromkeys(texts)) if any(map(str.isalpha, line.plain)))
        characters = self._options.batch_characters
        for batch in constrained_batches(
            lines, characters, get_len=lambda line: len(line.plain), strict=False
        ):
            for line, report in zip(batch, self._reports(batch), strict=True):
                found[line.source] = mentions_in(line, report)
        return with_assertions(texts, [found.get(text, []) for text in texts])

    def _reports(self, batch: Sequence[Line]) -> list[Report]:
        # With its tagger down MetaMap finds nothing, and succeeds. The probe shows that it worked to the end.
        lines = {str(number): line for number, line in enumerate([*batch, self._probe], start=1)}
        reports = read_reports(self._output("".join(f"{id}|{line.plain}\n" for id, line in lines.items())))
        if not reports.keys() <= lines.keys():
            raise MedaugError("MetaMap reported on a text that it was not given.")
        *own, probe = (reports.get(id, Report()) for id in lines)
        if not mentions_in(self._probe, probe):
            raise process.failure(self._executable, "found nothing in the test sentence (metamap.probe)")
        return own

    def _output(self, text: str) -> list[str]:
        keywords = {
            "word_sense_disambiguation": self._options.disambiguate,
            "mm_data_version": self._options.data_version or False,
        }
        return process.run(
            {
                "executable": self._executable,
                "arguments": self._arguments,
                "keywords": keywords,
                "timeout": self._options.timeout,
                "input": text,
            }
        )
