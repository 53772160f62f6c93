"""Whatever a file holds, reading it gives records or a message, and never a traceback."""

import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus_builder import UserError, load_articles, load_pairs, write_articles, write_pairs
from tests.samples import write

per_file = settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])

NAMES = st.sampled_from(["id", "text", "date", "title", "source", "target", "easy_2", "url", "x"])
CELLS = st.sampled_from(
    [None, "", "雨だ。", "1/2/2019", "99:99", 7, 1.5e300, True, "<p>", '"', "\0"]
)
VALUES = st.recursive(
    CELLS, lambda v: st.lists(v, max_size=3) | st.dictionaries(NAMES, v), max_leaves=8
)
TAGS = ["p", "div", "h1", "a", "time", "li", "td", "article", "ruby", "rt", "header", "title"]
MARKUP = [*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), "雨だ。", "2019/4/2", "題"]
MARKUP += ['<a href="/">', '<div class="menu">', "<p hidden>", "<?x?>", "\x01"]


def read_both_ways(path):
    with suppress(UserError):
        articles, summary = load_articles(path)
        assert len(articles) == summary.kept and all(a.id and a.text for a in articles)
        write_articles(path.with_name("articles"), articles)
    with suppress(UserError):
        pairs, summary = load_pairs(path)
        assert len({pair.id for pair in pairs}) == summary.kept
        write_pairs(path.with_name("pairs"), pairs)


@per_file
@given(st.lists(st.dictionaries(NAMES, VALUES), max_size=3))
def test_any_json(tmp_path, records):
    read_both_ways(write(tmp_path / "a.json", json.dumps(records)))


@per_file
@given(st.lists(NAMES), st.lists(st.lists(CELLS), max_size=3), st.sampled_from(",\t"))
def test_any_table(tmp_path, header, rows, separator):
    lines = (separator.join(map(str, row)) for row in [header, *rows])
    read_both_ways(write(tmp_path / "a.csv", "\n".join(lines)))


@per_file
@given(st.lists(st.sampled_from(MARKUP), max_size=30))
def test_any_page(tmp_path, pieces):
    read_both_ways(write(tmp_path / "a.html", "".join(pieces)))
