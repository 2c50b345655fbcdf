import gzip

import pytest

from medaug_core import InputError
from medaug_core.corpus import read_text

NOTE = "Ménière’s disease,\r\n5 µg at 38 °C"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_common_encodings_are_read_however_late_they_show(save, encoding, pack):
    text = "Plain line.\n" * 100_000 + NOTE
    assert read_text(save("note.txt", pack(text.encode(encoding)))) == text


@pytest.mark.parametrize(
    "text", ["5 µg", "naïve", "3 × 4 ± ½", "£5 or €6", "a\xa0\xa0\xa0\xa0b", "so……………", "é"]
)
def test_windows_1252_with_a_stray_symbol_is_not_taken_for_another_script(save, text):
    assert read_text(save("note.txt", text.encode("cp1252"))) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Боль в грудной клетке", "cp1251"), ("患者主诉胸痛", "gbk"), ("The patient’s cafés", "mac_roman")],
)
def test_other_encodings_are_refused_rather_than_garbled(save, text, encoding):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(save("note.txt", text.encode(encoding)))


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_one_bad_byte_in_utf8_names_its_line(save, start):
    with pytest.raises(InputError, match="line 3: the file is damaged, mixes encodings"):
        read_text(save("note.txt", start + NOTE.encode() + b"\ncaf\xe9"))


def test_an_unfinished_gzip_file_is_refused(save):
    with pytest.raises(InputError, match="damaged or unfinished"):
        read_text(save("note.txt.gz", gzip.compress(NOTE.encode())[:-6]))


def test_utf8_after_much_windows_1252_names_its_line(save):
    content = "café\n".encode("cp1252") * 300_000 + "naïve\n".encode()
    with pytest.raises(InputError, match="line 300001"):
        read_text(save("note.txt", content))


@pytest.mark.parametrize(
    "text", ["a\0b", "Fever\0 and a cough.\n" * 50_000 + "naïve", "BMI 31, naïve", "MZ twin, 5 µg"], ids=len
)
def test_utf8_is_not_taken_for_another_kind_of_file(save, text):
    assert read_text(save("note.txt", text.encode())) == text
