"""Pairs in a terminal and in a notebook."""

import re
from dataclasses import replace

import pytest

import corpus_builder as cb
from tests.annotations.pairs import RAIN, SNOW, numbered

NAMES = re.compile(r"(?m)^  (\w+)")


@pytest.fixture
def corpus(tmp_path):
    cb.write_pairs(path := tmp_path / "corpus.jsonl", [RAIN, SNOW, *numbered(7)])
    return path


def test_a_pair_is_shown_whole_by_its_id_or_an_articles(cli, corpus):
    text = cli("show", corpus, RAIN.id).stdout
    assert text.startswith(f"{RAIN.id} (accepted by a person)\n")
    parts = "headlines split merge delete edit insert unaligned"
    assert NAMES.findall(text) == parts.split()
    assert "    source 2,3   川が増えた。橋は無事だ。\n    target 3     川は増えても" in text
    assert re.search(r"style +\S*吹いた → \S*吹きました", text)
    assert cli("show", corpus, RAIN.target.id).stdout == text


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        ({"search": "橋は"}, ["merge"]),
        ({"search": "大雨"}, ["headlines"]),
        ({"search": "3〜5日"}, ["edit"]),
        ({"search": "CAFÉ"}, ["delete"]),
        ({"operation": "insert"}, ["insert"]),
        ({"search": "風", "edit": "style"}, ["split"]),
        ({"search": "風", "edit": "number"}, []),
        ({"search": "風", "operation": "merge"}, []),
    ],
)
def test_a_search_shows_only_what_it_finds(query, parts):
    texts = list(cb.show_pairs([RAIN, SNOW], **query))
    assert len(texts) == len(parts) and NAMES.findall("".join(texts)) == parts


def test_the_command_says_when_it_finds_more_or_nothing(cli, corpus):
    result = cli("show", corpus, "--search", "易しい", "--limit", 2)
    assert result.stdout.count("(not checked)") == 2 and "--limit shows more" in result.stderr
    assert "no pair matches" in cli("show", corpus, "p99", status=2).output
    with pytest.raises(cb.UserError, match="substitution"):
        list(cb.show_pairs([RAIN], edit="typo"))


def test_a_pair_without_links_has_no_deletions():
    unlinked = replace(numbered(1)[0], alignment=None)
    assert NAMES.findall(next(cb.show_pairs([unlinked]))) == ["unaligned"] * 2
    assert "delete" not in unlinked._repr_html_()


def test_text_stays_text():
    odd = replace(SNOW, id="\x1b]0;<i>\x07", source=cb.Document(["雪\x1b[2J\rだ。"] * 3))
    assert not re.search("[\x1b\x07\r]", next(cb.show_pairs([odd])))
    page = odd._repr_html_()
    assert "&lt;/script&gt;&lt;b&gt;" in page and "<b>" not in page and "<i>" not in page


def test_a_notebook_shows_each_source_beside_its_targets():
    rows = re.findall("<tr>(<td.*)</tr>", RAIN._repr_html_())
    cells = [[cell.strip() for cell in re.findall("<td[^>]*>(.*?)</td>", row)] for row in rows]
    assert cells[1] == [
        "split",
        "[1] 雨が降り、風も吹いた。",
        "[1] 雨が降りました。 [2] 風も吹きました。",
    ]
    assert cells[-2:] == [["insert", "", "[4] 傘を。"], ["unaligned", "", "[6] さて。"]]
