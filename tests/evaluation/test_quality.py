"""The expectation and the estimate of how good a corpus is."""

import json
import random
import shlex
from dataclasses import replace

import pytest

import corpus_builder as cb
from corpus_builder.annotations.reading import read_any_pairs
from corpus_builder.refined.model import wording_hash
from tests.annotations.pairs import decision_record
from tests.samples import ANNOTATIONS, with_verdict, write_records

RIGHT, ONE_WRONG = ((1, 1), (2, 2)), ((1, 1), (1, 2))


def make_corpus(count=100, doubt=(0.1, 0.3), probability=None):
    """Pairs of two sentences a side, in the random order."""
    pairs = [
        cb.Pair(
            f"a{n}-b{n}",
            cb.Document((f"難しい文{n}。", "次の文だ。"), f"a{n}"),
            cb.Document((f"易しい文{n}。", "次の文です。"), f"b{n}"),
            probability=probability,
            alignment=cb.Alignment(RIGHT, doubt=doubt, confidence=doubt and 0.6),
        )
        for n in range(count)
    ]
    return cb.sample_random(pairs)


def accept(pair, links=RIGHT, by="person"):
    return with_verdict(replace(pair, alignment=cb.Alignment(links)), by=by)


def reject(pair):
    return with_verdict(replace(pair, alignment=None), "reject")


def a_quarter_wrong(pairs):
    return [accept(pair, ONE_WRONG if n % 2 else RIGHT) for n, pair in enumerate(pairs)]


def with_model_of(pairs, path):
    cb.save_model(path, replace(cb.load_model(), trained_on=frozenset(map(wording_hash, pairs))))
    return cb.Settings(model=path)


CORPUS = make_corpus()


def test_the_expectation_counts_a_doubtful_article_pair():
    expectation = cb.corpus_quality(make_corpus(probability=0.9)).expectation
    assert (expectation["value"], expectation["article_pairs"]) == (0.72, 0.9)
    assert (expectation["errors_left"], expectation["corrected"]) == (56, None)
    curves = expectation["after_checking"]
    assert (curves["pairs"]["50%"], curves["sentences"]["50%"]) == (0.86, 0.905)
    assert cb.corpus_quality(CORPUS).expectation["article_pairs"] is None
    assert cb.corpus_quality(make_corpus(doubt=None)).expectation is None


def test_a_corrected_corpus_says_what_is_expected_to_be_left():
    annotations = a_quarter_wrong(CORPUS[:30])
    quality = cb.corpus_quality(cb.apply_corrections(CORPUS, annotations))
    assert (quality.expectation["value"], quality.expectation["corrected"]) == (0.8, 0.86)
    assert "about 28 errors to be left" in str(quality)


def test_the_estimate_adds_the_samples_surprise_to_the_expectation():
    sure = [replace(p, alignment=replace(p.alignment, doubt=(0, 0))) for p in CORPUS[30:]]
    quality = cb.corpus_quality(CORPUS[:30] + sure, a_quarter_wrong(CORPUS[:30]))
    # 6% are expected to be wrong in all. In the sample, 20% are expected and 25% are.
    assert quality.estimate["value"] == 0.89
    margin = 2.04523 * (30 * 7.5 / 29 * 0.7) ** 0.5 / 60
    assert quality.estimate["interval"] == pytest.approx([0.89 - margin, 0.89 + margin], abs=1e-5)


def test_without_doubts_the_estimate_is_the_plain_share():
    estimate = cb.corpus_quality(make_corpus(doubt=None), a_quarter_wrong(CORPUS[:30])).estimate
    assert (estimate["value"], estimate["pairs"], estimate["sentences"]) == (0.75, 30, 60)


def test_checking_the_pairs_that_it_asks_for_halves_the_interval():
    first = cb.corpus_quality(CORPUS, a_quarter_wrong(CORPUS[:20]))
    second = cb.corpus_quality(CORPUS, a_quarter_wrong(CORPUS[: 20 + first.pairs_to_check]))
    before, after = (q.estimate["interval"][1] - q.estimate["interval"][0] for q in (first, second))
    assert after / before == pytest.approx(0.5, abs=0.04)
    assert "To halve the interval, check 30 pairs more" in str(first)


def test_only_the_run_at_the_head_of_the_random_order_is_the_sample():
    sample, chosen = a_quarter_wrong(CORPUS[:20]), [accept(p, ()) for p in CORPUS[21:60]]
    shuffled = random.Random(0).sample(CORPUS, len(CORPUS))
    estimate = cb.corpus_quality(shuffled, chosen + sample).estimate
    assert estimate == cb.corpus_quality(CORPUS, sample).estimate
    assert cb.corpus_quality(CORPUS, chosen).estimate is None


