"""The list, its filters, and how the page looks."""

import corpus_builder as cb
from corpus_builder.files.pairs import pair_from_record, pair_to_record, read_pairs
from tests.review.browser.support import in_both_browsers
from tests.review.decided import decided, with_other_source


def test_long_list_scrolls_and_a_reload_returns_to_the_open_pair(build, tab, records):
    tab.open(build([records[1] | {"id": f"p{number}"} for number in range(1, 301)]))
    assert len(tab.listed()) < 20
    tab.run("arguments[0].scrollTo(0, arguments[0].scrollHeight)", tab.find("#list"))
    tab.wait(lambda: "p300" in tab.listed())
    tab.find(".row[title=p300]").click()
    assert tab.reload().text("#position") == "300 / 300"
    assert "p300" in tab.listed()


def test_filters(build, tab, records):
    tab.open(build(records)).choose("operation", "merge")
    assert tab.listed() == ["s3-t3"]
    tab.button("Clear").click()
    tab.wait(lambda: len(tab.listed()) == 3)
    tab.find("[name=most]").send_keys("\ue012" * 40)  # Left, to 0.60.
    tab.choose("order", "score")
    assert tab.listed() == ["s3-t3", "s1-t1"]
    tab.press("/", "a", "r")  # Typing is not accepting or rejecting.
    assert tab.find("#nothing").is_displayed()
    tab.press("BACKSPACE", "BACKSPACE", "Ｓ３ 霧野")
    assert (tab.listed(), tab.statuses()) == (["s3-t3"], ["open"])


def test_each_kind_of_difference_is_named(build, tab, records, write):
    first, second, third = records
    joined = second["target"] | {"sentences": ["".join(second["target"]["sentences"])]}
    annotations = [
        decided(first, "佐藤", links=[[1, 1], [3, 2]]),
        decided(second, "佐藤", inserted=[]),
        decided(third, "佐藤", "reject"),
    ]
    other = [with_other_source(first), second | {"target": joined, "links": [], "inserted": []}]
    page = build(
        records,
        *("--annotations", write("annotations.jsonl", annotations)),
        *("--compare", write("other.jsonl", other)),
    )
    assert tab.open(page).run("return ITEMS.map(differencesOf)") == [
        [["annotations", "links"], ["corpus", "other source"]],
        [["annotations", "insertions"], ["corpus", "other sentences"]],
        [["annotations", "rejected"], ["corpus", "absent"]],
    ]
    assert (tab.listed(), len(tab.each(".candidate"))) == (["s1-t1", "s2-t2", "s3-t3"], 2)


def test_comparing_narrows_by_kind_and_shows_what_only_the_other_has(build, tab, records, write):
    first, second, third = records
    other = write("other.jsonl", [first | {"links": [[1, 1], [3, 2]]}, third])
    tab.open(build([first, second], "--compare", other))
    for kind, listed in ("absent", "s2-t2"), ("added", "s3-t3"), ("links", "s1-t1"):
        tab.choose("disagreement", f"corpus,{kind}")
        assert tab.listed() == [listed]
    assert tab.drawn(".theirs") == ["3,2"]
    tab.button("Use these").click()
    assert (tab.drawn(), tab.drawn(".theirs")) == (["1,1", "3,2"], [])


def test_the_other_corpus_source_is_shown_and_marked(cli, tab, paper_run, write, tmp_path):
    candidates = read_pairs(paper_run / "paper/candidates.jsonl")
    paired = next(pair for pair in candidates if pair.similarity >= 0.75)
    missed = next(pair for pair in candidates if pair.similarity < 0.75)
    other = [with_other_source(pair_to_record(pair)) for pair in (paired, missed)]
    page = tmp_path / "review.html"
    cli("review", paper_run, "-o", page, "--compare", write("other.jsonl", other))

    tab.open(page).choose("disagreement", "corpus,added")
    assert (tab.text("#source-head h2"), tab.button("Rescue").is_displayed()) == ("続報", True)
    assert "Other corpus" in tab.text(".candidate[aria-current=true]")
    tab.choose("disagreement", "corpus,other source")
    assert "s9 続報" in tab.text("#opinions")
    tab.button("Show").click()
    assert tab.text("#source-head h2") == "続報"
    assert "Other corpus" in tab.text(".candidate[aria-current=true]")
    tab.choose("disagreement", "any")
    assert tab.each("#shelves b") == ["1", "1"]


def test_annotated_pairs_that_the_method_missed_are_shown(build, tab, records, write):
    tab.open(build(records[:2], "--annotations", write("a.jsonl", [decided(records[2], "佐藤")])))
    tab.choose("disagreement", "annotations,added")
    assert (tab.listed(), tab.statuses(), tab.drawn()) == (["s3-t3"], ["checked"], ["1,1", "2,1"])


def test_a_corrected_corpus_still_shows_what_the_method_had(build, tab, records, write):
    annotations = cb.read_annotations(
        write("a.jsonl", [decided(records[0], "佐藤", links=[[1, 1]])])
    )
    corpus = cb.apply_corrections(map(pair_from_record, records), annotations)
    tab.open(build(map(pair_to_record, corpus)))
    assert (tab.statuses()[0], tab.drawn(), tab.drawn(".theirs")) == ("checked", ["1,1"], ["2,2"])
    tab.press("0")
    assert (tab.statuses()[0], tab.drawn()) == ("open", ["1,1", "2,2"])


def test_links_are_compared_across_furigana(build, tab, records, write):
    first = records[0]
    read = first["target"] | {
        "sentences": [first["target"]["sentences"][0], "次（つぎ）の日は、そうじをしました。"]
    }
    annotation = decided(first, "佐藤", target=read, links=[[1, 1], [3, 2]])
    tab.open(build(records, "--annotations", write("a.jsonl", [annotation])))
    assert (tab.drawn(), tab.drawn(".theirs")) == (["1,1", "3,2"], ["2,2"])
    assert "other links" in tab.text("#opinions")


@in_both_browsers
def test_the_page_is_dark_when_asked_and_no_text_is_under_12_px(build, tab, records, write):
    sides = [decided(records[0], "佐藤"), decided(with_other_source(records[0]), "鈴木")]
    tab.open(build(records, "--annotations", write("a.jsonl", sides)))
    surfaces = tab.each(
        "body, aside, .sentence.edit, .card", "getComputedStyle(it).backgroundColor"
    )
    assert max(int(part) for colour in surfaces for part in colour[4:-1].split(",")) < 80
    assert min(tab.each("body *", "parseFloat(getComputedStyle(it).fontSize)")) >= 12
