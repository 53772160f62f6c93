from corpus_builder.evaluation.result_table import Cell, ResultTable, text_table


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


def test_one_table_renders_in_every_form():
    groups = {"a": {"<F1>": [Cell(0.5, interval=(0.25, 0.75))], "none": [Cell()]}, "b": {}}
    table = ResultTable("Scores", "Measure", (), groups, "A note.")
    assert str(table).split() == [
        "Scores",
        "Measure",
        "a",
        "b",
        "<F1>",
        "0.500",
        "[0.250,",
        "0.750]",
        "–",
    ]
    assert table.csv() == "Measure,a,b\n<F1>,0.5,\n"
    assert "|<F1>|0.500[0.250,0.750]|–|" in table.text(markdown=True).replace(" ", "")
    assert r"\textless{}F1\textgreater{} & 0.500 {[}0.250, 0.750] & -- \\" in table.latex("x")
