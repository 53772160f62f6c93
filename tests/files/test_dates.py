import pytest

from corpus_builder.files.dates import parse_date, parse_instant, shown_date


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2019年4月2日 午後3時10分", "02 15:10"),
        ("2019年4月2日（火）午後３時", "02 15:00"),
        ("2019年4月2日午前12時5分", "02 00:05"),
        ("2019/4/2 午後0:30", "02 12:30"),
        ("2019-04-02 3:10 p.m.", "02 15:10"),
        ("2019-04-02 PM 3:10", "02 15:10"),
        ("April 2, 2019 3:10 P.M. GMT", "03 00:10"),
        ("Apr 2, 2019 3pm", "02 15:00"),
        ("2019-04-02 12:10 a.m.", "02 00:10"),
        ("2019-04-01T22:10z", "02 07:10"),
        ("20190401t221000z", "02 07:10"),
        ("2019-04-01 22:10 utc", "02 07:10"),
    ],
)
def test_times(text, moment):
    assert f"{parse_instant(text):%d %H:%M}" == moment


@pytest.mark.parametrize("year", [2019, 2019.0, "2019", "２０１９年", "令和元年", "平成30年度"])
def test_a_year_alone_is_no_date(year):
    assert parse_date(year) is None


@pytest.mark.parametrize("line", ["6-2-9", "更新日：2024年2月30日", "2024年6月3日に更新した。"])
def test_a_line_that_gives_no_date(line):
    assert shown_date(line) == ""
