import json
import re
from dataclasses import replace

import pytest

from corpus_builder.articles.loading import load_articles
from corpus_builder.files.pairs import read_pairs, write_pairs
from corpus_builder.records import Alignment, Candidate, Document, Pair
from corpus_builder.settings import Settings
from corpus_builder.text.sentences import split_sentences
from tests.exports.jados.dumps import disc_options, write_dump
from tests.samples import with_verdict

SOURCE = [
    "　【北京・山川一郎】花子（はなこ）さん（１０）が来た＝写真＝。"
    "　１ドル＝百円、１ユーロ＝二百円だ……。",
    "◇見出し",
    "　「雨だ。帰る」と言った。",
]


@pytest.fixture
def publish(cli, tmp_path):
    """Export pairs and import them again; return what export printed and the restored pairs."""
    write_dump(tmp_path / "mai.txt", {"１９０４０２００１": ("来訪（らいほう）【大阪】", SOURCE)})
    target = "花子さん（１０）", ["　花子（はなこ）さんです。", "　帰りました。"]
    write_dump(tmp_path / "sho.txt", {"Ｓ１９０４０３００２": target})

    def run(pairs, *options):
        corpus, public, back = (tmp_path / name for name in ("c.jsonl", "public.json", "b.jsonl"))
        write_pairs(corpus, pairs)
        result = cli("export", corpus, "--format", "jados", "-o", public, *options)
        restored = cli("import-jados", public, *disc_options(tmp_path), "-o", back)
        return result.output + restored.output, read_pairs(back)

    return run


def disc_pair(folder, brackets="furigana"):
    articles, _ = load_articles(
        [folder / "mai.txt", folder / "sho.txt"], Settings(brackets=brackets)
    )
    source, target = (
        Document(tuple(split_sentences(a.text)), a.id, a.date, a.title) for a in articles
    )
    pair = Pair(
        "190402001-S190403002",
        source,
        target,
        similarity=0.81,
        runners_up=(Candidate("190401007", 0.4),),
        alignment=Alignment(((1, 1), (1, 2), (4, 2)), (), (0.9, 0.8, 0.7), 0.7),
        overridden=Alignment(((1, 1),)),
    )
    return with_verdict(pair, by="model")


@pytest.mark.parametrize("brackets", ["furigana", "all"])
def test_a_holder_of_the_discs_restores_the_corpus_exactly(publish, tmp_path, brackets):
    pair = disc_pair(tmp_path, brackets)
    output, restored = publish([pair])
    assert restored == [pair]
    assert "JADOS's own script may not" in output


def test_the_file_has_jados_layout_and_no_text(publish, tmp_path):
    output, _ = publish([replace(disc_pair(tmp_path), id="花子", extra={"memo": "花子さん"})])
    text = (tmp_path / "public.json").read_text("utf-8")
    assert not re.search("[ぁ-ヿ一-鿿]", text)
    assert "keys left out, since they may hold text: memo" in output
    [entry] = json.loads(text)
    del entry["corpus_builder"]
    assert entry == {
        "year": 2019,
        "source": {"id": "１９０４０２００１", "text": ["title", 0, 12, 31, 35]},
        "target": {"id": "Ｓ１９０４０３００２", "text": [0, 7]},
        "annotations": {
            "alignment_ids": ["", "1,2", "", "", 2],
            "simplification_labels": ["I", "S", "D", "D", "E"],
        },
    }


def with_target(pair, **changes):
    return replace(pair, id="999", target=replace(pair.target, **changes))


@pytest.mark.parametrize(
    ("changes", "report"),
    [
        ({"id": "花子の記事"}, "target's id is not a number from the discs:\n    999"),
        ({"sentences": ("花子さんです。", "")}, "white space at an end:\n    999"),
        ({"sentences": ("太郎さんです。", "帰りました。")}, "than in the corpus:\n    999"),
    ],
)
@pytest.mark.parametrize("with_discs", [False, True])
def test_what_offsets_cannot_express_is_named_and_never_restored_wrongly(
    publish, tmp_path, changes, report, with_discs
):
    pair = disc_pair(tmp_path)
    options = disc_options(tmp_path) if with_discs else ()
    output, restored = publish([pair, with_target(pair, **changes)], *options)
    assert restored == [pair]
    assert report in output
    if with_discs:
        assert "export: read 2 pairs, kept 1" in output


@pytest.mark.parametrize(
    "sentences",
    [
        ("花子さんが来た。", "１ドル二百円だ。", "見出し　「雨だ。帰る」と言った。"),
        (
            "花子（はなこ）さん（１０）が来た。",
            "１ドル＝百円、",
            "１ユーロ＝二百円だ……。",
            "◇見出し",
            "「雨だ。帰る」と言った。",
        ),
    ],
    ids=["cleaned by JADOS", "furigana kept and split otherwise"],
)
def test_other_cuts_of_the_discs_text_are_restored_too(publish, tmp_path, sentences):
    pair = disc_pair(tmp_path)
    source = replace(pair.source, sentences=sentences, title=None)
    pair = replace(pair, source=source, alignment=Alignment(((1, 1),)))
    assert publish([pair])[1] == [pair]
