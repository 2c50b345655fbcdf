"""A file past a stated limit is refused by its cause, in a process that has little memory and time."""

import gzip
import os
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medaug_core.corpus import write_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")

MB = 1_000_000
UNPACKS, CELLS, NESTS = "unpacks to over", "10,000,000 cells", "deeper than the limit of 64"


def repeated(start, unit, megabytes, end=b""):
    """A gzip file may be several in a row, so a large one takes no time to make."""
    filling = gzip.compress(unit * (MB // len(unit))) * megabytes
    return lambda path: path.write_bytes(gzip.compress(start) + filling + gzip.compress(end))


def plain(content):
    return lambda path: path.write_text(content)


def workbook(member, before, unit, count):
    def write(path):
        write_table(small := path.with_name("small.xlsx"), ["text"], [("Fever.",)])
        with zipfile.ZipFile(small) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
            for name in old.namelist():
                content = old.read(name)
                new.writestr(
                    name, content.replace(before, unit * count + before) if member in name else content
                )

    return write


def one_text_for_every_row(path):
    texts = pa.DictionaryArray.from_arrays([0] * 2000, ["x" * 9 * MB])
    table = pa.table({"text": ["Fever."] * 2000, "other": texts})
    pq.write_table(table, path, compression="zstd", dictionary_pagesize_limit=2**30, store_schema=False)


def one_long_list(path):
    values = pa.ListArray.from_arrays([0, 70 * MB], pa.repeat(False, 70 * MB))
    pq.write_table(pa.table({"text": ["Fever."], "other": values}), path)


ROW_OF_RRF = b"C0000001|ENG|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|zorb|0|N||\n"
CORPORA = {
    "long.csv.gz": (repeated(b"text\n", b"fever ", 11), "10,000,000 characters"),
    "line.jsonl.gz": (repeated(b'{"text": "', b"a", 70), "64 MB"),
    "bomb.csv.gz": (repeated(b"text\n", b"a\n", 4000), UNPACKS),
    "wide.csv.gz": (repeated(b"text,label\n", b",", 5), "16,384 columns"),
    "deep.json": (plain("[" * MB), NESTS),
    "objects.json.gz": (repeated(b"[", b"{},", 100, b"{}]"), "opening brackets"),
    "rows.xlsx": (workbook("sheet1", b"</sheetData>", b"<row/>", 31 * MB), CELLS),
    "texts.xlsx": (workbook("sharedStrings", b"</sst>", b"<si/>", 31 * MB), CELLS),
    "shared.parquet": (one_text_for_every_row, UNPACKS),
    "list.parquet": (one_long_list, UNPACKS),
}
ONTOLOGIES = {
    "bomb.obo.gz": (repeated(b"format-version: 1.2\n", b"remark: a\n", 2000), UNPACKS),
    "MRCONSO.RRF.gz": (repeated(b"", ROW_OF_RRF, 1000), UNPACKS),
    "record.xml.gz": (repeated(b"<DescriptorRecordSet><DescriptorRecord>", b"<a/>", 200), "a record over"),
}
STUDIES = {
    "long.toml": (plain("# A comment.\n" * 100_000), "1,000,000 bytes"),
    "lists.toml": (plain("a = " + "[" * 100_000), NESTS),
    "keys.toml": (plain("a" + ".a" * 50_000 + " = 1"), NESTS),
}
COMMANDS = {
    "extract {} -o out.jsonl": CORPORA,
    "ontology add ours {}": ONTOLOGIES,
    "study {} -o out": STUDIES,
}


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1500 * MB, 1500 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.parametrize(("command", "name"), [(each, name) for each in COMMANDS for name in COMMANDS[each]])
def test_a_file_past_a_limit_is_refused(medaug, tmp_path, command, name):
    write, cause = COMMANDS[command][name]
    write(tmp_path / name)
    one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # each reserves memory
    result = medaug(*command.format(name).split(), status=2, cwd=tmp_path, env=one_thread, preexec_fn=cap)
    assert cause in result.stderr
