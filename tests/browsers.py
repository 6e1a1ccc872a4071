"""Drive Chromium, Firefox and WebKit alike, through WebDriver.

with launch("webkit") as tab:
    tab.open(path.as_uri())
    tab.tap("Save")
    tab.sees("Saved")
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.support.wait import WebDriverWait

from tests.conftest import absent

ENGINES = ("chromium", "firefox", "webkit")
PATIENCE_SECONDS = 120
PHONE = (390, 760)

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}
_CONTROL = """name => [...document.querySelectorAll("button, a, label, summary")].find(control =>
    control.checkVisibility() && !control.disabled && !control.closest("[inert]")
    && (control.closest("dialog") || !document.querySelector("dialog:modal"))
    && (control.ariaLabel ?? control.textContent).replace(/\\s+/g, " ").trim().startsWith(name))"""


class Tab:
    """A browser's one tab. `driver` is Selenium's, and saved files arrive in `downloads`."""

    def __init__(self, engine, driver, downloads):
        self.engine, self.driver, self.downloads = engine, driver, downloads
        driver.set_script_timeout(PATIENCE_SECONDS)

    def open(self, url):
        self.driver.get(url)
        self.until("() => document.readyState === 'complete'")  # WebKit's driver does not wait.
        return self

    def run(self, function, *arguments):
        """Call a JavaScript function, which may be async."""
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def until(self, condition, *arguments):
        """Return the first true result of a function, in JavaScript or in Python."""
        check = condition if callable(condition) else lambda *given: self.run(condition, *given)
        moving = [StaleElementReferenceException, ElementClickInterceptedException]
        try:
            wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.1, moving)
            return wait.until(lambda _: check(*arguments))
        except TimeoutException:
            raise AssertionError(f"Waited for {arguments or condition}:\n{self.text()}") from None

    def find(self, selector):
        return self.until("selector => document.querySelector(selector)", selector)

    def text(self, selector="body"):
        return self.run("selector => document.querySelector(selector).innerText", selector)

    def sees(self, words):
        self.until("words => document.body?.innerText.includes(words)", words)

    def tap(self, name):
        """Click the visible control whose name starts so."""

        def click(name):
            if control := self.run(_CONTROL, name):
                self.run("control => control.scrollIntoView({ block: 'center' })", control)
                control.click()
            return control

        self.until(click, name)

    def fill(self, selector, text):
        """Paste, since WebDriver cannot type emoji."""
        paste = """(field, text) => {
            field.value = text;
            for (const kind of ["input", "change"]) {
                field.dispatchEvent(new Event(kind, { bubbles: true }));
            }
        }"""
        self.run(paste, self.find(selector), text)

    def pick(self, selector, *paths):
        self.find(selector).send_keys("\n".join(str(Path(path).resolve()) for path in paths))


@contextmanager
def launch(engine, *, size=PHONE, dark=False):
    """Yield a `Tab` of a fresh profile. Only Chromium's window gets as narrow as a phone."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        downloads = home / "Downloads"
        downloads.mkdir()
        start = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}[engine]
        driver = stack.enter_context(start(stack, downloads, size, dark))
        yield Tab(engine, driver, downloads)


def _program(name):
    return shutil.which(name) or absent(f"{name} is not on PATH")


def _chromium(stack, downloads, size, dark):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium")
    like_a_phone = ["--hide-scrollbars", f"--blink-settings=preferredColorScheme={int(not dark)}"]
    headless = ["--headless", "--no-sandbox", "--disable-dev-shm-usage"]
    for argument in [*headless, *like_a_phone, *QUIET_CHROMIUM]:
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    driver = webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
    screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    return driver


def _firefox(stack, downloads, size, dark):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr")
    for argument in ["--headless", f"--width={size[0]}", f"--height={size[1]}"]:
        options.add_argument(argument)
    options.preferences.update(_QUIET_FIREFOX)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if dark else 1)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def _webkit(stack, downloads, size, dark):
    """WebKitGTK contacts nobody of its own accord, and has no headless mode."""
    command = [
        _program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x1024x24",
    ]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    settings = downloads.parent / ".config" / "gtk-3.0" / "settings.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text("[Settings]\ngtk-enable-animations=0\n")  # They would take half a core.
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(downloads.parent),
        "DISPLAY": f":{screen.stdout.readline().strip()}",
        "GTK_THEME": "Adwaita:dark" if dark else "Adwaita",
        "LANG": "C.UTF-8",
        "NO_AT_BRIDGE": "1",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
    driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
    driver.set_window_size(*size)
    return driver
