"""The examples in the manual run."""

import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from PIL import Image
from support import ROOT
from support.documents import TSX
from support.maps import write_samples
from support.roads import road_sheet

import tilewright as tw

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    """The code blocks of a language, for each page that has some."""
    return {
        page.name: found
        for page in PAGES
        if (found := re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    }


# `serve` does not end by itself, and has its own tests.
COMMANDS = re.findall(
    r"^tilewright (?!serve)(.*)", "".join(map("".join, blocks("sh").values())), re.MULTILINE
)


@pytest.mark.parametrize("name", blocks("python"))
def test_python(name, monkeypatch, tmp_path, exact_estimates):
    monkeypatch.chdir(tmp_path)
    write_samples()
    source = "\n".join(blocks("python")[name])
    assert "assert " in source, "a page's examples should state what they give"
    exec(compile(source, name, "exec"), {"__name__": "example"})


@pytest.mark.parametrize("name", blocks("toml"))
def test_puzzle_files(name, tmp_path):
    for text in blocks("toml")[name]:
        (tmp_path / "p.toml").write_text(text, "utf-8")
        assert tw.solve(tw.load(tmp_path / "p.toml")) is not None


@pytest.mark.parametrize("line", COMMANDS)
def test_commands(cli, line):
    """A comment that is just a number is what the command prints."""
    coast = TSX.replace('name="s"', 'name="Coast"').replace("<tileset ", '<tileset firstgid="1" ')
    files = {
        "my-problem.dlx": blocks("text")["dlx.md"][0],
        "courtyard.toml": blocks("toml")["tutorial.md"][0],
        "heart.toml": blocks("toml")["making.md"][0],
        "pentominoes.toml": 'board = "6x10"\npieces = "pentominoes"',
        "tile.txt": "XXX\nXXX\n---",
        "desert.tsx": TSX,
        "world.tmx": f"<map>{coast}</map>",
        "roads.tsx": '<tileset tilewidth="16" tileheight="16" margin="1" spacing="1">'
        '<image source="roads.png"/></tileset>',
        "words.txt": "otter\nred fox\nbadger",
        "words.csv": "otter,red fox,badger",
    }
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    write_samples()
    road_sheet().save("roads.png")
    for name in ("a.png", "b.png"):
        Image.new("L", (3, 3), 0).save(name)
    if "stars.dlx" in line:
        page = {"__name__": "example"}
        with redirect_stdout(None):
            exec(blocks("python")["adding-a-puzzle.md"][0], page)
        tw.save(page["puzzle"], "stars.dlx")
    # The tiling tests count this cube, which is slow. Any other figure for it is run as it stands.
    line = re.sub(r"bedlam( --up-to rotation .*# )19186$", r"soma\g<1>480", line)
    command, comment = re.fullmatch(r"(.*?)(?: > \S+)?(?: +# (.*))?", line).groups("")
    status, out, err = cli(
        *shlex.split(re.sub(r"bedlam --cluster \S+", "soma --cluster local", command))
    )
    assert status == 0, err
    assert not comment.isdigit() or out == f"{comment}\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text("utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]


def test_the_reference_has_every_public_name():
    named = re.findall(r"`(\w+)[`(]", (ROOT / "docs/reference.md").read_text("utf-8"))
    assert set(tw.__all__) <= set(named)
