"""A review page in a browser, worked by mouse and keyboard."""

import json

from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.samples import read_records

PATIENCE = 60  # Seconds. Only a failing test waits that long.
WATCH_FOR_FAULTS = """
window.faults = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, it => faults.push(`${type}: ${it.message ?? it.reason ?? it.blockedURI}`));
}"""
CLEAR_PROFILE = """
localStorage.clear();
sessionStorage.clear();
for (const cookie of document.cookie.split("; ")) document.cookie = `${cookie}; path=/; max-age=0`;
"""


class Tab:
    def __init__(self, driver, downloads, folder):
        self.driver, self.downloads, self.folder = driver, downloads, folder
        self.is_open = False

    def open(self, page):
        """Go to a page in the same browser profile. Any error on the last one fails the test."""
        self.check()
        self.driver.get(page.as_uri())
        self.page, self.is_open = page, True
        assert self.driver.title.startswith("Review: "), "the script did not reach its end"
        self.run(WATCH_FOR_FAULTS)
        return self

    def reload(self):
        return self.open(self.page)

    def check(self):
        assert not (self.is_open and self.run("return window.faults"))

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def run_inside(self, script, *arguments):
        """Run an async function's body among the page's own names, and return its JSON result.

        Firefox's driver cannot see those names, so the page must be `scriptable`.
        """
        function = f"(async function () {{ {script} }})"
        call = "return window.eval(arguments[0])(...arguments[1]).then(it => JSON.stringify([it]))"
        return json.loads(self.run(call, function, arguments))[0]

    def wait(self, condition):
        try:
            WebDriverWait(self.driver, PATIENCE, 0.02).until(lambda _: condition())
        except TimeoutException:
            raise AssertionError("the condition never held") from None

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def button(self, name, within="//body"):
        found = self.driver.find_elements(By.XPATH, f"{within}//button[contains(., '{name}')]")
        return next(button for button in found if button.is_displayed())

    def each(self, selector, expression="it.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(it => {expression})"
        return json.loads(self.run(f"return JSON.stringify((() => {{ {script} }})())", selector))

    def text(self, selector):
        return "".join(self.each(selector, "it.hidden ? '' : it.textContent"))

    def mouse(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        """Each key is a character, or the name of one of Selenium's `Keys`."""
        self.mouse().send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def send(self, *events):
        """Dispatch (class, type, details) on the focused element, as an input method would."""
        self.run(
            """for (const [kind, type, { value, ...details }] of JSON.parse(arguments[0])) {
              if (value !== undefined) document.activeElement.value = value;
              const options = { bubbles: true, cancelable: true, ...details };
              document.activeElement.dispatchEvent(new window[kind](type, options));
            }""",
            json.dumps(events),
        )

    def choose(self, field, value):
        menu = self.find(f"[name={field}]")
        Select(menu).select_by_value(value)
        # Chromium's driver leaves out the event that a real choice sends.
        self.run("arguments[0].dispatchEvent(new Event('input', { bubbles: true }))", menu)
        self.run("arguments[0].blur()", menu)

    def name(self):
        return self.find("#annotator").get_property("value")

    def type_name(self, name):
        self.run("arguments[0].focus(); arguments[0].select()", self.find("#annotator"))
        self.press("BACKSPACE", *name, "ENTER")

    def sentence(self, side, number):
        return self.find(f"#{side} > li:nth-child({number}) > p")

    def toggle_link(self, source, target):
        self.sentence("source", source).click()
        self.sentence("target", target).click()

    def use_tool(self, side, number, tool):
        self.mouse().move_to_element(self.sentence(side, number)).perform()
        self.find(f"#{side} > li:nth-child({number}) [data-tool={tool}]").click()

    def sentences(self, side):
        return self.each(f"#{side} > li > p")

    def labels(self, side):
        return [text.split()[0] for text in self.each(f"#{side} .chip")]

    def drawn(self, kind=":not(.theirs)"):
        return sorted(self.each(f".wire{kind}", "it.dataset.link"))

    def statuses(self):
        return self.each(".row .status", "it.classList[1]")

    def listed(self):
        return self.each(".row", "it.title")

    def assert_shows(self, pairs):
        """Check that the page has the verdicts, links and sentences of a corpus, given by id."""
        by_target = {pair.target.id: pair for pair in pairs.values()}
        for number, status in enumerate(self.statuses(), 1):
            self.find(f".row:nth-child({number})").click()
            pair = by_target.get(f"t{number}")
            assert (pair is None) == (status == "rejected")
            assert bool(pair and pair.disputed) == (status == "disputed")
            if status not in ("rejected", "disputed"):
                assert pair.checked == (status not in ("open", "model"))
                assert self.drawn() == [f"{source},{target}" for source, target in pair.links]
                assert self.sentences("source") == list(pair.source.sentences)
                assert self.sentences("target") == list(pair.target.sentences)

    def warns_on_closing(self):
        """WebDriver answers the browser's question itself, so ask the page."""
        return not self.run("return dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    def load(self, *paths):
        self.run("document.getElementById('notice').replaceChildren()")
        self.find("#file").send_keys("\n".join(map(str, paths)))
        self.wait(lambda: self.text("#notice"))

    def save(self):
        """Download the file, put it beside the earlier ones, and return its records."""

        def finished():
            files = list(self.downloads.iterdir())
            return len(files) == 1 and files[0].suffix == ".jsonl" and files[0].stat().st_size

        self.find("[data-action=save]").click()
        self.wait(finished)
        (download,) = self.downloads.iterdir()
        self.folder.mkdir(exist_ok=True)
        self.saved = self.folder / f"{len(list(self.folder.iterdir()))} {download.name}"
        download.rename(self.saved)
        return read_records(self.saved)

    def forget(self):
        """Leave the profile as if on another computer."""
        self.check()
        if self.is_open:
            self.run(CLEAR_PROFILE)
        self.driver.get("about:blank")
        self.is_open = False
