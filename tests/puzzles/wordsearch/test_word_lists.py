"""Word lists as people save them. In the tables here, | divides entries and = starts a clue."""

import io
import json
import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES

import tilewright as tw
from tilewright._puzzles.wordsearch.lists.documents import text_in
from tilewright._puzzles.wordsearch.lists.reader import read_list

SAVED = SAMPLES / "word-lists"
EXPECTED = list(map(json.loads, (SAVED / "expected.jsonl").read_text("utf-8").splitlines()))
PETS = "cat|guinea pig|dog"
CLUED = "cat=It purrs on your lap|guinea pig=Small, furry and shy|dog=It barks at night"


def brief(found):
    return "|".join(f"{word}={clue}" if clue else word for word, clue in found.entries)


def listed(cli, *arguments):
    status, out, err = cli("wordsearch", *arguments, "--seed", 1, "--json")
    assert status == 0, err
    return json.loads(out), err


@pytest.mark.parametrize("case", EXPECTED, ids=[case["file"] for case in EXPECTED])
def test_saved_lists(cli, case):
    puzzle, _ = listed(cli, SAVED / case["file"])
    assert [entry["word"] for entry in puzzle["words"]] == case["words"]
    clues = case.get("clues", [None] * len(case["words"]))
    assert [entry["clue"] for entry in puzzle["words"]] == clues


MARKERS = [
    *(
        [form.format(number) for number in numbers]
        for form in ("{}. ", "{}) ", "({}) ", "{}.", "{})", "{} ", "{}\t", "{} - ", "{}: ", "{}-",
                     "#{} ", "{}.\t", "{}.) ", "{}、", "{},", "{};", "{}. ☐ ", " {}.\xa0", "{}.- ")
        for numbers in ("123", "١٢٣")
    ),
    ["11. ", "12. ", "14. "],
    ["1. "] * 3,
    ["", "2. ", "3. "],
    ["01 ", "02 ", "03 "],
    *([form.format(letter) for letter in letters] for form in ("{}) ", "{}. ", "({}) ", "{})\t")
      for letters in ("abc", "ABC", "абв", "αβγ", "אבג", ["i", "ii", "iii"], ["I", "II", "III"])),
    *([bullet] * 3 for bullet in ("- ", "* ", "• ", "•\t", "•", "-", "– ", "☐ ", "[ ] ", "- [ ] ",
                                  "\uf0b7\t", "o\t", "o ", "___ ", "> ", "+ ", "✓ ", "➡️ ",
                                  "\t•\t")),
    ["[x] ", "[ ] ", "[] "],
    ["①", "②", "③"],
    ["🐱 ", "🐹 ", "🐶 "],
]  # fmt: skip


@pytest.mark.parametrize("markers", MARKERS, ids=lambda markers: ascii(markers[1]))
def test_markers_are_dropped_with_a_note(markers):
    for title in ("", "My Pets\n", "Pets:\n\n"):
        for entries, joint in ((PETS, ""), (CLUED, " - "), (CLUED, ": "), (CLUED, "\t")):
            if markers[0][-1:] in ",;" and (joint or (not markers[0] and title)):
                continue
            lines = map(str.__add__, markers, entries.replace("=", joint).split("|"))
            found = read_list(title + "\n".join(lines))
            assert (brief(found), found.title) == (entries, title.strip(":\n")), (title, joint)
            assert found.notes


