"""A run's folder on the page, and what is decided there in the next run."""

import shutil

from corpus_builder.files.pairs import read_pairs
from tests.samples import read_records


def test_another_source_a_rescue_and_new_boundaries_reach_the_corpus_and_stay(
    cli, tab, paper_run, paper_options, run_workflow, tmp_path
):
    out = shutil.copytree(paper_run, tmp_path / "results")
    corpus, page = out / "paper/corpus.jsonl", out / "review.html"
    first, second, third, *others = read_pairs(corpus)
    short = [pair for pair in read_pairs(out / "paper/candidates.jsonl") if pair.similarity < 0.75]
    best = max(short, key=lambda pair: pair.similarity)
    cli("review", out, "--annotator", "佐藤")

    tab.open(page).press("2")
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
    first, lender, *others = read_records(out / "paper/corpus.jsonl")
    first["target"]["sentences"].append(lender["target"]["sentences"][0])
    number = len(first["target"]["sentences"])
    first["inserted"].append(number)
    first |= {"borrowed": [[number, lender["source"]["id"]]], "forward": None, "backward": None}
    corpus = write("results/paper/corpus.jsonl", [lender, first, *others])
    cli("review", corpus, "-o", tmp_path / "review.html")
    tab.open(tmp_path / "review.html").choose("operation", "borrowed")
    assert tab.listed() == [first["id"]]
    assert lender["source"]["title"] in tab.text(".lender")
    assert tab.text(".lender q") == lender["source"]["sentences"][0]
    tab.button("Read").click()
    assert tab.each("#lender li") == lender["source"]["sentences"]
    tab.button("Close", "//dialog").click()
    tab.use_tool("target", 1, "join")
    assert tab.save()[0]["borrowed"] == [[number - 1, lender["source"]["id"]]]
