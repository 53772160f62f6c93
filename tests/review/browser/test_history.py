"""Undo and Redo reverse each step exactly, and Withdraw takes back one layer."""

import json
import random

import pytest

from tests.review.browser.support import in_both_browsers, scriptable
from tests.review.decided import decided, with_other_source
from tests.samples import write_records

WALK = """
const [actions, saving] = arguments;
const press = (key) =>
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const said = ({ pair, verdict, by, annotator, links, inserted, sentences }) =>
  JSON.stringify([pair, verdict, by, annotator, links, inserted, sentences]);
// A save cannot be undone, so after one only what stands is the same. Otherwise the file is too.
const state = () => JSON.stringify([
  ITEMS.map((item) => {
    const { status, pair, opinions } = work.outcome(item);
    return [status, pair.key, opinions.map(said).sort()];
  }),
  work.loads().map(([name]) => name).sort(),
  saving || [linesToSave().sort(), work.unsavedCount()],
]);
const [states, reversals, files] = [[state()], [], []];
for (const [kind, value] of actions) {
  const depth = steps.past.length;
  if (kind === "key") press(value);
  if (kind === "click") [...document.querySelectorAll(value)].at(-1)?.click();
  if (kind === "load") (await loadFiles([new File([value], "file.jsonl")]), redisplay());
  if (kind === "save" && saving) (files.push(linesToSave()), markSaved());
  if (kind === "travel") {
    for (const key of value) {
      press(key);
      reversals.push([state(), states[steps.past.length]]);
    }
  } else if (steps.past.length > depth) {
    states[depth + 1] = state();
  } else {
    reversals.push([state(), states[depth]]);
  }
}
const deepest = steps.past.length;
for (const key of "u".repeat(deepest) + "y".repeat(deepest >> 1)) {
  press(key);
  reversals.push([state(), states[steps.past.length]]);
}
const differing = reversals.filter(([found, expected]) => found !== expected);
return { deepest, differing: differing.slice(0, 1), files };
"""


def random_actions(rng, files, count):
    keys = [*"aarr00xxxiim jjjkhllnnpp12", *"jl "]
    buttons = [".card button", ".card:first-child button", "#notice button:first-of-type"]
    choices = {
        "key": lambda: rng.choice(keys),
        "click": lambda: rng.choice([*buttons, "#loads button", "#opinions button"]),
        "load": lambda: rng.choice(files),
        "save": lambda: None,
        "travel": lambda: "u" * rng.randrange(4) + "y" * rng.randrange(4),
    }
    return [
        (kind, choices[kind]()) for kind in rng.choices(list(choices), [24, 5, 1, 2, 3], k=count)
    ]


@in_both_browsers
@pytest.mark.parametrize("saving", [False, True])
def test_any_steps_are_undone_and_redone_exactly(build, tab, records, write, outcome, saving):
    first, second, third = records
    earlier = [decided(first, "佐藤"), decided(with_other_source(first), "鈴木")]
    write_records(tab.folder / "earlier.jsonl", [*earlier, decided(second, None, by="model")])
    loadable = [
        [decided(second, "高橋", "reject"), decided(third, "高橋", links=[[1, 1]])],
        [decided(first, "田中", replaces=earlier[:1], links=[]), decided(third, "田中")],
    ]
    files = ["\n".join(map(json.dumps, lines)) for lines in loadable]
    other = write("other.jsonl", [with_other_source(second), third | {"links": [[2, 1]]}])
    tab.open(scriptable(build(records, "--annotations", tab.folder, "--compare", other)))
    actions = random_actions(random.Random(saving), files, 200)
    result = tab.run_inside(WALK, actions, saving)
    assert result["differing"] == []
    assert result["deepest"] > 20

    # With every loaded file on the page, it shows what the library makes of all that was saved.
    for number, lines in enumerate(result["files"]):
        write_records(tab.folder / f"saved-{number}.jsonl", map(json.loads, lines))
    tab.load(*(write_records(tab.folder / f"{n}.jsonl", it) for n, it in enumerate(loadable)))
    tab.save()
    tab.assert_shows(outcome())