@pytest.mark.parametrize(
    "entries",
    [
        "1776|1812|1914|1945",
        "1|2|3|4",
        "1 Samuel|2 Samuel|1 Kings|2 Kings",
        "1 John|2 John|3 John",
        "2-D|3-D|4-D",
        "7-Up|7-Eleven|5-star",
        "3 little pigs|7 dwarfs|101 Dalmatians",
        "1st|2nd|3rd",
        "1.5|2.5|3.5",
        "10:30|11:45|12:00",
        "-5|-10|-15",
        "-ing|-ed|-tion|-ly",
        "A. A. Milne|B. B. King|C. S. Lewis",
        "E. coli|C. elegans|T. rex",
        "J. Smith|K. Jones|L. Brown",
        "St. Louis|Mt. Everest|Dr. Seuss",
        "C#|C++|F#|.NET",
        "#metoo|#tbt|#ootd",
        "T-Rex|X-ray|e-mail|mother-in-law",
        "Star Wars: A New Hope|Jaws|Up|Frozen",
        "Star Wars: A New Hope|Star Wars: The Last Jedi|Star Wars: Rogue One",
        "New York|Los Angeles|San Diego",
        "Martin Luther King|John Fitzgerald Kennedy|Rosa Louise Parks",
        "break a leg|hit the sack|piece of cake|under the weather",
        "Statue of Liberty|Great Wall of China|Leaning Tower of Pisa",
        "el perro grande|la casa roja|los gatos negros",
        "A stitch in time saves nine.|Look well before you leap.",
        "great white shark|giant sea turtle|blue ringed octopus",
        "great white shark|crab",
        "1.5 liters|2.5 meters|3.5 miles",
        "'tis|'twas|rock 'n' roll",
        "Spelling|Reading|Math",
        "answers|questions|tests",
        "Hamlet|All the world is a stage.|Macbeth|Lear|Othello",
        "red oak",
        "New York City",
        "Washington, D.C.|Boston|Martin Luther King, Jr.",
        "1,000|10,000|100,000",
        "word|sentence|paragraph",
        "list|term|answer",
        "Week 1|Week 2|Week 3",
        "Monday|cat|dog",
        "English|French|German",
        "question|answer|clue",
        "o'clock|o sole mio|orange",
        "¿qué?|¡hola!|¿dónde?",
        "שלום|חתול|כלב",
        "猫|犬|さかな",
    ],
)
def test_what_only_looks_like_a_marker_or_a_clue_stays(entries):
    found = read_list(entries.replace("|", "\n"))
    assert (brief(found), found.title) == (entries, "")


@pytest.mark.parametrize("joint", [": ", ":", " : ", " - ", " – ", "—", " = ", "- ", "\t", ";", ",",
                                   " | ", "     ", " -> ", ":\t"])  # fmt: skip
@pytest.mark.parametrize(
    "above", ["", "Word{}Clue\n", "Pets\n\nTERM{}DEFINITION\n", "Week 3: Pets\n"]
)
def test_words_with_clues(joint, above):
    text = above.format(joint) + CLUED.replace("|", "\n").replace("=", joint)
    assert brief(read_list(text)) == CLUED


