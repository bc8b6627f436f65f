"""The limits on TOML, JSON and XML."""

import json
import tomllib

import pytest

import tilewright as tw
from tilewright._files.documents import parse_json, parse_toml, parse_xml

NESTED = {
    "key": (parse_toml, lambda n: ".".join("a" * n) + " = 1"),
    "quoted key": (
        parse_toml,
        lambda n: " . ".join(['"a"', "'b'"][k % 2] for k in range(n)) + "=1",
    ),
    "header": (parse_toml, lambda n: "[" + ".".join("a" * n) + "]"),
    "inline key": (parse_toml, lambda n: "x = {" + ".".join("a" * (n - 1)) + " = 1}"),
    "array": (parse_toml, lambda n: "x = " + "[" * n + "]" * n),
    "table": (parse_toml, lambda n: "x = " + "{a=" * (n - 1) + "1" + "}" * (n - 1)),
    "json": (parse_json, lambda n: "[" * n + "]" * n),
    "xml": (parse_xml, lambda n: "<a>" * n + "</a>" * n),
}


@pytest.mark.parametrize("kind", NESTED)
def test_the_limit_of_nesting(kind):
    parse, text = NESTED[kind]
    parse(text(64))
    with pytest.raises(tw.InputError, match="limit of 64 levels"):
        parse(text(65))
    with pytest.raises(tw.InputError, match=r"line 3: .* limit of 64 levels"):
        parse("\n\n" + text(3000))


def test_strings_and_comments_do_not_nest():
    deep = "a.[{" * 99 + ".a" * 99
    text = "\n".join(
        [
            f"# it's {deep}",
            f'a = "\\"{deep}"',
            f"b = ['\\\\', '{deep}']",
            f'c = """\n""{deep}\n#.#\\"""{deep}""""',
            f"d = '''\n''{deep}''''",
            f"e = [{'1.5, ' * 99}]",
        ]
    )
    assert parse_toml(text) == tomllib.loads(text)
    assert parse_json(json.dumps(['"' + deep, "\\", deep])) == ['"' + deep, "\\", deep]
    with pytest.raises(tw.InputError, match=r"line 10: .* nesting"):
        parse_toml(f"{text}\nf{'.a' * 99} = 1")


@pytest.mark.parametrize(
    "text", ["<a>" + "<b/>" * 10 + "</a>", "<a " + " ".join(f'b{k}=""' for k in range(11)) + "/>"]
)
def test_the_number_of_elements_and_attributes(monkeypatch, text):
    monkeypatch.setattr("tilewright._files.documents.MAX_XML_NODES", 10)
    with pytest.raises(tw.InputError, match="line 1: there are more elements and attributes"):
        parse_xml(text)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_toml, "a = 1\nb =\xa02", r"line 2, .* in 'b =\\xa02'"),
        (parse_toml, "\na = " + "1" * 5000, "line 2: a number has more than"),
        (parse_json, "\n" + "1" * 5000, "line 2: a number has more than"),
        (parse_json, "[1,\n]", "line [12]"),
        (parse_xml, "<a>\n</b>", "line 2, column 3: mismatched tag"),
        (parse_xml, '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "line 1: entities"),
    ],
    ids=range(6),
)
def test_errors_give_line_and_cause(parse, text, message):
    with pytest.raises(tw.InputError, match=message):
        parse(text)
