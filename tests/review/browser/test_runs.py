"""A run's folder on the page, and what is decided there in the next run."""

import shutil

import pytest

import corpus_builder as cb
from corpus_builder.annotations.corrections import match_decisions
from corpus_builder.files.pairs import pair_to_record, read_pairs
from tests.review.browser.support import in_both_browsers, scriptable
from tests.review.decided import decided
from tests.samples import read_records

DECIDE_ON_EVERY_PAIR = """
for (const item of ITEMS) {
  const { pair } = work.outcome(item);
  const shown = labellingFor(pair, work.decisionsOn(item));
  const canJoin = sizesOf(pair, shown)[0] > 1;
  const changed = item.index % 3 || !canJoin
    ? { ...shown, ...withLinkToggled(shown, [1, 1]) }
    : withJoined(pair, shown, { side: "source", number: 1 });
  const verdict = item.index % 10 === 9 ? "reject" : "accept";
  steps.decide(pair, logAfterVerdict(pair, { ...changed, verdict }));
}
redisplay();
"""
EVERY_PAIR = """return ITEMS.map((item) => {
  const { pair, status } = work.outcome(item);
  const shown = labellingFor(pair, work.decisionsOn(item));
  const sentences = SIDES.map((side) => sentencesOf(pair, shown, side));
  return [pair.id, status, shown.links, shown.inserted, sentences];
})"""


def test_another_source_a_rescue_and_new_boundaries_reach_the_corpus_and_stay(
    cli, tab, paper_run, paper_options, run_workflow, tmp_path
):
    out = shutil.copytree(paper_run, tmp_path / "results")
    corpus, page = out / "paper/corpus.jsonl", out / "review.html"
    first, second, third, *others = read_pairs(corpus)
    short = [pair for pair in read_pairs(out / "paper/candidates.jsonl") if pair.similarity < 0.75]
    best = max(short, key=lambda pair: pair.similarity)
    cli("review", out, "--annotator", "佐藤")

    tab.open(page).find("#guide button").click()  # Only the lines in view are drawn.
    tab.press("2")
    assert first.runners_up[0].id in tab.text("#source-head")
    assert (tab.statuses()[0], tab.text("#unsaved")) == ("open", "")  # Looking decides nothing.
    other_source = tab.sentences("source")
    tab.button("Use this source").click()
    tab.press("ARROW_DOWN", "m", "ARROW_RIGHT", "c", "ENTER")
    redivided, links = [tab.sentences(side) for side in ("source", "target")], tab.drawn()
    tab.press("n", "r")
    assert tab.statuses()[:4] == ["moved", "corrected", "rejected", "open"]
    tab.find("#unpaired-count").click()
    assert (len(tab.listed()), tab.listed()[0]) == (len(short), best.id)
    prefilled = tab.drawn()
    tab.button("Rescue").click()
    assert tab.statuses()[:2] == ["rescued", "short"]
    tab.save()

    def rerun():
        run_workflow(out, *paper_options, "--annotations", tab.folder)
        return {pair.target.id: pair for pair in read_pairs(corpus)}

    def as_drawn(pair):
        return sorted(f"{source},{target}" for source, target in pair.links)

    pairs = rerun()
    checked = {name for name, pair in pairs.items() if pair.checked}
    assert checked == {first.target.id, second.target.id, best.target.id}
    assert set(pairs) - checked == {pair.target.id for pair in others}
    moved, rescued = pairs[first.target.id], pairs[best.target.id]
    assert (moved.source.id, list(moved.source.sentences)) == (first.runners_up[0].id, other_source)
    assert prefilled and as_drawn(rescued) == prefilled
    assert [it.started_from for it in moved.decisions + rescued.decisions] == ["paper"] * 2
    assert as_drawn(pairs[second.target.id]) == links
    cli("export", corpus, "--format", "jsonl", "-o", tmp_path / "export.jsonl")
    exported = next(it for it in read_records(tmp_path / "export.jsonl") if it["id"] == second.id)
    assert [exported[side]["sentences"] for side in ("source", "target")] == redivided
    assert redivided[0][0] == "".join(second.source.sentences[:2])
    assert len(redivided[1]) == len(second.target.sentences) + 1

    cli("review", out, "--force")
    tab.open(page).choose("disagreement", "annotations,other source")
    assert (tab.statuses(), tab.text("#recovery")) == (["checked"], "")
    assert tab.sentences("source") == other_source
    tab.press("1", "a")
    tab.choose("disagreement", "annotations,rejected")
    assert tab.listed() == [third.id]
    tab.press("a")
    tab.save()
    later = rerun()
    assert (later[first.target.id].id, later[third.target.id].checked) == (first.id, True)
    assert later[second.target.id] == pairs[second.target.id]
    assert later[best.target.id] == rescued


