"""People who share a browser stay independent, and nobody gets another's name."""

import shutil

import pytest

import corpus_builder as cb
from tests.review.browser.support import in_both_browsers


def authors(records):
    return [record["decisions"][0]["annotator"] for record in records]


@pytest.mark.parametrize("names", [("", ""), ("佐藤", "鈴木")])
def test_two_copies_of_a_page_give_independent_decisions(build, tab, records, names):
    page = build(records)
    copy = shutil.copy(page, page.with_name("copy.html"))
    for path, name, key in zip((page, copy), names, "ar", strict=True):
        assert (tab.open(path).name(), tab.statuses()) == ("", ["open"] * 3)
        tab.type_name(name)
        tab.find(".row").click()
        tab.press(key)
        assert authors(tab.save()) == [name or None]
    assert [pair.disputed for pair in cb.read_annotations(tab.folder)] == [True]


def test_two_names_on_one_page_give_independent_decisions(build, tab, records):
    tab.open(build(records)).type_name("佐藤")
    tab.press("a", "a")
    tab.type_name("鈴木")
    assert tab.statuses() == ["open"] * 3
    tab.find(".row").click()
    tab.press("u", "r")
    assert authors(tab.save()) == ["鈴木"]
    assert "unsaved decisions by 佐藤" in tab.reload().text("#recovery")
    tab.type_name("佐藤")
    assert authors(tab.save()) == ["佐藤", "佐藤"]
    assert [pair.disputed for pair in cb.read_annotations(tab.folder)] == [True, False]


@pytest.mark.parametrize("before", ["", "さとう"])
def test_earlier_work_gets_a_new_name_only_when_it_is_claimed(build, tab, records, before):
    tab.open(build(records)).type_name(before)
    tab.press("a")
    tab.reload().type_name("佐藤")
    assert tab.statuses() == ["open"] * 3
    tab.button("They are mine").click()
    assert authors(tab.reload().save()) == ["佐藤"]
    assert not tab.text("#recovery")


@in_both_browsers
def test_a_typed_name_reaches_a_second_tab_and_the_next_round(build, tab, records, next_round):
    page, windows = build(records), tab.driver.switch_to
    one = tab.open(page).driver.current_window_handle
    windows.new_window("tab")
    try:
        tab.open(page).type_name("佐藤")
        tab.press("a")
    finally:
        tab.driver.close()
        windows.window(one)
    tab.wait(lambda: tab.statuses()[0] == "accepted")
    assert authors(tab.save()) == ["佐藤"]
    next_round()
    assert "You are deciding as 佐藤" in tab.text("#who")
    tab.press("r")
    assert authors(tab.save()) == ["佐藤"]


def test_a_name_that_may_be_a_colleagues_is_only_offered(build, tab, records):
    tab.open(build(records)).type_name("佐藤")
    tab.type_name("鈴木")
    assert tab.open(build(records, "--annotator", "田中", name="田中")).name() == "田中"
    for name in "review", "another":
        assert tab.open(build(records[:2], name=name)).name() == ""
    tab.button("佐藤").click()
    tab.press("a")
    assert authors(tab.save()) == ["佐藤"]