@pytest.mark.parametrize(
    ("text", "entries", "title"),
    [
        ("Words\ncat\nguinea pig\ndog", PETS, ""),
        ("Pets\n\ncat\nguinea pig\ndog", PETS, "Pets"),
        ("cat\n\nguinea pig\ndog", PETS, ""),
        ("Spelling Words Week 4\ncat\nguinea pig\ndog", PETS, "Spelling Words Week 4"),
        ("# Pets\n\n## Small\n- cat\n- guinea pig\n## Big\n- dog", PETS, "Pets"),
        ("Name: ______  Date: ____\nPets\n1. cat\n2. guinea pig\n3. dog", PETS, "Pets"),
        ("Title: Pets\ncat\nguinea pig\nBonus words:\ndog", PETS, "Pets"),
        ("Find all of these in the grid.\ncat\nguinea pig\ndog", PETS, ""),
        ("1. cat\n2. guinea pig\n3. dog\nThe test is on Friday morning.", PETS, ""),
        ("Pets\n====\n```\ncat\nguinea pig\ndog\n```", PETS, "Pets"),
        ("1. cat 2. guinea pig 3. dog", PETS, ""),
        ("1) cat, 2) guinea pig, 3) dog", PETS, ""),
        ("Pets\n1. cat\t3. dog\n2. guinea pig", PETS, "Pets"),
        ("• cat • guinea pig • dog", PETS, ""),
        ("cat   guinea pig   dog", PETS, ""),
        ("cat | guinea pig | dog", PETS, ""),
        ("Pets: cat, guinea pig, dog", PETS, ""),
        ("Pets,,\n,,\ncat,guinea pig,dog", PETS, "Pets"),
        (",cat,\n,guinea pig,\n,dog,", PETS, ""),
        ("cat,\nguinea pig,\ndog", PETS, ""),
        ("cat,3\nguinea pig,9\ndog,3", PETS, ""),
        ("No.,Animal\n1,cat\n2,guinea pig\n3,dog", PETS, ""),
        ("#,Word,Level\n1,cat,easy\n2,guinea pig,hard\n3,dog,easy", PETS, ""),
        ("cat dog hen fly\npig cow owl emu\nant", "cat|dog|hen|fly|pig|cow|owl|emu|ant", ""),
        ("Tom, Ann\ndesk, pen\nmap, bell", "Tom|Ann|desk|pen|map|bell", ""),
        ("Word, Sentence, Page\nComma, Dash, Colon", "Word|Sentence|Page|Comma|Dash|Colon", ""),
        ("Term, Factor, Sum\nProduct\nRatio", "Term|Factor|Sum|Product|Ratio", ""),
        ("Spelling\ncat\nguinea pig\ndog", PETS, ""),
        ("1.1 cat\n1.2 guinea pig\n1.3 dog", PETS, ""),
        ("“cat”\n“guinea pig”\n“dog”", PETS, ""),
        ("'cat', 'guinea pig', 'dog'", PETS, ""),
        ("cat • guinea pig • dog", PETS, ""),
        ("cat / guinea pig / dog", PETS, ""),
        ("cat - guinea pig - dog", PETS, ""),
        ("cat, guinea pig, and dog.", PETS, ""),
        ('"cat, dog, hen, owl"', "cat|dog|hen|owl", ""),
        ("Pets Word Search\ncat\nguinea pig\ndog", PETS, "Pets Word Search"),
        ("Pets\nFind these in the grid.\ncat\nguinea pig\ndog", PETS, "Pets"),
        ("1. cat\n2. guinea pig\n3. dog\n\nTest on Friday!", PETS, ""),
        ("Word\tWrite it\tWrite again\ncat\nguinea pig\ndog", PETS, ""),
        ("Word,Date added\ncat,2024-01-02\nguinea pig,2024-01-02\ndog,", PETS, ""),
        ("Word,Synonym,Clue,Rhyme,Picture\ncat,puss,Purrs,hat,", "cat=Purrs", ""),
        ("cat: it purrs loudly\ndog\nhen", "cat=it purrs loudly|dog|hen", ""),
        ("cat - a pet - it purrs\ndog - a pet - it barks",
         "cat=a pet - it purrs|dog=a pet - it barks", ""),
        ('"cat": "Small, furry",\n"dog": "It barks"', "cat=Small, furry|dog=It barks", ""),
        ("fig, Full of seeds\nplum, Dried, it is a prune\npear, Like a bell",
         "fig=Full of seeds|plum=Dried, it is a prune|pear=Like a bell", ""),
        ("Mars,Red planet\ncomet,It has a tail\norbit,A round path",
         "Mars=Red planet|comet=It has a tail|orbit=A round path", ""),
        ("Pet,Fun Fact\ncat,It can purr\ndog,It can bark", "cat=It can purr|dog=It can bark", ""),
        ("Farm\ncat dog hen pig cow owl", "cat|dog|hen|pig|cow|owl", "Farm"),
        ("the of and to in is you that", "the|of|and|to|in|is|you|that", ""),
        ("Mercury Venus Earth Mars", "Mercury|Venus|Earth|Mars", ""),
        ("кот пёс мышь", "кот|пёс|мышь", ""),
        ("cat,dog\nhen,pig", "cat|dog|hen|pig", ""),
        ("red fox,barn owl\nhen,guinea pig", "red fox|barn owl|hen|guinea pig", ""),
        ("Fruit,Trees\nfig,oak\npear,elm", "fig|oak|pear|elm", ""),
        ("Fruit: fig, pear, lime\nTrees: oak, elm, ash", "fig|pear|lime|oak|elm|ash", ""),
        ("1. Paris, France\n2. Rome\n3. Oslo", "Paris, France|Rome|Oslo", ""),
        ("Spanish,English\nperro,dog\ngato,cat", "perro=dog|gato=cat", ""),
        ("perro - dog\ngato - cat", "perro=dog|gato=cat", ""),
        ("perro (dog)\ngato (cat)", "perro=dog|gato=cat", ""),
        ("run (v.): go fast\nsky (n.): it is blue", "run=(v.) go fast|sky=(n.) it is blue", ""),
        ("cat: it purrs\ndog\nhen: it clucks", "cat=it purrs|dog|hen=it clucks", ""),
        ("1. **cat** – it purrs\n2. **dog** – it barks", "cat=it purrs|dog=it barks", ""),
        ("X-ray - a see-through photo\nT-Rex - big", "X-ray=a see-through photo|T-Rex=big", ""),
        ("Clue,Answer\nIt purrs,cat\nIt barks,dog", "cat=It purrs|dog=It barks", ""),
        ("It purrs a lot,cat\nIt barks a lot,dog", "cat=It purrs a lot|dog=It barks a lot", ""),
        ("Palabra;Definición\naño;Doce meses\nniño;Chico", "año=Doce meses|niño=Chico", ""),
        ("Mot\tDéfinition\nété\tSaison\nthé\tBoisson", "été=Saison|thé=Boisson", ""),
        ("Wort;Erklärung\nBär;Tier\nÖl;Fett", "Bär=Tier|Öl=Fett", ""),
        ("Слово,Подсказка\nкот,мяу\nпёс,гав", "кот=мяу|пёс=гав", ""),
        ("Λέξη,Ορισμός\nγάτα,ζώο\nμήλο,φρούτο", "γάτα=ζώο|μήλο=φρούτο", ""),
        ("猫：ニャーと鳴く\n犬：ワンと鳴く", "猫=ニャーと鳴く|犬=ワンと鳴く", ""),
        ("Tree,Description\noak,Acorns\nelm,Tall", "oak=Acorns|elm=Tall", ""),
        ('Word,Clue\ncat,"It says\n""meow"""\ndog,', 'cat=It says "meow"|dog', ""),
        ("| Word | Clue |\n|---|---|\n| cat | Purrs |\n| dog | Barks |", "cat=Purrs|dog=Barks", ""),
        ("1776,The colonies break away\n1969,People on the moon",
         "1776=The colonies break away|1969=People on the moon", ""),
        ("cat\nIt purrs on your lap\ndog\nIt barks at night",
         "cat=It purrs on your lap|dog=It barks at night", ""),
        ('["cat", "guinea pig", "dog"]', PETS, ""),
        ("words = ['cat', 'guinea pig', 'dog',]", PETS, ""),
        ("{'cat', 'guinea pig', 'dog'}", PETS, ""),
        ('{"name": "Pets", "size": 9, "items": ["cat", "guinea pig", "dog"]}', PETS, "Pets"),
        ('{"small": ["cat", "guinea pig"], "big": ["dog"]}', PETS, ""),
        ("{'cat': 'purrs', 'dog': \"it's loud\"}", "cat=purrs|dog=it's loud", ""),
        ('{"title": "a name", "cat": "purrs"}', "title=a name|cat=purrs", ""),
        ('[["cat", "purrs"], ["dog", "barks"]]', "cat=purrs|dog=barks", ""),
        ('[{"id": 1, "hint": "purrs", "word": "cat"}, {"word": "dog"}]', "cat=purrs|dog", ""),
        ('{"words": ["cat", "dog"], "clues": ["purrs", "barks"]}', "cat=purrs|dog=barks", ""),
        ('{"title": "Pets", "words": {"cat": "purrs"}}', "cat=purrs", "Pets"),
        ('// mine\n["cat", "guinea pig", "dog"]', PETS, ""),
        ("cat,dog;hen\npig,owl", "cat|dog|hen|pig|owl", ""),
        ("cat,dog,hen\na very big red fox,owl,emu", "cat|dog|hen|a very big red fox|owl|emu", ""),
        ("Word,Clue", "", ""),
        ("English, French", "English|French", ""),
        ("1. cat\n   it purrs\n2. dog\n   it barks", "cat=it purrs|dog=it barks", ""),
        ("1.cat\n2.guinea pig\n10.dog", PETS, ""),
        ("1º cat\n2º guinea pig\n3º dog", PETS, ""),
        ("1. cat\n2. guinea pig\nBonus\n1. dog", PETS, ""),
        ("1. cat\nguinea pig\n2. dog", PETS, ""),
        ("Small\n- cat\n- guinea pig\nBig\n- dog", PETS, "Small"),
        ("Name: Ann\nDate: 3 May\ncat\nguinea pig\ndog", PETS, ""),
        ("theme: the main idea\nplot: what happens", "theme=the main idea|plot=what happens", ""),
        ("Word\tClue\n1.\tcat\tpurrs\n2.\tdog\tbarks", "cat=purrs|dog=barks", ""),
        ("pear-a green fruit\nkale-a green leaf", "pear=a green fruit|kale=a green leaf", ""),
        ("an at am as it", "an|at|am|as|it", ""),
        ("Great Wall of China", "Great Wall of China", ""),
        ("cat,dog,hen\npig,owl\nant,emu", "cat|dog|hen|pig|owl|ant|emu", ""),
        ("Name: ____\n1. cat ____\n2. guinea pig ____\n3. dog ____", PETS, ""),
        ("cat: ___ purrs\ndog: the ___ barks", "cat=___ purrs|dog=the ___ barks", ""),
        ("cat: it is a ___\ndog: I walk my ___", "cat=it is a ___|dog=I walk my ___", ""),
        ("cat,dog\nhen,1776\nowl", "cat|dog|hen|1776|owl", ""),
        ("[1776, 1812]", "1776|1812", ""),
    ],
)  # fmt: skip
def test_other_lists(text, entries, title):
    for ending in ("\n", "\r\n"):
        found = read_list(text.replace("\n", ending) + ending)
        assert (brief(found), found.title) == (entries, title)


