"""MeSH descriptors and supplementary records, streamed from NLM's XML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import evolve
from lxml import etree

from medaug_core import Concept, Context, Group, InputError, Kind, Scope, Synonym
from medaug_core.corpus import read_blocks
from medaug_umls.mesh_trees import groups_of, parents_of
from medaug_umls.ontologies import options
from medaug_umls.ontologies.formats import mesh_files

_RECORD_BYTES = 10_000_000
_FIELDS = {
    "DescriptorRecord": ("DescriptorUI", "DescriptorName/String"),
    "SupplementalRecord": ("SupplementalRecordUI", "SupplementalRecordName/String"),
}
_GROUP_OF_CLASS = {
    "1": Group.CHEMICAL,
    "2": Group.PROCEDURE,
    "3": Group.DISORDER,
    "4": Group.ORGANISM,
    "5": Group.PERSON,
    "6": Group.ANATOMY,
}
_SCOPE_OF_RELATION = {"NRW": Scope.NARROW, "BRD": Scope.BROAD}
_KIND_OF_TAG = {"ABB": Kind.ABBREVIATION, "ACR": Kind.ABBREVIATION}


class Mesh:
    notice = "Medical Subject Headings, courtesy of the U.S. National Library of Medicine."

    def __init__(self, options: options.File, context: Context) -> None:
        self._files = mesh_files(options.path)
        if not self._files:
            raise InputError(f"{options.path} holds no MeSH descriptors or supplementary records in XML.")
        self.release = f"MeSH ({', '.join(file.name for file in self._files)})"

    def concepts(self) -> Iterator[Concept]:
        for file in self._files:
            # A parent may come after its child, so the descriptors, which are few, wait until the end.
            descriptors = []
            for record in _records(file):
                concept = _concept(record, file)
                if record.tag == "DescriptorRecord":
                    descriptors.append(concept)
                else:
                    yield concept
            id_at = {number: each.id for each in descriptors for number in each.tree}
            yield from (evolve(each, parents=parents_of(each.tree, id_at)) for each in descriptors)


def _records(path: Path) -> Iterator[Any]:
    for number, record in enumerate(_elements(path)):
        if number == 0 and (dtd := record.getroottree().docinfo.internalDTD) and dtd.entities():
            raise InputError(f"{path} declares XML entities, which MeSH never does.")
        yield record
        record.clear()
        while record.getprevious() is not None:
            del record.getparent()[0]


def _elements(path: Path) -> Iterator[Any]:
    parser = etree.XMLPullParser(tag=_FIELDS, resolve_entities=False, load_dtd=False, no_network=True)
    unfinished = 0
    try:
        for block in read_blocks(path):
            parser.feed(block)
            unfinished += len(block)
            for _, record in parser.read_events():
                unfinished = 0
                yield record
            if unfinished > _RECORD_BYTES:
                raise InputError(f"{path} has a record over the limit of {_RECORD_BYTES:,} bytes.")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: the XML is damaged or cut short.") from None


def _concept(record: Any, path: Path) -> Concept:
    code, name = (_text(record, field) for field in _FIELDS[record.tag])
    if not (code and name):
        raise InputError(f"{path}, line {record.sourceline}: this record has no id or no name.")
    tree = [number.text.strip() for number in record.iter("TreeNumber") if number.text]
    mapped_to = record.iterfind("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo")
    group = _GROUP_OF_CLASS.get(record.get("SCRClass"))
    return Concept(
        f"MESH:{code}",
        name,
        dict.fromkeys(synonym for synonym in _terms(record) if synonym.text not in ("", name)),
        dict.fromkeys(f"MESH:{_text(heading, 'DescriptorUI').lstrip('*')}" for heading in mapped_to),
        [group.value] if group else groups_of(tree) or [Group.CONCEPT.value],
        _text(record, "ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote") or None,
        tree=tree,
    )


def _terms(record: Any) -> Iterator[Synonym]:
    """A record bundles several concepts, and only the terms of the preferred one are its synonyms."""
    relations = record.iterfind("ConceptList/Concept[@PreferredConceptYN='Y']/*/ConceptRelation")
    scopes = {
        _text(each, "Concept2UI"): _SCOPE_OF_RELATION.get(each.get("RelationName")) for each in relations
    }
    for concept in record.iter("Concept"):
        is_preferred = concept.get("PreferredConceptYN") == "Y"
        scope = Scope.EXACT if is_preferred else scopes.get(_text(concept, "ConceptUI")) or Scope.RELATED
        for term in concept.iter("Term"):
            yield Synonym(_text(term, "String"), scope, _KIND_OF_TAG.get(term.get("LexicalTag"), Kind.TERM))


def _text(element: Any, path: str) -> str:
    return " ".join(element.findtext(path, "").split())
