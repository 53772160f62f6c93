"""One press is one decision, and Japanese input methods neither decide nor get in the way."""

import pytest

from tests.review.browser.support import in_both_browsers


def key(key, code, key_code=0, **details):
    return "KeyboardEvent", "keydown", {"key": key, "code": code, "keyCode": key_code, **details}


def composing(text, kind="insertCompositionText"):
    return "InputEvent", "input", {"value": text, "inputType": kind, "isComposing": True}


START, END = (("CompositionEvent", f"composition{name}", {}) for name in ("start", "end"))


def ending(browser, last_key, text):
    """The events with which a key ends a composition and leaves `text` in the field."""
    if browser == "safari":
        last = composing(text, "insertFromComposition" if text else "deleteCompositionText")
        return last, END, key(last_key, last_key, 229)
    return key("Process", last_key, 229, isComposing=True), composing(text), END


@in_both_browsers
@pytest.mark.parametrize(("name", "status"), [("Accept", "accepted"), ("Reject", "rejected")])
def test_a_double_click_and_then_space_are_one_decision(build, tab, records, name, status):
    tab.open(build(records))
    tab.mouse().double_click(tab.button(name)).perform()
    tab.press("SPACE", "ENTER")
    assert tab.statuses() == [status, "open", "open"]


@in_both_browsers
def test_a_double_click_on_cut_only_opens_the_dialog(build, tab, records):
    tab.open(build(records)).mouse().move_to_element(tab.sentence("source", 1)).perform()
    # Whatever the layout, the second click falls on the middle of a word.
    tab.run(
        """const cut = document.querySelector("#source [data-tool=cut]");
        cut.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
        const second = new MouseEvent("click", { detail: 2, bubbles: true, cancelable: true });
        document.querySelector("#cutter-text > :nth-child(3)").dispatchEvent(second);"""
    )
    assert (tab.find("#cutter").is_displayed(), len(tab.sentences("source"))) == (True, 3)


@in_both_browsers
def test_escape_returns_to_the_sentences_and_keys_follow_the_pointer(build, tab, records):
    tab.open(build(records)).press("/", "s", "1", "ESCAPE")
    assert (tab.listed(), tab.each(".sentence:focus", "it.value")) == (["s1-t1"], [1])
    tab.run("arguments[0].focus()", tab.find("[name=status]"))
    tab.press("ESCAPE")
    assert tab.each(".sentence:focus", "it.value") == [1]
    tab.mouse().move_to_element(tab.sentence("source", 2)).perform()
    tab.press("m")
    first, second, third = records[0]["source"]["sentences"]
    assert tab.sentences("source") == [first, second + third]
    tab.press("u", "ARROW_UP", "m")  # The keyboard has moved since the pointer did.
    assert tab.sentences("source") == [first + second, third]


def test_a_held_key_is_one_decision(build, tab, records):
    tab.open(build(records))
    tab.run("arguments[0].focus()", tab.button("Accept"))
    tab.press("ENTER")
    # WebDriver's keys do not repeat. A browser presses the button unless the event is cancelled.
    tab.run(
        """const [button] = arguments;
        const held = { key: "Enter", repeat: true, bubbles: true, cancelable: true };
        if (button.dispatchEvent(new KeyboardEvent("keydown", held))) button.click();""",
        tab.button("Accept"),
    )
    tab.send(key("a", "KeyA", repeat=True), key("r", "KeyR", repeat=True))
    assert tab.statuses() == ["accepted", "open", "open"]


@pytest.mark.parametrize("field", ["[name=text]", "#annotator"])
@pytest.mark.parametrize("order", ["safari", "others"])
def test_enter_that_confirms_japanese_input_is_still_typing(build, tab, records, field, order):
    tab.open(build(records)).find(field).click()
    tab.send(START, composing("はなび"), *ending(order, "Enter", "花火"))
    tab.press("a", "r")
    assert tab.find(field).get_property("value") == "花火ar"
    tab.press("BACKSPACE", "BACKSPACE", "ENTER", "a")
    assert tab.text("#decided").startswith("1 / 3")


@pytest.mark.parametrize("order", ["safari", "others"])
def test_a_cancelled_search_leaves_the_same_pair_open(build, tab, records, order):
    tab.open(build(records)).press("n", "/")
    tab.send(START, composing("き"), composing("霧野"))
    assert len(tab.listed()) == 3
    tab.send(*ending(order, "Escape", ""))
    assert tab.text("#position") == "2 / 3"
    tab.send(START, *ending(order, "Enter", "霧野"))
    assert tab.listed() == ["s3-t3"]
    tab.press("BACKSPACE", "BACKSPACE")
    assert tab.text("#position") == "2 / 3"


@pytest.mark.parametrize(
    "typed",
    [
        dict(zip("aj 0/?", "ａｊ　０／？", strict=True)),
        dict(zip("aj 0/?", "あま　わ・？", strict=True)),
        dict.fromkeys("aj 0/?", "Process"),
    ],
    ids=["full-width", "kana", "hidden"],
)
def test_shortcuts_work_with_an_input_method_on(build, tab, records, typed):
    codes = {"a": "KeyA", "j": "KeyJ", " ": "Space", "0": "Digit0", "/": "Slash", "?": "Slash"}

    def press(*names):
        tab.send(*(key(typed[name], codes[name], 229, shiftKey=name == "?") for name in names))

    tab.open(build(records[:1]))
    press("a")
    assert tab.statuses() == ["accepted"]
    press("0", "j", " ")
    assert (tab.statuses(), tab.each(".selected", "it.value")) == (["open"], [1])
    press("?")
    assert tab.find("#help").is_displayed()
    tab.button("Close", "//dialog").click()
    press("/")
    assert tab.driver.switch_to.active_element == tab.find("[name=text]")
