import datetime
import random
import tracemalloc
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_builder import Document, Pair, evaluate, label_pairs, load_model, read_pairs
from corpus_builder.arrays import mix
from corpus_builder.files.pairs import pair_from_record, pair_to_record
from corpus_builder.records import MAX_SENTENCES
from corpus_builder.refined.linking.cells import Cells, LinkProbabilities
from corpus_builder.refined.linking.source_sets import _TEMPERATURE, SourceSets
from corpus_builder.refined.model import Lexicon
from corpus_builder.refined.overlap import Grid, Matches
from corpus_builder.text.matching import Terms
from tests.samples import ANNOTATIONS, BUS, WHALE


def label(sources, targets, method="refined"):
    return label_pairs([Pair("p", Document(tuple(sources)), Document(tuple(targets)))], method)[0]


def test_crossing_links_a_distant_merge_and_an_insertion():
    pair = label(
        [
            "港の工事現場でクジラの化石が見つかった。",
            "博物館は来年４月に特別展を開催する。",
            "市議会の承認は得ていない。",
            "化石の全長は約８メートル。",
        ],
        [
            "博物館は来年４月に特別展を開きます。",
            "港の工事現場で、全長約８メートルのクジラの化石が見つかりました。",
            "みなさんも夏休みの自由研究にしてみましょう。",
        ],
    )
    assert (pair.links, pair.inserted) == (((1, 2), (2, 1), (4, 2)), (3,))
    assert min(pair.alignment.probabilities) > 0.5


def test_a_lead_that_the_body_repeats_is_linked_once():
    lead = "山あいの町で１０日、自動運転のバスの運行が始まった。"
    target = "山あいの町で１０日、自動運転のバスが走り始めました。"
    assert label([lead, lead, "運賃は無料だ。"], [target]).links == ((1, 1),)


def test_a_sentence_repeated_on_both_sides_gives_two_edits():
    pair = label([WHALE, BUS, WHALE], [WHALE, BUS, WHALE])
    assert (pair.links, pair.operations) == (((1, 1), (2, 2), (3, 3)), ["edit"] * 3)
    simple = "港でクジラの化石が見つかりました。"
    assert label([WHALE, WHALE], [simple, simple]).links == ((1, 1), (2, 2))


def test_of_two_sources_that_say_the_same_one_is_linked():
    sources = [
        "山あいの町で１０日、自動運転のバスの運行が始まった。",
        "自動運転のバスの運行が１０日、山あいの町で始まった。",
    ]
    pair = label(sources, ["山あいの町で、自動運転のバスが走り始めました。"])
    ((linked, _),) = pair.links
    assert pair.alignment.alternatives == ((3 - linked,),)


def test_doubts_are_the_probabilities_of_the_other_sets():
    sources = Document(("町でバスが走り始めた。", "町のバスは無料だ。"))
    cells = Cells([Pair("p", sources, Document(("町で無料のバスが走ります。",)))], Lexicon({}))
    sets = SourceSets(LinkProbabilities(cells, np.array([0.6, 0.5])))
    # The odds are 1 for no source, 6 for the first, 2 for the second and 1 for both.
    singles, merges = _TEMPERATURE * np.log([6, 2]), _TEMPERATURE * np.log([1 / 12])
    doubt, alternative = sets.doubts(np.array([True, False]), singles, merges)
    assert (doubt.tolist(), alternative.tolist()) == (pytest.approx([0.4, 0.4]), [0, 1])


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_decomposed_kana_in_given_sentences_change_no_link(method):
    sources, targets = [WHALE, "バスのドアがゆがんだ。"], ["バスのドアがゆがみました。", WHALE]
    decomposed = [unicodedata.normalize("NFD", sentence) for sentence in targets]
    assert label(sources, decomposed, method).alignment == label(sources, targets, method).alignment


