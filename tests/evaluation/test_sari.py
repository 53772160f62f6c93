import json
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder import corpus_sari, document_sari
from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import language_of, words_in

SENTENCES = st.lists(st.sampled_from("abcde"), max_size=8).map(" ".join)


@pytest.fixture
def arguments(tmp_path):
    def write(source, output, reference, encoding="utf-8"):
        options = ["sari"]
        for name, text in ("source", source), ("output", output), ("reference", reference):
            (tmp_path / name).write_bytes(text.encode(encoding))
            options += [f"--{name}", tmp_path / name]
        return options

    return write


def test_access_on_turkcorpus_scores_as_in_easse(cli, shared):
    folder = shared / "turkcorpus"
    options = ["--source", folder / "test.truecase.detok.orig", "--output", folder / "ACCESS"]
    for reference in folder.glob("*.simp.*"):
        options += ["--reference", reference]
    score = json.loads(cli("sari", *options, "--json").stdout)
    assert round(score["sari"], 6) == 41.381013
    assert score["signature"].startswith("nrefs:8|case:lc|tok:13a|")


def test_a_worked_example_with_two_references():
    score = corpus_sari(["a b"], ["a c"], [["a c"], ["a b d"]])
    # Unigrams: adds {c} of {c, d}; keeps a twice, of a twice and b once; deletes b twice, of once.
    # Bigrams: adds {ac} of {ac, bd}; keeps nothing; deletes ab twice, of once.
    assert score.add == pytest.approx(100 * (2 / 3 + 2 / 3) / 4)
    assert score.keep == pytest.approx(100 * (4 / 5) / 4)
    assert score.delete == pytest.approx(100 * (2 / 3 + 2 / 3) / 4)


def test_the_reference_scores_100_and_a_copy_only_keeps():
    source, reference = ["a b c d e f g h"], ["a b c d w x y z"]
    assert corpus_sari(source, reference, [reference]).sari == 100
    copy = corpus_sari(source, source, [reference])
    assert (copy.add, copy.delete) == (0, 0) and copy.keep > 0


@given(st.lists(st.tuples(SENTENCES, SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_order_and_repeated_references_change_nothing(rows):
    sources, outputs, references = zip(*rows, strict=True)
    score = corpus_sari(sources, outputs, [references]).sari
    assert 0 <= score <= 100
    repeated = corpus_sari(sources[::-1], outputs[::-1], [references[::-1]] * 3)
    assert repeated.sari == pytest.approx(score)


@pytest.mark.parametrize(
    "sentence, language, expected",
    [
        ("It's 3.5, not 1,000.", "en", "it's 3.5 , not 1,000 ."),
        ("Well-known (1990-91) R&amp;D", "en", "well-known ( 1990 - 91 ) r & d"),
        ("猫が 庭で眠る。", "ja", "猫 が 庭 で 眠る 。"),
    ],
)
def test_words(sentence, language, expected):
    assert words_in(sentence, language) == expected.split()


def test_one_japanese_name_does_not_make_english_japanese():
    assert language_of(["Tokyo (東京) is big.", "It rains.", "", "It snows."]) == "en"


def test_japanese_saved_on_windows_scores_the_same(cli, arguments):
    texts = (
        "彼は大きな書籍を駅前で購入した。\n",
        "彼は大きな本を駅前で購入した。\n",
        "彼は大きな本を駅前で買った。\n",
    )
    clean = cli(*arguments(*texts)).stdout
    assert "tok:mecab-ipadic" in clean
    saved = [text.replace("\n", "\r\n" * count) for count, text in enumerate(texts, 1)]
    assert cli(*arguments(*saved, encoding="cp932")).stdout == clean


def test_an_empty_last_output_counts_as_a_sentence(cli, arguments):
    assert (
        json.loads(cli(*arguments("a\nb\n", "a\n\n", "a\nc\n"), "--json").stdout)["sentences"] == 2
    )


@pytest.mark.parametrize(
    "texts, message",
    [
        (("a\nb\n", "a\n", "a\nb\n"), "output: 1 outputs for 2 sources"),
        (("a\n", "a\n", "a\nb\n"), "reference: 2 lines, but"),
        (("\n", "\n", "\n"), "no sentences"),
    ],
)
def test_files_that_do_not_line_up_are_refused(cli, arguments, texts, message):
    assert message in cli(*arguments(*texts), status=2).stderr


def test_the_function_refuses_references_given_per_sentence():
    with pytest.raises(UserError, match="differ in number"):
        corpus_sari(["a", "b"], ["a", "b"], [["a"], ["b"]])


@pytest.mark.parametrize("score", [corpus_sari, document_sari])
def test_any_iterable_of_texts_works_and_a_plain_string_is_refused(score):
    sources, outputs, references = ["a b c", "d e"], ["a c", "d"], ["a b", "d f"]
    series = pd.Series(sources, index=[7, 3])
    expected = score(sources, outputs, [references])
    assert score(series, iter(outputs), iter([iter(references)])) == expected
    for arguments in [
        ("abc", "abd", ["abe"]),
        (sources, "ad", [references]),
        (sources, outputs, ["ad"]),
        (sources, outputs, "ad"),
        (sources, ["a", float("nan")], [references]),
    ]:
        with pytest.raises(UserError, match="Give a list, or any iterable"):
            score(*arguments)


def test_without_torch_sari_runs_and_the_simplifier_says_what_to_install(arguments, tmp_path):
    program = (
        "import sys; sys.modules['torch'] = None; import corpus_builder.commands as c; c.main()"
    )

    def run(*options):
        command = [sys.executable, "-c", program, *options]
        return subprocess.run(command, capture_output=True, text=True)

    assert run(*arguments("a b", "a", "a")).stdout.startswith("sentences: 1,")
    refused = run("simplifier", "sweep", tmp_path, "text")
    assert refused.returncode == 2
    assert 'pip install ".[simplifier]"' in refused.stderr
