from corpus_builder.evaluation.text_table import text_table


def test_wide_characters_line_up_and_cells_stay_as_given():
    table = text_table([["label", "score"], ["編集", "0.500"], ["edit", None], ["id", "007"]])
    assert table.splitlines() == [
        "label      score",
        "編集       0.500",
        "edit",
        "id           007",
    ]


def test_a_heading_alone():
    assert text_table([["label", "score"]]).split() == ["label", "score"]