@pytest.mark.parametrize(("decided", "wanted"), [(0, 10), (1, 9), (9, 1)])
def test_too_small_a_sample_says_how_many_pairs_to_check(decided, wanted):
    quality = cb.corpus_quality(CORPUS, map(accept, CORPUS[:decided]))
    assert (quality.estimate, quality.pairs_to_check) == (None, wanted)
    assert f"too small for an estimate. Check at least {wanted} pair" in str(quality)


@pytest.mark.parametrize("doubt", [None, (0.1, 0.3)])
@pytest.mark.parametrize("decide", [accept, reject])
@pytest.mark.parametrize(("count", "decided"), [(100, 10), (100, 100), (1, 1)])
def test_an_even_sample_still_has_an_interval(doubt, decide, count, decided):
    corpus = make_corpus(count, doubt)
    estimate = cb.corpus_quality(corpus, map(decide, corpus[:decided])).estimate
    for share in estimate, estimate["article_pairs"]:
        low, high = share["interval"]
        assert share["value"] == (decide is accept) and 0 <= low < high <= 1


def test_a_rejection_and_another_source_count_against_the_article_pairs():
    elsewhere = replace(CORPUS[1], id="other", source=cb.Document(("別の記事。", "続き。"), "z"))
    annotations = [reject(CORPUS[0]), accept(elsewhere), *map(accept, CORPUS[2:10])]
    estimate = cb.corpus_quality(CORPUS, annotations).estimate
    assert estimate["value"] == estimate["article_pairs"]["value"] == 0.8
    assert estimate["article_pairs"]["interval"] == pytest.approx([0.490, 0.943], abs=0.001)


def test_disputed_model_labelled_and_redivided_pairs_stay_in_the_sample(tmp_path):
    cut = cb.Document((CORPUS[2].target.sentences[0], "次の", "文です。"), CORPUS[2].target.id)
    records = [
        decision_record(accept(CORPUS[0]), "accept", "a", started_from="refined"),
        decision_record(accept(CORPUS[0], ONE_WRONG), "accept", "b"),
        decision_record(accept(CORPUS[1]), "accept", "c", by="model"),
        decision_record(accept(replace(CORPUS[2], target=cut), (*RIGHT, (2, 3))), "accept", "d"),
    ]
    annotations = cb.read_annotations(write_records(tmp_path / "a.jsonl", records))
    estimate = cb.corpus_quality(CORPUS, [*annotations, *map(accept, CORPUS[3:10])]).estimate
    assert estimate["value"] == 1 - 1.5 / 20
    assert [estimate[key] for key in ("disputed", "model_labelled", "prefilled")] == [1, 1, 1]


def test_a_decision_on_text_that_has_changed_ends_the_sample():
    earlier = replace(CORPUS[12].source, sentences=("難しかった文。", "次の文だ。"))
    annotations = list(map(accept, [*CORPUS[:12], replace(CORPUS[12], source=earlier), CORPUS[13]]))
    assert cb.corpus_quality(CORPUS, annotations).estimate["pairs"] == 12


def test_correcting_a_corpus_changes_neither_its_estimate_nor_its_order():
    corpus = cb.label_pairs(CORPUS, "refined")
    annotations = [reject(corpus[0]), *a_quarter_wrong(corpus[1:20])]
    corrected = list(cb.apply_corrections(corpus, annotations))
    estimate = cb.corpus_quality(corpus, annotations).estimate
    assert cb.corpus_quality(corrected, annotations).estimate == estimate
    assert cb.sample_pairs(corrected, "random", 10)[0] == corpus[20:30]
    second_round = a_quarter_wrong(corpus[20:30])
    assert cb.corpus_quality(corrected, [annotations[0], *second_round]).estimate["pairs"] == 30


def test_a_corrected_corpus_alone_gets_no_estimate_since_it_lacks_the_rejections():
    annotations = [reject(CORPUS[0]), *a_quarter_wrong(CORPUS[1:21])]
    quality = cb.corpus_quality(cb.apply_corrections(CORPUS, annotations))
    assert quality.estimate is None
    assert "needs the run's folder or the annotations" in str(quality)


def test_a_sample_that_the_model_was_then_trained_on_is_no_sample(tmp_path):
    settings = with_model_of(CORPUS[:30], tmp_path / "model.json")
    annotations = list(map(accept, CORPUS[:30]))
    quality = cb.corpus_quality(CORPUS, annotations, settings)
    assert (quality.estimate, quality.in_training, quality.pairs_to_check) == (None, 30, 10)
    estimate = cb.corpus_quality(CORPUS, annotations + a_quarter_wrong(CORPUS[30:40]), settings)
    assert (estimate.estimate["value"], estimate.estimate["left_out"]) == (0.75, 30)