PIECES = ["cat", "Dog", "1", "2", "a", ".", ")", " ", " - ", ":", ",", "\t", "\n", "\n", '"', "|",
          "•", "#", "Word", "Clue", "[", "]", "{", "(", "It is a pet", ";"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_word_is_dropped_without_a_note(text):
    try:
        found = read_list(text)
    except tw.InputError as error:
        assert "JSON" in str(error) or "word" in str(error)
    else:
        assert found.notes or brief(found).count("cat") == text.count("cat")


def packed(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook(cli):
    book = openpyxl.Workbook()
    for row in [[None, "Pets"], [], [None, "Word", "Clue"], [None, 1776, 'A "year", long\nago']]:
        book.active.append(row)
    book.active.append([None, "cat"])
    book.create_sheet("Marks").append(["Ann", 7])
    book.save("w.xlsx")
    puzzle, err = listed(cli, "w.xlsx")
    entries = [(entry["word"], entry["clue"]) for entry in puzzle["words"]]
    assert (puzzle["title"], entries) == ("Pets", [("1776", 'A "year", long ago'), ("cat", None)])
    assert "only the first sheet, 'Sheet', is read" in err


def test_documents():
    handout = docx.Document()
    handout.add_paragraph("Name: ________")
    handout.add_heading("Pets")
    handout.add_paragraph("Learn these words by next Friday.")
    table = handout.add_table(0, 2)
    for entry in ["Term=Meaning", *CLUED.split("|")]:
        for cell, text in zip(table.add_row().cells, entry.split("="), strict=True):
            cell.text = text
    found = read_list(text_in(packed(handout), "h.docx", None, False))
    assert (brief(found), found.title) == (CLUED, "Pets")

    handout = docx.Document()
    left, right = handout.add_table(1, 2).rows[0].cells
    left.text, right.text = "cat\nguinea pig", "dog"
    assert brief(read_list(text_in(packed(handout), "h.docx", None, False))) == PETS


@pytest.mark.parametrize(
    "wrapped",
    [
        "<w:sdt><w:sdtPr/><w:sdtContent><w:p>{}</w:p></w:sdtContent></w:sdt>",
        "<w:p><w:ins>{}</w:ins></w:p>",
        "<w:tbl><w:tr><w:tc><w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl></w:tc></w:tr></w:tbl>",
        "<w:p><w:r><mc:AlternateContent>"
        "<mc:Choice><w:txbxContent><w:p>{0}</w:p></w:txbxContent></mc:Choice>"
        "<mc:Fallback><w:txbxContent><w:p>{0}</w:p></w:txbxContent></mc:Fallback>"
        "</mc:AlternateContent></w:r></w:p>",
    ],
    ids=["control", "tracked change", "inner table", "text box"],
)
def test_words_in_any_part_of_a_document(wrapped):
    handout = docx.Document()
    handout.add_paragraph("cat")
    names = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" ' + nsdecls("w")
    part = wrapped.format("<w:r><w:t>guinea pig</w:t></w:r>")
    handout.add_paragraph("dog")
    handout.element.body.insert(1, parse_xml(f"<w:body {names}>{part}</w:body>")[0])
    assert brief(read_list(text_in(packed(handout), "h.docx", None, False))) == PETS


def test_a_table_whose_cells_are_lists():
    handout = docx.Document()
    table = handout.add_table(2, 2)
    for number, text in enumerate(["Pets", "Farm", PETS.replace("|", "\n"), "hen\ncow"]):
        table.cell(*divmod(number, 2)).text = text
    assert brief(read_list(text_in(packed(handout), "h.docx", None, False))) == f"{PETS}|hen|cow"


def test_a_header_in_lower_case_is_one_only_in_a_table(cli):
    for name, first in (("w.csv", "cat"), ("w.txt", "word")):
        Path(name).write_text("word\ncat\ndog")
        puzzle, err = listed(cli, name)
        assert (puzzle["words"][0]["word"], "'word" in err) == (first, True)


def test_as_typed_makes_no_decision(cli):
    Path("w.txt").write_text("Pets:\n1. cat - purrs\n2. dog - barks")
    puzzle, err = listed(cli, "w.txt", "--as-typed")
    assert [e["word"] for e in puzzle["words"]] == ["Pets:", "1. cat - purrs", "2. dog - barks"]
    assert (puzzle["title"], err) == ("", "")
    puzzle, _ = listed(cli, SAVED / "handout.docx", "--as-typed")
    assert [entry["word"] for entry in puzzle["words"]][:2] == ["Trees", "maple"]


def test_python_takes_entries_as_given_and_clues_from_a_dict():
    given = tw.solve(tw.WordSearch(["1. cat", "2. dog"]))
    assert [entry.word for entry in given.words] == ["1. cat", "2. dog"]
    clued = tw.solve(tw.WordSearch({"cat": "It purrs", "dog": None}))
    assert [(entry.word, entry.clue) for entry in clued.words] == [
        ("cat", "It purrs"),
        ("dog", None),
    ]


def test_encodings(cli):
    _, err = listed(cli, SAVED / "excel.csv")
    assert "Windows-1252" in err and "--encoding" in err
    Path("w.txt").write_bytes("кошка\nсобака\nлошадь".encode("cp1251"))
    assert "--encoding" in cli("wordsearch", "w.txt")[2]
    puzzle, err = listed(cli, "w.txt", "--encoding", "windows-1251")
    assert (puzzle["words"][0]["word"], err) == ("кошка", "")


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.4\nstream", "this is a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or locked Office file"),
        (zipped("content.xml", ""), "this kind of file cannot be read"),
        (zipped("xl/workbook.xml", "<"), "damaged"),
        (zipped("word/document.xml", " " * (65 << 20)), "unpacks to more than 64 MiB"),
        ((SAVED / "sheet.xlsx").read_bytes()[:999], "damaged"),
        (b'["cat", "dog"', "looks like JSON, but cannot be read: .*line 1"),
        (b'["cat", true]', "True is neither a word nor a clue"),
        (b"Words:\n", "there are no words"),
    ],
    ids=range(9),
)
def test_files_that_hold_no_list(cli, data, message):
    Path("w").write_bytes(data)
    status, _, err = cli("wordsearch", "w")
    assert status == 2
    assert re.search(f"error: w: .*{message}", err)


