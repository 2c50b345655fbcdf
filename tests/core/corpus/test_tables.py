import gzip
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medaug_core import InputError
from medaug_core.corpus import Source, limits, open_table, write_table


def test_columns_are_found_as_the_file_spells_them(save):
    with open_table(Source(save("A.CSV", "Patient ID,Text \n1,Well\n"), group_column="patient_id")) as table:
        assert (table.text_column, table.label_column, table.group_column) == ("Text ", None, "Patient ID")


def test_a_long_document_is_a_batch_of_its_own(tmp_path):
    write_table(tmp_path / "a.csv", ["text"], [["a"], ["b"], ["c" * 5_000_000], ["d"]])
    with open_table(Source(tmp_path / "a.csv")) as table:
        assert [(batch.first_row, len(batch)) for batch in table.batches()] == [(0, 2), (2, 1), (3, 1)]


def test_a_subfolder_is_a_label(save, rows_of):
    save("notes/flu/ward/b.TXT", "Fièvre\r\n".encode("cp1252"))
    save("notes/asthma/a.txt.gz", gzip.compress(b"Wheeze"))
    save("notes/asthma/._a.txt", b"\0\5")
    save("notes/asthma/scan.pdf", "%PDF-")
    loose = save("notes/loose.txt", "")
    assert rows_of(loose.parent) == [
        {"file": "asthma/a.txt.gz", "text": "Wheeze", "label": "asthma"},
        {"file": "flu/ward/b.TXT", "text": "Fièvre\r\n", "label": "flu"},
        {"file": "loose.txt", "text": "", "label": None},
    ]
    assert rows_of(loose) == [{"file": "loose.txt", "text": ""}]


def test_paths_that_are_no_corpus(save, tmp_path, rows_of):
    with pytest.raises(InputError, match="does not exist"):
        rows_of(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"holds no \.txt files"):
        rows_of(tmp_path)
    with pytest.raises(InputError, match=r"Use \.csv"):
        rows_of(save("a.doc", "text"))
    for ending in ("xlsx", "parquet"):
        write_table(real := tmp_path / f"a.{ending}", ["text"], [["Well."]])
        with pytest.raises(InputError, match="not a text file"):
            rows_of(save("a.csv", real.read_bytes()))


@pytest.mark.parametrize(("name", "row"), [("a.csv", "{}"), ("a.jsonl", '{{"text":"{}"}}'), ("a.txt", "{}")])
def test_a_document_over_the_limit_is_refused(save, rows_of, name, row):
    header = "text\n" if name == "a.csv" else ""
    with pytest.raises(InputError, match="over the limit of 10,000,000 characters"):
        rows_of(save(name, header + row.format("a" * (limits.DOCUMENT_CHARACTERS + 1))))


@pytest.mark.parametrize(
    ("name", "megabytes", "message"),
    [("a.csv.gz", 70, "line over the limit"), ("a.json.gz", 300, "unpacks"), ("a.xlsx.gz", 300, "unpacks")],
)
def test_a_bomb_is_refused_in_little_memory(save, rows_of, name, megabytes, message):
    path = save(name, gzip.compress(b"a" * 10**6) * megabytes)
    tracemalloc.start()
    with pytest.raises(InputError, match=message):
        rows_of(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * limits.MB


pieces = [b"text", b"label", b'"', b",", b"\t", b"\n", b"\r", b"{", b"}", b"[", b"]", b":", b"1", b" ", b"\0"]
noise = st.lists(st.sampled_from([*pieces, b'"text"', b"\xff\xfe", b"\xe9", b"\x1f\x8b"]), max_size=25)


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "txt"])
@given(noise)
def test_any_bytes_give_texts_or_an_explanation(tmp_path_factory, texts_of, ending, parts):
    path = tmp_path_factory.getbasetemp() / f"noise.{ending}"
    path.write_bytes(b"".join(parts))
    try:
        texts = texts_of(path)
    except InputError:
        return
    assert all(type(text) is str for text in texts)


def test_line_based_formats_import_no_heavy_library(save):
    script = (
        "import sys; from medaug_core.corpus import Source, extend_table, open_table\n"
        "with open_table(Source(sys.argv[1])) as table, extend_table(table, '-', {}): pass\n"
        "print({'numpy', 'scipy', 'pyarrow', 'openpyxl', 'xlsxwriter'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, save("a.csv", "text\nWell\n")]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_large_cells_in_other_columns_make_small_batches(tmp_path):
    write_table(tmp_path / "a.jsonl", ["text", "scan"], [("Well.", "x" * 1_500_000)] * 6)
    with open_table(Source(tmp_path / "a.jsonl")) as table:
        assert [len(batch) for batch in table.batches()] == [2, 2, 2]
