"""Word lists, and a scanner of finished grids that shares no code with the product."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Any

# The mathematicians of Knuth's word search in The Art of Computer Programming, volume 4B.
NAMES = """ABEL BERTRAND BOREL CANTOR CATALAN FROBENIUS GLAISHER GRAM HADAMARD HENSEL HERMITE
HILBERT HURWITZ JENSEN KIRCHHOFF KNOPP LANDAU MARKOFF MELLIN MINKOWSKI NETTO PERRON RUNGE STERN
STIELTJES SYLVESTER WEIERSTRASS""".split()  # noqa: SIM905

ELEMENTS = """hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine neon sodium
magnesium aluminium silicon phosphorus sulfur chlorine argon potassium calcium scandium titanium
vanadium chromium manganese iron cobalt nickel copper zinc gallium germanium arsenic selenium
bromine krypton rubidium strontium yttrium zirconium niobium molybdenum technetium ruthenium rhodium
palladium silver cadmium indium tin antimony tellurium iodine xenon caesium barium lanthanum cerium
praseodymium neodymium promethium samarium europium gadolinium terbium dysprosium holmium erbium
thulium ytterbium lutetium hafnium tantalum tungsten rhenium osmium iridium platinum gold mercury
thallium lead bismuth polonium astatine radon francium radium actinium thorium protactinium uranium
neptunium plutonium americium curium berkelium californium einsteinium fermium mendelevium nobelium
lawrencium rutherfordium dubnium seaborgium bohrium hassium meitnerium darmstadtium roentgenium
copernicium nihonium flerovium moscovium livermorium tennessine oganesson""".split()  # noqa: SIM905

_ENGLISH = "EEEEEEEEEEEETTTTTTTTTAAAAAAAAOOOOOOOIIIIIIINNNNNNNSSSSSSHHHHHRRRRRR"
_ENGLISH += "DDDDLLLLCCCUUUMMWWFFGGYYPPBVKJXZ"


def made_up_words(number: int, seed: int, shortest: int = 3, longest: int = 11) -> list[str]:
    """Random words with the letter frequencies of English."""
    rng, words = random.Random(seed), dict[str, None]()
    while len(words) < number:
        words["".join(rng.choices(_ENGLISH, k=rng.randint(shortest, longest)))] = None
    return list(words)


def readings(grid: Sequence[Sequence[Any]], letters: Sequence[str]) -> set[frozenset[Any]]:
    """Find the sets of cells in which letters can be read, in any of the eight directions."""
    found = set()
    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    for y, row in enumerate(grid):
        for x in (x for x, letter in enumerate(row) if letter == letters[0]):
            for down, right in steps:
                cells = [(y + k * down, x + k * right) for k in range(len(letters))]
                inside = 0 <= cells[-1][0] < len(grid) and 0 <= cells[-1][1] < len(row)
                if inside and all(
                    grid[r][c] == s for (r, c), s in zip(cells, letters, strict=True)
                ):
                    found.add(frozenset(cells))
    return found


def rude_words() -> set[str]:
    """Give, in capitals, what the docs promise to keep out of a puzzle in the letters A to Z."""
    from glin_profanity.data.dictionary import dictionary

    words = {"ARSE", "NAZI", "PISS"}
    for language in dictionary.available_languages:
        listed = (word.replace(" ", "").upper() for word in dictionary.get_words(language))
        words.update(word for word in listed if len(word) > 2 + (language == "turkish"))
    return words


def stray_words(
    grid: Sequence[Sequence[Any]], placed: Iterable[Iterable[tuple[int, int]]], words: set[str]
) -> list[str]:
    """List the words that can be read other than within the cells of one placed word."""
    hosts, found = [set(cells) for cells in placed], []
    letters = {(y, x): c for y, row in enumerate(grid) for x, c in enumerate(row) if c}
    for (y, x), down, right in itertools.product(letters, (-1, 0, 1), (-1, 0, 1)):
        text, cells, cell = "", set(), (y, x)
        while cell in letters and cell not in cells:
            text += letters[cell]
            cells.add(cell)
            if text in words and not any(cells <= host for host in hosts):
                found.append(text)
            cell = cell[0] + down, cell[1] + right
    return found


def broken_promises(
    grid: Sequence[Sequence[Any]],
    placed: Sequence[tuple[Sequence[str], Iterable[tuple[int, int]]]],
    avoid: Iterable[str] = (),
) -> list[str]:
    """Check (letters, cells) pairs against the guarantees of a word search."""
    faults = [f"{word} can be read" for word in avoid if readings(grid, word)]
    own = [frozenset(cells) for _, cells in placed]
    for number, (letters, _) in enumerate(placed):
        others = own[:number] + own[number + 1 :]
        alone = {cells for cells in readings(grid, letters) if not any(cells <= o for o in others)}
        if alone != {own[number]}:
            faults.append(f"{letters} has {len(alone)} readings of its own")
    return faults
