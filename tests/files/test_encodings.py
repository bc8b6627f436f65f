"""Bytes become text in one way for every reader."""

import random

import pytest

import tilewright as tw
from tilewright._files.reading import decode, read_bytes, split_lines, taking_notes

WESTERN = [
    "año\nniño\ncamión\njalapeño",
    "café",
    "thé\nété\n",
    "é\nè\nà\nù\n",
    "Äpfel\nÖl\nÜbung\nStraße\n",
    "æble\nøl\nål\n",
    "cœur\nœuf\nl’eau\n",
    "maçã;pão;limão",
    "• maple\n• birch – “white”\n",
    "þú\nðað\náá\n",
]
PLAIN = ["XX\n--\n", "##\n#.", "a b\na\nb\n", "53..7....\n6..195...\n", "1,0\n0,1\n", "cat,dog"]
OTHERS = ["кот\nпёс\n", "猫\n犬\n", "שלום\nכלב", "हिन्दी\nभारत", "😀\n🐱", "γάτα", "猫", "ÀÉÎõü" * 3]


@pytest.fixture
def read(tmp_path):
    def read_it(data, encoding=None):
        (tmp_path / "f").write_bytes(data)
        with taking_notes((notes := []).append):
            text = decode(read_bytes(path := str(tmp_path / "f")), path, encoding)
        return "\n".join(split_lines(text)), notes

    return read_it


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_note(read, encoding):
    for text in ["", "#", *WESTERN, *PLAIN, *OTHERS]:
        assert read(text.encode(encoding)) == (text, [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark(read, encoding):
    chance = random.Random(1)
    pictures = [
        "\n".join("".join(chance.choices(marks, k=side)) for _ in range(side))
        for marks in ("#.", "X-", "01 ", "abc ", "123456789.", "ABCDEFGH")
        for side in (2, 3, 9, 40)
    ]
    for text in [*WESTERN, *PLAIN, *pictures, ".#", "\n#\n.\n", "кот, пёс\nмышь\n"]:
        assert read(text.encode(encoding)) == (text, [])


@pytest.mark.parametrize("text", WESTERN)
def test_western_text_gets_a_note(read, text):
    decoded, (note,) = read(text.encode("cp1252"))
    assert (decoded, "Windows-1252" in note) == (text, True)


def test_any_other_encoding_can_be_named(read):
    assert read("żółw\nłódź".encode("cp1250"), "cp1250") == ("żółw\nłódź", [])
    with pytest.raises(tw.InputError, match=r"line 2: this is not ASCII text \(byte 0xE9\)"):
        read(b"a\n\xe9", "ascii")
    for name in ("klingon", "base64", "a\0"):
        with pytest.raises(tw.InputError, match="is not an encoding"):
            read(b"a", name)


@pytest.mark.parametrize(
    "data",
    [b"\0" * 10, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"a\0\0", b"maple,birch,willow,red oak\0\n"],
)
def test_other_bytes_are_refused(read, data):
    with pytest.raises(tw.InputError, match="not a text file"):
        read(data)


def test_a_western_puzzle_file(tmp_path):
    text = 'board = "1x2"\n[[piece]]\nname = "né"\nshape = "##"'
    (tmp_path / "p.toml").write_bytes(text.encode("cp1252"))
    assert tw.solve(tw.load(tmp_path / "p.toml")).pieces[0].name == "né"
