"""Going from doubt to doubt, the orders of the list, and the page in Japanese."""

import pytest

import corpus_builder as cb
from corpus_builder.annotations.sampling import error_chances
from corpus_builder.files.pairs import pair_from_record, pair_to_record
from tests.review.browser.support import in_both_browsers
from tests.review.decided import decided
from tests.samples import pair_record

SOURCES = ["雨が降った。", "川があふれた。", "橋が流された。", "けが人はいない。"]
TARGETS = ["雨が降りました。", "橋がなくなりました。", "けがはありません。", "注意しましょう。"]
RIGHT_LINKS = ((1, 1), (3, 2), (4, 3))
# The entries of the menus that are too wide for them, and the other texts that are cut off.
CUT_OFF = """
const pen = document.createElement("canvas").getContext("2d");
const entries = [...document.querySelectorAll("option")].filter((option) => {
  const menu = option.closest("select");
  pen.font = getComputedStyle(menu).font;
  return pen.measureText(option.text).width > menu.clientWidth - 24;
});
const boxes = [...document.querySelectorAll("#guide, #purpose, #status, #facts, #top, #pair-bar")];
const overflowing = boxes.filter((box) => box.scrollWidth > box.clientWidth);
return [...entries, ...overflowing].map((it) => it.textContent);
"""


def doubtful(number, doubt=(0.0, 0.5, 0.3, 0.4), **changes):
    """A pair whose targets 2 and 4 are wrong, with the right sources as their alternatives."""
    record = pair_record(SOURCES, TARGETS, links=[[1, 1], [2, 2], [4, 3], [4, 4]], inserted=[])
    record["source"]["id"], record["target"]["id"] = f"s{number}", f"t{number}"
    scores = {"doubt": doubt, "alternatives": [[1, 2], [3], [3, 4], []], "confidence": 0.5}
    return record | scores | {"id": f"s{number}-t{number}", "checked": False} | changes


def errors_left(tab):
    return float(tab.text("#errors-left b"))


def place(tab):
    """The open pair, and the target sentence that the keyboard is on."""
    return *tab.each(".row[aria-current=true]", "it.title"), *tab.each("#target :focus", "it.value")


@in_both_browsers
def test_ten_pairs_are_corrected_from_doubt_to_doubt_with_the_keyboard(build, tab):
    corpus = [doubtful(n, (0.0, 0.5 + n / 100, 0.3, 0.4)) for n in range(10)]
    corpus.insert(3, doubtful(10, (0.1, 0.1, 0.1, 0.1)))
    tab.open(build(corpus))
    assert errors_left(tab) == pytest.approx(12.85, abs=0.051)
    for number in reversed(range(10)):
        for keys, sentence in ("dt", 2), ("d", 3), ("dt", 4):
            tab.press(*keys)
            assert place(tab) == (f"s{number}-t{number}", sentence)
    assert errors_left(tab) == 10 * 0.3 + 0.4  # A mark that was passed counts until Accept.
    tab.press("d")
    assert place(tab) == ("s9-t9", 3)
    assert "gone round" in tab.text("#notice")
    tab.press(*"a" * 10, "d")
    assert (errors_left(tab), "No doubt is left" in tab.text("#notice")) == (0.4, True)

    tab.save()
    annotations = cb.read_annotations(tab.folder)
    corrected = list(cb.apply_corrections(map(pair_from_record, corpus), annotations))
    checked = [(pair.links, pair.inserted) for pair in corrected if pair.checked]
    assert checked == [(RIGHT_LINKS, (4,))] * 10
    next_round = tab.open(build(map(pair_to_record, corrected), name="next"))
    assert (next_round.listed()[0], errors_left(tab), tab.each(".doubtful")) == ("s10-t10", 0.4, [])


def test_the_real_methods_alternatives_mend_real_errors(build, tab, shared):
    def sources_of(links, target):
        return sorted(s for s, t in links if t == target)

    def wrong(pair):
        numbers = range(1, len(pair.target.sentences) + 1)
        right = reference[pair.id].links
        return sum(sources_of(pair.links, n) != sources_of(right, n) for n in numbers)

    reference = {pair.id: pair for pair in cb.read_pairs(shared / "matcha/pairs.jsonl")[:25]}
    unlabelled = cb.read_pairs(shared / "matcha/pairs.jsonl", links=False)[:25]
    corpus = {pair.id: pair for pair in cb.label_pairs(unlabelled, "refined")}
    tab.open(build(map(pair_to_record, corpus.values())))
    expected = sum(sum(error_chances(pair)) for pair in corpus.values())
    assert errors_left(tab) == pytest.approx(expected, abs=0.06)
    taken = 0
    for _ in range(15):
        tab.press("d")
        name, number = place(tab)
        alternative = list(corpus[name].alignment.alternatives[number - 1])
        if alternative == sources_of(reference[name].links, number):
            tab.press("t")
            taken += 1
    tab.save()
    corrected = cb.apply_corrections(corpus.values(), cb.read_annotations(tab.folder))
    assert 0 < taken == sum(map(wrong, corpus.values())) - sum(map(wrong, corrected))


