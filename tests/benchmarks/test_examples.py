"""The benchmarks of training examples run, and count as they say."""

import re
from dataclasses import replace

from click.testing import CliRunner

import corpus_builder as cb
from benchmarks.accuracy.examples import examples_table
from benchmarks.speed.__main__ import main
from tests.samples import ANNOTATIONS


def test_a_group_that_lacks_a_true_source_is_neither_whole_nor_exact():
    source, target = (
        cb.Document(["雨だ。", "風だ。", "雪だ。"]),
        cb.Document(["雨です。", "雪です。"]),
    )
    truth = cb.Pair("a", source, target, alignment=cb.Alignment(((1, 1), (2, 1), (3, 2))))
    found = cb.Alignment(((1, 1), (3, 2)), doubt=(0.6, 0), alternatives=((1, 2), ()))
    table = examples_table("x", [truth], [replace(truth, alignment=found)])
    assert re.search(r"all +2 +1\.000 +0\.500 +0\.500 +0\.650", table)
    assert re.search(r"--clean +1 +0\.500 +1\.000 +1\.000 +0\.900", table)
    assert table.endswith("calibration error: 0.250")


def test_examples_are_timed():
    result = CliRunner().invoke(main, ["examples", str(ANNOTATIONS), "--pairs", "2"])
    assert re.match(r"2 pairs, \d+ examples: ", result.output)