def test_sample_says_when_pairs_were_in_training(cli, tmp_path):
    settings = with_model_of(CORPUS[:3], tmp_path / "model.json")
    cb.write_pairs(tmp_path / "corpus.jsonl", CORPUS)
    sample = "sample", tmp_path / "corpus.jsonl", "-o", tmp_path / "s.tsv", "--force"
    assert "training included 3 of the pairs" in cli(*sample, "--model", settings.model).stderr
    assert "training" not in cli(*sample).stderr


def test_a_corpus_alone_gets_its_expectation_and_may_be_evaluated_again(cli, tmp_path):
    cb.write_pairs(tmp_path / "corpus.jsonl", CORPUS)
    for _ in range(2):
        result = cli("evaluate", "--predicted", tmp_path / "corpus.jsonl", "-o", tmp_path / "e.txt")
    assert "80.0% of the 200 target sentences" in (tmp_path / "e.txt").read_text()
    assert "--strategy=random --size=10" in result.stderr


def test_no_sample_is_suggested_while_a_sheet_is_unfinished(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cb.write_pairs("corpus.jsonl", CORPUS[:4])
    cb.write_pairs("done.jsonl", a_quarter_wrong(CORPUS[:3]))
    cb.write_sheet("open.csv", CORPUS[3:4])
    result = cli("evaluate", "done.jsonl", "open.csv", "--predicted", "corpus.jsonl")
    cli(*shlex.split(result.stderr.rpartition(": corpus-builder ")[2]))
    assert (tmp_path / "review.html").exists()


def test_evaluate_gives_each_corpus_its_estimate(cli, tmp_path):
    annotations, first, second = (tmp_path / f"{name}.jsonl" for name in "abc")
    cb.write_pairs(annotations, a_quarter_wrong(CORPUS[:30]))
    cb.write_pairs(first, CORPUS)
    cb.write_pairs(second, CORPUS[:5] + CORPUS[40:])
    evaluate = "evaluate", annotations, "--json", "--predicted", first
    estimate = json.loads(cli(*evaluate).stdout)["corpus_estimate"]
    assert estimate["interval"][0] < estimate["value"] == 0.75 < estimate["interval"][1]
    both = json.loads(cli(*evaluate, "--predicted", second).stdout)["corpus_estimate"]
    assert both == {str(first): estimate, str(second): None}


def test_a_run_is_sampled_measured_and_released_by_the_printed_commands(cli, tmp_path, monkeypatch):
    def follow(result):
        return cli(*shlex.split(result.stderr.rpartition(": corpus-builder ")[2]))

    monkeypatch.chdir(tmp_path)
    truth = {pair.id: pair for pair in cb.read_annotations(ANNOTATIONS)}
    cb.write_pairs("pairs.jsonl", [cb.Pair(p.id, p.source, p.target) for p in truth.values()])
    run = "run", "--pairs", "pairs.jsonl", "--methods", "refined", "--cores", 1
    assert "Expectation, from the model's own doubts" in cli(*run).output
    follow(cli("evaluate", "results"))
    first, *rest = (truth[pair.id] for pair in read_any_pairs(tmp_path / "sample.xlsx")[0])
    joined = replace(rest[0].target, sentences=("".join(rest[0].target.sentences),))
    decided = [reject(first), accept(replace(rest[0], target=joined), ((1, 1),)), *rest[1:]]
    cb.write_pairs("checked.jsonl", decided)
    before = json.loads(cli("evaluate", "results", "checked.jsonl", "--json").stdout)
    estimate = before["corpus_estimate"]
    assert (estimate["pairs"], estimate["article_pairs"]["value"]) == (10, 0.9)

    figure = f"{estimate['value']:.1%} of all target sentences"
    assert figure in cli(*run, "--annotations", "checked.jsonl").output
    after = json.loads(cli("evaluate", "results", "--json").stdout)
    assert after["corpus_estimate"] == estimate
    assert json.loads((tmp_path / "results/refined/agreement.json").read_text()).items() <= (
        after.items()
    )
    cli("release", "results/refined/corpus.jsonl", "-o", "v1")
    card = (tmp_path / "v1/README.md").read_text("utf-8")
    assert figure in card and "random sample of 10 pairs" in card and "A model, not a" in card
    released = json.loads(cli("evaluate", "v1", "--json").stdout)
    assert "Left out 9 pairs without automatic links" in " ".join(released["quality"]["advice"])
    assert released["measured_on"]["labelled_afresh"] == 9
    assert (
        released["corpus_expectation"]["errors_left"] == after["corpus_expectation"]["errors_left"]
    )