def test_accepting_is_a_step_of_its_own_also_after_a_save(build, tab, records):
    tab.open(build(records))
    assert not tab.button("Redo").is_enabled()
    tab.toggle_link(3, 2)
    for _ in "unsaved", "saved":
        tab.press("a", "u")
        assert (tab.statuses()[0], tab.drawn()) == ("corrected", ["1,1", "2,2", "3,2"])
        tab.save()
    tab.press("u")
    assert tab.statuses()[0] == "open"
    tab.button("Redo").click()
    assert (tab.statuses()[0], tab.text("#unsaved")) == ("corrected", "")


@pytest.mark.parametrize("saving", [False, True])
def test_undoing_a_choice_brings_the_dispute_back(build, tab, records, outcome, saving):
    tab.open(build(records)).toggle_link(3, 2)
    tab.load(write_records(tab.folder / "theirs.jsonl", [decided(records[0], "鈴木")]))
    tab.button("Choose this", "//section[contains(., 'No name')]").click()
    assert tab.statuses()[0] == "corrected"
    if saving:
        tab.save()
    tab.press("u")
    assert (tab.statuses()[0], tab.each(".card b")) == ("disputed", ["No name 名前なし", "鈴木"])
    tab.save()
    sides = outcome()["s1-t1"].outcome.decisions
    assert {(it.annotator, len(it.alignment.links)) for it in sides} == {("鈴木", 2), (None, 3)}


def test_withdrawing_takes_back_the_slip_and_then_the_saved_correction(build, tab, records):
    tab.open(build(records)).toggle_link(3, 2)
    saved = tab.save()
    tab.toggle_link(1, 1)
    tab.press("0")
    assert (tab.statuses()[0], tab.drawn()) == ("corrected", ["1,1", "2,2", "3,2"])
    assert tab.save() == saved
    tab.press("0")
    assert tab.statuses()[0] == "open"


def test_withdrawing_ones_own_decision_leaves_the_others(build, tab, records, write):
    tab.open(build(records)).toggle_link(3, 2)
    tab.save()
    tab.load(write("theirs.jsonl", [decided(records[0], "鈴木")]))
    tab.press("0")
    assert (tab.statuses()[0], "鈴木" in tab.text("#opinions")) == ("accepted", True)


def test_a_click_on_another_source_asks_first_and_keeps_the_corrections(build, tab, records, write):
    other = write("other.jsonl", [with_other_source(records[0])])
    tab.open(build(records, "--compare", other)).toggle_link(3, 2)
    tab.press("2")
    tab.toggle_link(2, 2)
    assert (tab.statuses()[0], tab.drawn()) == ("corrected", ["1,1"])
    tab.button("Use this source with this change").click()
    assert (tab.statuses()[0], tab.drawn()) == ("moved", ["1,1", "2,2"])
    tab.press("1")
    assert tab.drawn() == ["1,1", "2,2", "3,2"]
    tab.press("a")
    assert [record["links"] for record in tab.save()] == [[[1, 1], [2, 2], [3, 2]]]


def test_an_offer_goes_when_the_pair_changes_under_it(build, tab, records):
    tab.open(build(records)).press("r", "p")
    tab.toggle_link(3, 2)
    assert "rejected" in tab.text("#notice")
    tab.press("u")
    assert not tab.text("#notice")


def test_a_wrong_file_can_be_undone_or_taken_off_later(build, tab, records, write):
    first, second, third = records
    wrong = write("wrong.jsonl", [decided(second, "鈴木"), decided(third, "鈴木")])
    tab.open(build([first, second])).press("a")
    mine = tab.save()
    tab.load(wrong)
    tab.press("u")
    assert (tab.statuses(), tab.text("#loads")) == (["accepted", "open"], "")
    tab.press("y")
    assert len(tab.save()) == 3
    assert "wrong.jsonl (2)" in tab.reload().text("#loads")
    tab.button("Take off").click()
    assert tab.reload().save() == mine
