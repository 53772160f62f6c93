"""How tests and benchmarks start the stock Chromium and Firefox, with their own networking off.

Selenium is given each program's path, so it never looks for one to download.
"""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selenium.webdriver.remote.webdriver import WebDriver

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
"""Each browser and its driver."""

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
# The driver's profile already turns updates, telemetry and safe browsing off.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.alwaysOpenPanel": False,
    # As users have it, and the driver does not: each file has a storage of its own.
    "security.fileuri.strict_origin_policy": True,
}


def missing_programs(browser: str) -> list[str]:
    return [program for program in PROGRAMS[browser] if not _find(program)]


def launch(browser: str, downloads: Path | None = None, dark: bool = False) -> "WebDriver":
    """A headless browser with a fresh profile. Use it in a `with` block."""
    from selenium import webdriver

    program, driver = map(_find, PROGRAMS[browser])
    if browser == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = program
        # The sandbox refuses to start as root, which is how containers run.
        for flag in "--headless", "--no-sandbox", "--disable-dev-shm-usage", *CHROMIUM_FLAGS:
            options.add_argument(flag)
        options.add_argument(f"--blink-settings=preferredColorScheme={0 if dark else 1}")
        if downloads:
            preferences = {
                "download.default_directory": str(downloads),
                "profile.default_content_setting_values.automatic_downloads": 1,
            }
            options.add_experimental_option("prefs", preferences)
        return webdriver.Chrome(options, webdriver.ChromeService(driver))
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(program).resolve())
    options.add_argument("--headless")
    preferences = FIREFOX_PREFERENCES | {
        "layout.css.prefers-color-scheme.content-override": 0 if dark else 1
    }
    if downloads:
        preferences |= {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in preferences.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def _find(program: str) -> str | None:
    """On PATH, or in the virtual environment, where `.ci/run` puts geckodriver."""
    return shutil.which(program) or shutil.which(program, path=Path(sys.executable).parent)