def test_a_mark_shows_the_alternative_and_looking_decides_nothing(build, tab):
    tab.open(build([doubtful(1), doubtful(2)])).press("t")
    assert tab.each("#target .doubtful", "it.value") == [2, 3, 4]
    notes = tab.each("#target .alternative")
    assert ("50%" in notes[1], "← 3 (not 2)" in notes[1], "no source" in notes[3]) == (True,) * 3
    assert tab.each(".alternative q") == [f"3　{SOURCES[2]}"] * 2
    tab.press("d")
    assert tab.drawn(".offered") == ["3,2"]
    tab.press("d", "d", "d")
    assert place(tab) == ("s2-t2", 2)
    tab.mouse().key_down("\ue008").send_keys("d").key_up("\ue008").perform()  # Shift goes back.
    assert (place(tab), tab.statuses()) == (("s1-t1", 4), ["open", "open"])

    tab.button("Next doubt").click()
    tab.use_tool("target", 3, "alternative")
    assert ("3,3" in tab.drawn(), errors_left(tab)) == (True, 2.1)
    tab.press("u")
    assert (tab.each("#target .doubtful", "it.value"), errors_left(tab)) == ([2, 3, 4], 2.4)


def test_marks_follow_their_sentences_when_boundaries_move(build, tab):
    tab.open(build([doubtful(1)])).use_tool("target", 1, "join")
    tab.use_tool("source", 1, "join")
    assert tab.each("#target .doubtful", "it.value") == [2, 3]
    tab.press("d", "t")
    assert (tab.sentences("source")[1], tab.drawn()) == (SOURCES[2], ["1,1", "2,2", "3,2", "3,3"])


def test_a_doubtful_article_pair_comes_first_and_is_a_stop(build, tab, write):
    sure = (0.0,) * 4
    corpus = [doubtful(1), doubtful(2, sure, probability=0.5), doubtful(3, (1.0,) * 4)]
    corpus.append(doubtful(4, sure, probability=0.5, known=True))
    tab.open(build(corpus, "--annotations", write("a.jsonl", [decided(corpus[2], "佐藤")])))
    assert (tab.listed()[:2], errors_left(tab)) == (["s2-t2", "s1-t1"], 3.2)
    tab.press("d", "t")
    assert ("50%" in tab.text("#pair-doubt:focus"), tab.statuses()[0]) == (True, "open")
    tab.press("r")
    assert (tab.text("#pair-doubt"), errors_left(tab)) == ("", 1.2)


def test_the_orders_are_those_of_sample_and_the_choice_is_kept(build, tab):
    corpus = [doubtful(n, (0.0, n * 3 % 7 / 10, 0.3, 0.4)) for n in range(7)]
    tab.open(build(corpus))
    for order, strategy in ("doubt", "least-confident"), ("random", "random"):
        tab.choose("order", order)
        sample, _ = cb.sample_pairs(map(pair_from_record, corpus), strategy)
        assert tab.listed() == [pair.id for pair in sample]
        assert tab.text("#position") == "1 / 7"
    tab.button("Clear").click()
    assert tab.reload().listed() == [pair.id for pair in sample]
    assert "飛ばさずに" in tab.text("#purpose")


def test_a_page_without_doubts_does_not_speak_of_them(build, tab, records):
    tab.open(build(records))
    assert tab.each("#order option", "it.value") == ["random", "corpus", "score"]
    assert "要確認" not in tab.find("body").text


def test_the_first_screen_says_what_to_do_and_nothing_is_cut_off(build, tab, write):
    corpus = [doubtful(n, probability=0.9, similarity=0.5) for n in range(3)]
    joined = corpus[2]["target"] | {"sentences": ["".join(TARGETS)]}
    annotations = [
        decided(corpus[1], "佐藤", links=[]),
        decided(corpus[2], "佐藤", target=joined, links=[]),
    ]
    tab.open(build(corpus, "--annotations", write("a.jsonl", annotations)))
    assert "線が正しいかを確かめてください" in tab.find("#guide").text
    assert ("Accept" in tab.find("body").text, tab.run(CUT_OFF)) == (True, [])
    tab.button("日本語").click()
    shown = tab.reload().find("body").text
    assert ("Accept" in shown, "2 / 3 判断済み" in shown, tab.run(CUT_OFF)) == (False, True, [])
    assert tab.each("[name=disagreement] option")[1:3] == ["不一致あり", "対応が違う (1)"]
    tab.press("?")
    assert tab.each("#help", "it.scrollTop") == [0]
    tab.press("ESCAPE")
    tab.find("#guide button").click()
    assert not tab.reload().find("#guide").is_displayed()
