"""A full disk or a kill loses nothing, and a damaged file gives a message, not a crash."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from medaug_core import Context, InputError, Source, read_documents, read_study
from medaug_core.corpus import write_table

EXAMPLES = Path(__file__).parents[1] / "examples"
COMMANDS = [
    "augment train.csv -o out.csv",
    "augment train.csv -o out.xlsx",
    "extract train.csv -o out.parquet",
    "extract train.csv -o out.jsonl.gz",
    "terms find train.csv -o out.html",
    "terms find train.csv -o pages",
    "train train.csv -o model --classifier linear",
    "terms dataset -o words.csv",
    "ontology add ours terms.csv",
    "study study.toml -o study",
]
STUDY = 'seeds = 2\n[data]\ntrain = "train.csv"\n[arms]\na = ["sciname"]\n[classifiers.linear]\nc = 2\n'
# Python ignores the signal with which a write past the limit would end it on the spot.
KILLED_AS_IT_WRITES = """
import signal
from medaug_core.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
main()
"""


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and "cache" not in file.parts)
    return {file: file.read_bytes() for file in files}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_or_a_kill_leaves_earlier_files_whole(medaug, medaug_home, tmp_path, command):
    import resource

    shutil.copy(EXAMPLES / "train.csv", tmp_path)
    (tmp_path / "terms.csv").write_text("id,name\n1,zorbitis\n")
    (tmp_path / "study.toml").write_text(STUDY)
    (medaug_home / "cache").mkdir(exist_ok=True)
    (tmp_path / "cache").symlink_to(medaug_home / "cache")
    place = {"cwd": tmp_path, "env": {**os.environ, "MEDAUG_HOME": str(tmp_path)}}
    medaug(*command.split(), **place)
    before = contents(tmp_path)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    result = medaug(*command.split(), status=1, preexec_fn=fill_disk, **place)
    assert "File too large" in result.stderr
    assert "unexpected" not in result.stderr
    assert contents(tmp_path) == before

    killed = [sys.executable, "-B", "-c", KILLED_AS_IT_WRITES, *command.split()]
    assert subprocess.run(killed, preexec_fn=fill_disk, **place).returncode == -signal.SIGXFSZ
    left = {file: content for file, content in contents(tmp_path).items() if "/.model." not in str(file)}
    assert left == before
    medaug(*command.split(), **place)


ONTOLOGIES = {
    "obo": (
        "a.obo",
        'format-version: 1.2\n\n[Term]\nid: X:1\nname: zorb\nsynonym: "orb" EXACT []\nis_a: X:2\n',
    ),
    "table": ("a.csv", 'id,name,synonyms,parent\n1,zorb,"orb|zo",2\n2,thing,,\n'),
    "glossary": ("a.csv", "abbreviation,meaning\nSOB,shortness of breath\nZO,zorb\n"),
    "scispacy-jsonl": (
        "a.jsonl",
        '{"concept_id": "C0000001", "canonical_name": "zorb", "aliases": ["orb"]}\n',
    ),
    "umls-rrf": ("MRCONSO.RRF", "C0000001|ENG|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|zorb|0|N||\n" * 2),
    "mesh-xml": (
        "a.xml",
        "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Zorb"
        "</String></DescriptorName></DescriptorRecord></DescriptorRecordSet>",
    ),
}
splices = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 6),
        st.binary(max_size=3) | st.sampled_from([*map(str.encode, '"|,\n[{<:')]),
    ),
    min_size=1,
    max_size=3,
)
fuzzed = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def survives(read, path, content, damage):
    """Whether the file, once damaged, is read or else refused with a message."""
    for place, removed, inserted in damage:
        at = int(place * len(content))
        content = content[:at] + inserted + content[at + removed :]
    path.write_bytes(content)
    try:
        return read(path) is not None
    except InputError as error:
        return bool(str(error))


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx", "csv.gz"])
@fuzzed
@given(damage=splices)
def test_a_damaged_corpus(tmp_path, ending, damage):
    path = tmp_path / f"in.{ending}"
    write_table(path, ["text", "label"], [('No "pain",\nnaïve.', "a"), ("Fever.", "b")])
    content = (
        gzip.compress(gzip.decompress(path.read_bytes()), mtime=0) if "gz" in ending else path.read_bytes()
    )
    assert survives(lambda path: read_documents(Source(path)), path, content, damage)


@pytest.mark.parametrize("reader", ONTOLOGIES)
@fuzzed
@given(damage=splices)
def test_a_damaged_ontology(tmp_path, reader, damage):
    name, content = ONTOLOGIES[reader]
    assert survives(
        lambda path: list(Context().ontology(reader, path=path).concepts()),
        tmp_path / name,
        content.encode(),
        damage,
    )


@fuzzed
@given(damage=splices)
def test_a_damaged_study_file(tmp_path, damage):
    assert survives(read_study, tmp_path / "study.toml", STUDY.encode(), damage)