@pytest.mark.parametrize(
    ("text", "words", "note"),
    [
        ("cat  dog  sea lion", "cat,dog,sea lion", None),
        ("pets\ncat  dog  hen  ox", "pets,cat,dog,hen,ox", "is read as several entries"),
        ("ant\nbee\ncat   dog  sea lion", "ant,bee,cat,dog,sea lion", "is read as several entries"),
        ("cat, dog  hen  ox", "cat,dog,hen,ox", None),
        ("ice  cream\npie\ncake", "ice cream,pie,cake", "'ice cream' is read as one entry"),
        ("1. ant\n2. cat  dog  hen\n3. ox", "ant,cat dog hen,ox", "despite its wide space"),
        ('"cat  dog  hen"\nant\nbee', "cat dog hen,ant,bee", None),
    ],
)
def test_a_line_with_wide_spaces(text, words, note):
    found = read_list(text)
    assert found.words == words.split(",")
    assert any(note in each for each in found.notes) if note else not found.notes


@pytest.mark.parametrize(
    ("text", "words"),
    [("cat  dog   sea lion", "cat,dog,sea lion"), ("ice  cream, pie", "ice cream,pie")],
)
def test_wide_spaces_in_words_that_are_given_directly(cli, text, words):
    made = tw.solve(tw.WordSearch(text), seed=1)
    assert [entry.word for entry in made.words] == words.split(",")
    printed, _ = listed(cli, "--words", text)
    assert [entry["word"] for entry in printed["words"]] == words.split(",")