def test_rejecting_another_candidate_leaves_the_pair_open(cli, tab, paper_run, tmp_path):
    first = read_pairs(paper_run / "paper/corpus.jsonl")[0]
    cli("review", paper_run, "-o", tmp_path / "review.html")
    tab.open(tmp_path / "review.html").press("2", "r")
    assert (tab.statuses()[0], tab.sentences("source")) == ("open", list(first.source.sentences))
    tab.press("3", "a", "p", "1", "a")
    saved = [(record["source"]["id"], "rejected" in record) for record in tab.save()]
    assert saved == [(first.runners_up[0].id, True), (first.source.id, False)]


def test_a_borrowed_sentence_is_shown_with_its_article(cli, tab, paper_run, tmp_path, write):
    out = shutil.copytree(paper_run, tmp_path / "results")
    first, second, *others = read_records(out / "paper/corpus.jsonl")
    first["target"]["sentences"].append(second["target"]["sentences"][0])
    number = len(first["target"]["sentences"])
    first["inserted"].append(number)
    first |= {"borrowed": [[number, second["source"]["id"]]], "forward": None, "backward": None}
    corpus = write("results/paper/corpus.jsonl", [second, first, *others])
    cli("review", corpus, "-o", tmp_path / "review.html")
    tab.open(tmp_path / "review.html").choose("operation", "borrowed")
    assert tab.listed() == [first["id"]]
    assert second["source"]["title"] in tab.text(".origin")
    assert tab.text(".origin q") == second["source"]["sentences"][0]
    tab.button("Read").click()
    assert tab.each("#second-source li") == second["source"]["sentences"]
    tab.button("Close", "//dialog").click()
    tab.run("arguments[0].focus()", tab.find("#target > :last-child"))
    tab.press("o")
    assert tab.find("#second-source").is_displayed()
    tab.press("ESCAPE")
    tab.use_tool("target", 1, "join")
    assert tab.save()[0]["borrowed"] == [[number - 1, second["source"]["id"]]]


def test_a_dispute_on_an_unpaired_target_is_counted_as_in_the_corpus(
    cli, tab, paper_run, write, tmp_path
):
    candidates = read_pairs(paper_run / "paper/candidates.jsonl")
    corpus = read_pairs(paper_run / "paper/corpus.jsonl")
    short = next(pair for pair in candidates if pair.similarity < 0.75)
    sides = [
        decided(pair_to_record(pair) | {"links": [[1, 1]], "inserted": []}, name, verdict)
        for pair in (corpus[0], short)
        for name, verdict in (("佐藤", "accept"), ("鈴木", "reject"))
    ]
    annotations = write("sides.jsonl", sides)
    cli("review", paper_run, "-o", tmp_path / "review.html", "--annotations", annotations)
    assert match_decisions(corpus, cb.read_annotations(annotations)).counts()["disputed"] == 2
    tab.open(tmp_path / "review.html").find("#disputed").click()
    assert (tab.text("#disputed")[:3], tab.listed()) == ("▲ 2", [corpus[0].id, short.id])


@pytest.fixture(scope="module")
def news_page(cli, shared, run_workflow, tmp_path_factory):
    """The page of a run on the news, whose annotations are cleaned and divided in their own way."""
    news, out = shared / "news", tmp_path_factory.mktemp("news") / "results"
    run_workflow(
        out, "--source", news / "source", "--target", news / "target", "--methods", "paper"
    )
    cli("review", out, "--annotations", news / "pairs.jsonl")
    return scriptable(out / "review.html")


@in_both_browsers
def test_save_and_load_restore_every_pair_of_the_news_annotations(tab, news_page, shared):
    reference = shared / "news/pairs.jsonl"
    ids = [f"{pair.source.id}-{pair.target.id}" for pair in read_pairs(reference)]
    annotated = {name for name in ids if not name.startswith("absent")}  # Not in the input.
    before = tab.open(news_page).run_inside(EVERY_PAIR)
    assert annotated == {name for name, status, *_ in before if status in ("checked", "model")}
    assert f"not in the input: {len(ids) - len(annotated)}." in tab.text("#left-out")
    tab.run_inside(DECIDE_ON_EVERY_PAIR)
    decided_here, saved = tab.run_inside(EVERY_PAIR), tab.save()
    assert len(saved) == len(before)

    tab.forget()
    tab.open(news_page).load(tab.saved)
    assert tab.text("#notice").startswith(f"Loaded {len(saved)}. {len(saved)} 件")
    assert tab.run_inside(EVERY_PAIR) == decided_here
    assert tab.save() == saved
    everything = cb.read_annotations([reference, tab.folder])
    redone = [pair for pair in everything if f"{pair.source.id}-{pair.target.id}" in annotated]
    assert [len(pair.decisions) for pair in redone] == [1] * len(annotated)
