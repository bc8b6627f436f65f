"""Knowing the lines of a list that are not words: titles, header rows and instructions."""

import re
from collections.abc import Sequence

from tilewright._puzzles.wordsearch.letters import bare

_WORDS = """words?|terms?|answers?|vocab(ulary)?|entry|entries|keywords?|spellings?|palabras?
|terminos?|respuestas?|vocabulario|mots?|termes?|reponses?|vocabulaire|wort|worter|begriffe?
|losung|vokabeln?|parol[ae]|termine|palavras?|termos?|woord(en)?|ord|sanat?|slow[oa]|slov[oa]
|kelime(ler)?|gair|geiriau|слов[оа]|термин|λεξη|λεξεισ|מילה|מילים|كلمة|الكلمة|単語|词语|단어|शब्द"""
_CLUES = """clues?|definitions?|hints?|meanings?|descriptions?|translations?|questions?
|explanations?|pistas?|definicion(es)?|significados?|traduccion|descripcion
|indices?|traduction|hinweise?|bedeutung|erklarung|beschreibung|ubersetzung
|frage|definizion[ei]|indizio?|traduzione|definicao
|dicas?|traducao|omschrijving|betekenis|vertaling|ledtrad|forklaring|vihje
|definicja|podpowiedz|znaczenie|ipucu|anlami?|cliw|ystyr|подсказка|определение|значение|перевод
|ορισμοσ|רמז|הגדרה|تعريف|المعنى|意味|ヒント|释义|뜻|अर्थ"""
_OTHER_COLUMNS = """#|no|nr|n[º°]|№|num(ber|ero|mer)?|id|index|category|topic|level|week|unit|pos
|part of speech|type|examples?|sentence|notes?|length|letters|points|score|difficulty
|date \\w+"""
_LANGUAGES = """english|spanish|french|german|italian|portuguese|dutch|welsh|latin|russian|greek
|polish|chinese|japanese|arabic|hebrew|espanol|ingles|francais|anglais|deutsch|englisch|italiano
|inglese|portugues|nederlands|engels|cymraeg|saesneg|polski|angielski|русскии|англиискии"""
_PERIODS = """week|unit|lesson|list|chapter|grade|term|module|set|semana|unidad|leccion|tema|semaine
|lecon|unite|liste|woche|lektion|kapitel|settimana|lista|урок|неделя"""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace("\n", ""))


_WORD_COLUMN = _pattern(rf"((vocab\w*|spelling|key|hidden|sight|target) )?({_WORDS})")
_CLUE_COLUMN, _LANGUAGE = _pattern(_CLUES), _pattern(_LANGUAGES)
_OTHER_COLUMN = _pattern(_OTHER_COLUMNS)
_HEADING = _pattern(
    rf"""({_PERIODS}) #?\d+\b.*
|\w.* (words|word ?(list|search|bank)|vocabulary|spellings)( ({_PERIODS}) \d+)?
|(word|spelling|vocab\w*) ?(list|bank|search)\b.*|words (to|for|of|about) .*|lista de palabras.*
|liste de mots.*|wortliste.*|lernworter.*|sopa de letras.*|mots meles.*"""
)
_FORM = re.compile(r"([^\W\d_]++\s*+:?\s*+_{3,}+[\s/_]*+)+")  # as in "Name: ____  Date: ____"
_LABELED = re.compile(r"(?i)(title|topic|theme|instructions|directions|name|date|class)\s*:\s*(.+)")
_EVERYDAY = re.compile("answers?|term|spelling|entry")  # names of columns that lists also have
_SENTENCE_WORDS = 5


def _key(text: str) -> str:
    return "".join(map(bare, text.casefold())).strip(' \t*_":.')


def names_words(cell: str) -> bool:
    return bool(_WORD_COLUMN.fullmatch(_key(cell)))


def header_columns(
    cells: Sequence[str], over_one_column: bool = False
) -> tuple[int, int | None] | None:
    """If a row is a header, give the column of the words and that of any clues."""
    keys = list(map(_key, cells))

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [number for number, key in enumerate(keys) if pattern.fullmatch(key)]

    words, clues, others = map(columns, (_WORD_COLUMN, _CLUE_COLUMN, _OTHER_COLUMN))
    languages = columns(_LANGUAGE)
    named = words + clues + others + languages
    known, unknown = len(named), [k for k, key in enumerate(keys) if key and k not in named]
    is_plain = words and cells[words[0]][:1].isupper() and (clues or over_one_column)
    if len(words) > 1 or (known < len(unknown) and not is_plain) or known + len(unknown) < 2:
        return None
    if not words and not clues and (len(languages) != 2 or unknown):
        return None
    # Beside a name that we lack, "word" or "question" in lower case may well be an entry.
    if unknown and known == 1 and not any(cell[:1].isupper() for cell in cells):
        return None
    if not words + languages + unknown:
        return None
    first, *rest = words + languages + unknown
    if over_one_column and not clues:
        return first, None
    return first, next(iter(clues + rest), None) if clues or not others or languages else None


def is_form(line: str) -> bool:
    return bool(_FORM.fullmatch(line))


def is_heading(line: str) -> bool:
    """Tell a line that announces words, wherever it stands."""
    return line.rstrip('*_"').endswith((":", "："))


def is_title(line: str) -> bool:
    """Tell by its wording alone that a list's first line is its title."""
    if names_words(line):
        return not line.islower() or _key(line).endswith("s")
    return bool(_HEADING.fullmatch(_key(line)) or _LABELED.fullmatch(line))


def is_like_entries(line: str, rest: Sequence[str]) -> bool:
    """In "Spelling, Reading, Math", only other capitals would make the first a title."""
    cases = {(text.islower(), text.isupper()) for text in (line, *rest)}
    return bool(_EVERYDAY.fullmatch(_key(line))) and len(cases) == 1


def is_instruction(line: str) -> bool:
    words = _key(line).split()
    return is_sentence(line) and any(w in ("find", "circle") or names_words(w) for w in words)


def is_labeled(line: str) -> bool:
    return bool(_LABELED.fullmatch(line))


def is_sentence(line: str) -> bool:
    return len(line.split()) >= _SENTENCE_WORDS and line.endswith((".", "!", ":"))


def title_among(lines: Sequence[str]) -> str:
    """Choose, from the lines above a list, the one to print over its puzzle."""
    for line in lines:
        if labeled := _LABELED.fullmatch(line):
            if labeled[1].lower() in ("title", "topic", "theme"):
                return labeled[2]
        elif not (names_words(line) or is_form(line) or is_sentence(line)):
            return line.strip(' *_:："')
    return ""
