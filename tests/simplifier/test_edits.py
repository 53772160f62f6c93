import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch", reason="needs the simplifier extra")

from corpus_builder.simplifier.edits import EditTable, apply_edits, safest_edits
from corpus_builder.simplifier.presets import RISK
from corpus_builder.simplifier.revising import Reviser
from corpus_builder.text.wording import spelled, words_of

# Model-written. Each pair is attested three times, whether or not it keeps the meaning.
PAIRS = [
    ("父が車を購入した。", "父が車を買った。"),
    ("母が水を使用します。", "母が水を使います。"),
    ("兄が書籍を読む。", "兄が本を読む。"),
    ("姉の料理は美味だ。", "姉の料理はおいしい。"),
    ("弟が大阪に住む。", "弟が町に住む。"),
    ("妹が３時に寝る。", "妹が夜に寝る。"),
    ("祖父は賛成しない。", "祖父は反対する。"),
    ("祖母は赤い花を見る。", "祖母は花を見る。"),
    ("林に鳥がいる。", "森に鳥がいる。"),
    ("駅・学校へ行く。", "駅と学校へ行く。"),
    ("we purchase food .", "we buy food ."),
]
TABLE = EditTable.learn(
    [(f"{start}{hard}", f"{start}{simple}") for hard, simple in PAIRS for start in ("", "-", "*")]
)


def simplified(sentence, gain=5, risk=RISK):
    return apply_edits(sentence, safest_edits([(p, gain) for p in TABLE.proposals(sentence)], risk))


@pytest.mark.parametrize(
    "hard, simple",
    [
        ("先生が書籍を購入します。", "先生が本を買います。"),
        ("トムは油を使用した。", "トムは油を使った。"),
        ("They purchase  books.", "They buy  books."),
        ("　 𠮷田が 書籍を読む。 ", "　 𠮷田が 本を読む。 "),
    ],
)
def test_an_attested_edit_is_inflected_to_fit(hard, simple):
    assert simplified(hard, risk=1) == simple


@pytest.mark.parametrize(
    "sentence",
    [
        "弟が大阪に住む。",
        "妹が３時に寝る。",
        "祖父は賛成しない。",
        "祖母は赤い花を見る。",
        "電子書籍を読む。",
        "『書籍の海』を読む。",
        "「書籍の日」が来る。",
        "林さんが来る。",
        "ジョン・スミスが来る。",
        "車を購入すれば動ける。",  # No pair shows how 買う inflects here.
        "美味だった。",  # おいしい was never seen before た.
    ],
)
def test_facts_compounds_and_grammar_outweigh_any_evidence(sentence):
    assert simplified(sentence, risk=100) == sentence


def test_the_network_and_the_risk_limit_the_edits():
    hard = "書籍を読む人は書籍を売る。"
    counts = [simplified(hard, risk=risk).count("本") for risk in (0.05, 0.15, 0.3)]
    assert counts == [0, 1, 2]
    assert simplified(hard, gain=-5, risk=100) == hard


def test_a_phrase_that_is_mostly_left_alone_is_a_riskier_edit():
    kept = [(f"{n}冊の書籍がある。",) * 2 for n in range(10)]
    tables = (EditTable.learn([PAIRS[2], *more]) for more in ([], kept))
    [rarely_kept], [mostly_kept] = (table.proposals("書籍を売る。") for table in tables)
    assert rarely_kept.risk(5) < RISK < mostly_kept.risk(5)


@pytest.mark.parametrize(
    "source, draft, repaired",
    [
        ("トムは書籍を３冊読んだ。", "メアリーは本を５冊読んだ。", "トムは本を３冊読んだ。"),
        (
            "円は１０５円まで下落した。",
            "円は１０５円１０５円まで下がった。",
            "円は１０５円まで下がった。",
        ),
        ("医師は来ません。", "医者は来ます。", "医者は来ません。"),
        ("Tom did not purchase 3 pens.", "Sam did buy 2 pens.", "Tom did not purchase 3 pens."),
        ("and it poured.", "it rained.", "it rained."),
        ("古い書籍は重い。", "古い本は。", "古い本は重い。"),
        ("Tom will purchase 3 pens.", "Sam will get 3 pens.", "Tom will get 3 pens."),
    ],
)
def test_a_model_without_a_table_keeps_the_facts_of_its_source(source, draft, repaired):
    class Decoder:
        def drafts(self, prompts, beam, floor):
            return dict.fromkeys(prompts, draft)

    reviser = Reviser(Decoder(), lambda texts: [1] * len(texts), 99, [source], [0.5])
    assert reviser.drafted(1, guarded=True)[0].text == repaired
    assert reviser.drafted(1, guarded=False)[0].text == draft


@given(st.text() | st.text("猫が𠮷 　\t\n\r\0aｱ1。"))
def test_words_join_back_into_their_sentence(text):
    written = spelled(words_of(text))
    assert text.startswith(written) and not text[len(written) :].replace("\0", "").strip()


def test_half_of_a_changed_phrase_is_no_edit():
    pairs = [(f"{who}は頭痛がする。", f"{who}は頭が痛い。") for who in ("父", "母", "兄")]
    edits = [proposal.edit for proposal in EditTable.learn(pairs).proposals("姉は頭痛がする。")]
    assert [(edit.hard, edit.simple) for edit in edits] == [("頭痛がする", "頭が痛い")]


def replacements(pairs, sentence):
    return {(p.edit.hard, p.edit.simple) for p in EditTable.learn(pairs).proposals(sentence)}


def test_an_edit_seen_beside_different_changes_depends_on_none():
    pairs = [
        ("書籍を購入した。", "本を買った。"),
        ("書籍を売却した。", "本を売った。"),
        ("書籍を紛失した。", "本をなくした。"),
    ]
    assert replacements(pairs[:2], "書籍がある。") == set()
    assert replacements(pairs, "書籍がある。") == {("書籍", "本")}


def test_a_phrase_that_is_mostly_dropped_or_rephrased_is_a_riskier_edit():
    rare = [("彼の意地が見えた。", "彼の性格が見えた。")]
    others = [(f"{who}は私に意地が悪かった。", f"{who}は私を困らせた。") for who in "父母兄姉"]
    tables = (EditTable.learn(rare + more) for more in ([], others))
    [alone], [outnumbered] = (table.proposals("意地を張る。") for table in tables)
    assert alone.risk(5) < RISK < outnumbered.risk(5)
