"""Any history of annotation, against a plain account of what each annotator saw and said."""

import json
from dataclasses import dataclass, replace

from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_builder as cb
from corpus_builder.annotations.corrections import with_decisions
from corpus_builder.annotations.decisions import starting_point
from corpus_builder.annotations.writing import write_sheet
from tests.annotations.pairs import decision_record, read_rows, write_rows

TARGETS = range(3)
LINKS = [((1, 1),), ((2, 1),), ((1, 1), (2, 1))]


def article_pair(target, source=0, joined=False):
    sentences = (f"記事{target}の{source}番。", "雨が降った。", "風も吹いた。")
    if joined:
        sentences = (sentences[0], "".join(sentences[1:]))
    return cb.Pair(
        f"s{target}{source}-t{target}",
        cb.Document(sentences, f"s{target}{source}"),
        cb.Document((f"やさしい記事{target}。",), f"t{target}"),
        alignment=cb.Alignment(LINKS[0]),
    )


CORPUS = [article_pair(0), article_pair(1)]  # The method misses the last target.


@dataclass(frozen=True)
class Step:
    tool: str
    target: int
    source: int
    verdict: str
    links: tuple
    joined: bool
    by: str
    annotator: str
    rerun: int
    """Which of the reruns so far the page or sheet was made from, counted from the last."""


STEPS = st.builds(
    Step,
    tool=st.sampled_from(["page", "page", "sheet", "blank sheet", "unopened sheet"]),
    target=st.sampled_from(TARGETS),
    source=st.sampled_from([0, 0, 1]),
    verdict=st.sampled_from(["accept", "accept", "reject", "withdraw"]),
    links=st.sampled_from(LINKS),
    joined=st.sampled_from([False, False, True]),
    by=st.sampled_from(["person", "person", "model"]),
    annotator=st.sampled_from(["佐藤", "鈴木"]),
    rerun=st.sampled_from([0, 0, 1, 9]),
)


def save_from_page(step, shown, path):
    replaces = [name for pair in shown for name in starting_point(pair)[1]]
    pair = replace(
        article_pair(step.target, step.source, step.joined), alignment=cb.Alignment(step.links)
    )
    record = decision_record(pair, step.verdict, path.stem, replaces, by=step.by)
    path.write_text(json.dumps(record), "utf-8")


def save_from_sheet(step, pair, path):
    fill = "blank" if step.tool == "blank sheet" else "labels"
    write_sheet(path, [pair], "tsv", fill, f"{step.annotator}{path.stem}")
    if step.tool != "unopened sheet":
        header, *rows = read_rows(path)
        for number, row in enumerate(rows):
            row[1:3] = "", ",".join(str(t) for s, t in step.links if s == number)
        accepted = "確認済" if step.by == "person" else "モデル"
        rows[0][7] = {"accept": accepted, "reject": "除外", "withdraw": "取消"}[step.verdict]
        write_rows(path, [header, *rows])


def expected_pair(target, standing):
    """(source, links, joined, checked, disputed) of the target's pair in the corpus, or None."""

    def counting(steps):
        said = [step for step in steps if step.verdict != "withdraw"]
        return [step for step in said if step.by == "person"] or said

    by_source = [
        counting([s for s in standing if (s.target, s.source) == (target, n)]) for n in (0, 1)
    ]
    contested = counting(
        [s for on in by_source if any(s.verdict == "accept" for s in on) for s in on]
    )
    views = {(s.verdict, s.source, s.links, s.joined) for s in contested}
    if len(views) == 1:
        return *views.pop()[1:], contested[0].by == "person", False
    rejected = by_source[0] and all(step.verdict == "reject" for step in by_source[0])
    if rejected or target >= len(CORPUS):
        return None
    return 0, LINKS[0], False, False, bool(views)


def found_pair(pair):
    joined = len(pair.source.sentences) == 2
    return int(pair.source.id[-1]), pair.links, joined, pair.checked, pair.disputed


def rerun(files, folder):
    """As the workflow does it: gather the files into one, correct the corpus, and store it."""
    gathered, corpus = folder / "gathered", folder / "corpus"
    gathered.unlink(missing_ok=True)
    cb.write_pairs(gathered, cb.read_annotations(files))
    annotations = cb.read_annotations(gathered) if gathered.stat().st_size else []
    cb.write_pairs(corpus, cb.apply_corrections(CORPUS, annotations))
    stored = cb.read_pairs(corpus) if corpus.stat().st_size else []
    return stored, with_decisions(stored, annotations), corpus.read_bytes()


@settings(max_examples=150)
@given(st.lists(STEPS, min_size=1, max_size=8), st.randoms(use_true_random=False))
def test_any_rounds_give_each_pair_once_and_lose_no_decision(tmp_path_factory, steps, random):
    folder = tmp_path_factory.mktemp("rounds")
    files, said, replaced = [], {}, set()
    reruns = [(CORPUS, {})]  # What a page made after each rerun shows, and what stood by then.
    for number, step in enumerate(steps):
        page, stood = reruns[max(len(reruns) - 1 - step.rerun, 0)]
        shown = [pair for pair in page if pair.target.id == f"t{step.target}"]
        seen = {name for name, earlier in stood.items() if earlier.target == step.target}
        files.append(folder / f"{number}.txt")
        if step.tool == "page":
            save_from_page(step, shown, files[-1])
        elif len(shown) == 1:
            source, links, joined, *_ = found_pair(shown[0])
            by = step.by if step.verdict == "accept" else "person"
            step = replace(step, source=source, joined=joined, by=by)
            save_from_sheet(step, shown[0], files[-1])
            seen &= {n for n in seen if step.tool == "sheet" or stood[n].verdict == "withdraw"}
            was = "reject" if shown[0].rejected else "accept" if shown[0].corrected else None
            same_links = (links, shown[0].model_labelled) == (step.links, by == "model")
            unchanged = was == step.verdict and (was == "reject" or same_links)
            if step.tool == "unopened sheet" or (step.tool == "sheet" and unchanged):
                step = None
        else:
            files.pop()
            continue
        if step:
            said[number], replaced = step, replaced | seen
        standing = {name: step for name, step in said.items() if name not in replaced}

        corpus, page, stored = rerun(files, folder)
        assert rerun(random.sample(files, len(files)), folder)[2] == stored
        assert len({pair.target.id for pair in corpus}) == len(corpus)
        found = {pair.target.id: found_pair(pair) for pair in corpus}
        for target in TARGETS:
            assert found.get(f"t{target}") == expected_pair(target, standing.values())
        kept = [(d.target.id, d.verdict, d.by) for pair in page for d in pair.decisions]
        assert sorted(kept) == sorted((f"t{s.target}", s.verdict, s.by) for s in standing.values())
        reruns.append((page, standing))