@pytest.mark.parametrize(
    ("figure", "rewritten", "other"),
    [
        ("平成２３年", "２０１１年", "２００１年"),
        ("８７４５世帯", "８７００軒以上", "８１２０世帯"),
        ("１・５キロ", "１５００ｍ", "５００メートル"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_figures_match_by_value(figure, rewritten, other, order):
    reports = [f"台風の被害は{amount}に及んだ。" for amount in [figure, other][::order]]
    pair = label(
        ["市は１０日、台風の被害をまとめた。", *reports],
        ["市は１０日、台風の被害を調べました。", f"被害は{rewritten}でした。"],
    )
    assert pair.links == ((1, 1), (2 if order == 1 else 3, 2))


def test_an_undated_side_reads_last_year_as_the_other_does():
    dated = Document(("去年の来場者は最も多かった。",), date=datetime.date(2020, 5, 1))
    pair = Pair("p", dated, Document(("去年です。",)))
    quantities = Cells([pair], load_model().lexicon).matches("quantity")
    assert quantities.weight[0] == quantities.target.total[0] > 0


def test_prefixes_of_numbers_are_no_facts():
    pair = Pair(
        "p", Document(("約３人が第２回に計５個。",)), Document(("約７台で第９便は計８本。",))
    )
    cells = Cells([pair], load_model().lexicon)
    assert [cells.matches(kind).weight[0] for kind in ("name", "quantity")] == [0, 0]


def test_a_definition_is_an_insertion():
    pair = label(
        [
            "市は１０日、災害時に使う仮設住宅を２００戸建設すると発表した。",
            "完成は来春の見込みだ。",
        ],
        [
            "市は１０日、仮設住宅を２００戸つくると言いました。",
            "仮設住宅は、家をなくした人がしばらく住む家のことです。",
        ],
    )
    assert (pair.links, pair.inserted) == (((1, 1),), (2,))


def test_terms_match_in_the_largest_pairs_and_beyond():
    count = 2 * MAX_SENTENCES + 100
    numbers = np.array([*range(count), count - 1])
    terms = Terms(np.arange(count + 1), mix(numbers), np.ones(count + 1))
    assert np.flatnonzero(Matches.of(Grid([(count, 1)]), terms).weight).tolist() == [count - 1]


@pytest.mark.parametrize("seed", range(3))
def test_shared_weights_equal_those_of_plain_dictionaries(seed):
    rng = random.Random(seed)
    shapes = [(rng.randrange(8), rng.randrange(6)) for _ in range(60)]
    grid = Grid(shapes)
    occurrences = [
        (text, rng.randrange(30), rng.choice([0.2, 1.0]))
        for text in range(grid.text_count)
        for _ in range(rng.randrange(20))
    ]
    bags = [{} for _ in range(grid.text_count)]
    for text, term, weight in occurrences:
        bags[text][term] = max(weight, bags[text].get(term, 0))
    texts, terms, weights = map(np.array, zip(*occurrences, strict=True))
    matches = Matches.of(grid, Terms(texts, mix(terms), weights))
    cells = [(bags[s], bags[t]) for s, t in zip(grid.rows.text, grid.columns.text, strict=True)]
    shared = [sum(min(s[term], t[term]) for term in s.keys() & t.keys()) for s, t in cells]
    assert matches.weight == pytest.approx(shared)
    assert matches.target.total == pytest.approx([sum(target.values()) for _, target in cells])


def test_a_long_pair_needs_few_numbers_for_each_two_sentences():
    """A pair of the largest size allowed has a million cells, and must fit in 500 MB."""
    sources = [f"台風{n}号が東京に来て、大きな被害が出た。" for n in range(400)]
    targets = [f"台風{n}号が東京に来ました。" for n in range(400)]
    label([WHALE], [BUS])  # The model is loaded beforehand.
    tracemalloc.start()
    try:
        links = label(sources, targets).links
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert links == tuple((n, n) for n in range(1, 401))
    assert peak / 400**2 < 300


def test_kana_spellings_match_by_sound():
    sources = ["台風が接近して漁船が避難した。", "図書館で絵本の朗読会を開いた。"]
    targets = [
        "としょかんでえほんのろうどくかいをひらきました。",
        "たいふうがせっきんしてぎょせんがひなんしました。",
    ]
    assert label(sources, targets).links == ((1, 2), (2, 1))


@pytest.mark.parametrize("method", ["paper", "refined"])
@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        ([], []),
        ([WHALE], []),
        ([], [WHALE]),
        (["はい。"], [WHALE]),
        ([WHALE, BUS], ["はい。"]),
        (["担当者は今もその会場にはいないと、市の広報課の職員が記者に説明した。"], ["はい。"]),
        ([""], [""]),
        ([WHALE], [BUS]),
        (["はい。"], ["いいえ。"]),
    ],
)
def test_no_invented_link(method, sources, targets):
    pair = label(sources, targets, method)
    assert (pair.links, pair.inserted) == ((), tuple(range(1, len(targets) + 1)))


def test_a_pair_is_labelled_the_same_in_any_company():
    pairs = read_pairs(ANNOTATIONS)
    together = label_pairs(pairs * 30, "refined", cores=2)
    assert together == [label_pairs([pair], "refined")[0] for pair in pairs] * 30


SENTENCES = st.lists(
    st.sampled_from([WHALE, BUS, "化石だ。", "１２"]) | st.text(max_size=6), max_size=4
)


@settings(max_examples=40)
@given(SENTENCES, SENTENCES)
def test_alignments_are_well_formed(sources, targets):
    pair = label(sources, targets)
    assert all(1 <= s <= len(sources) and 1 <= t <= len(targets) for s, t in pair.links)
    assert not set(pair.inserted) & {target for _, target in pair.links}
    assert all(0.5 < probability <= 1 for probability in pair.alignment.probabilities)
    doubt, alternatives = pair.alignment.doubt, pair.alignment.alternatives
    assert len(doubt) == len(alternatives) == len(targets)
    assert all(0 <= chance <= 1 for chance in doubt)
    assert pair_from_record(pair_to_record(pair)).alignment == pair.alignment


def test_it_beats_the_paper_on_the_example_which_it_never_saw():
    pairs = [replace(pair, extra={}) for pair in read_pairs(ANNOTATIONS)]
    gain = evaluate(pairs, "paper", "refined").differences["refined - paper"]["agreement"]
    assert gain["interval"][0] > 0.05


def test_doubts_add_up_to_the_errors_on_matcha_which_it_never_saw(shared):
    annotated = read_pairs(shared / "matcha/pairs.jsonl")
    labelled = label_pairs(annotated, "refined")
    wrong = sum(
        len({target for _, target in set(true.links) ^ set(pair.links)})
        for true, pair in zip(annotated, labelled, strict=True)
    )
    assert sum(sum(pair.alignment.doubt) for pair in labelled) == pytest.approx(wrong, rel=0.25)


def test_doubts_are_dropped_when_someone_has_divided_the_target_otherwise():
    record = pair_to_record(label([WHALE], [WHALE]))
    record["target"] = {"sentences": [WHALE, BUS]}
    alignment = pair_from_record(record).alignment
    assert (alignment.links, alignment.doubt, alignment.alternatives) == (((1, 1),), None, None)


def test_it_transfers_to_matcha_which_it_never_saw(shared):
    scores = (
        evaluate(read_pairs(shared / "matcha/pairs.jsonl"), "refined").agreements["refined"].scores
    )
    assert scores["agreement"] >= 0.93 and scores["split_f1"] >= 0.85
