"""Chromium and Firefox, each with what it has written to its console."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP, PHONE = 1280, 375
_HEIGHT = 760


class Browser:
    driver_name: str
    where_to_get: str

    def __init__(self, driver):
        self.driver = driver

    def open(self, address, width=DESKTOP):
        self.resize(width, _HEIGHT)
        self.driver.get(address)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def click_middle_of(self, element):
        """Firefox's driver takes a link in a drawing to be out of reach, but a pointer does not."""
        script = """
            arguments[0].scrollIntoView({ block: "center" });
            const { x, y, width, height } = arguments[0].getBoundingClientRect();
            return [x + width / 2, y + height / 2].map(Math.round);
        """
        actions = ActionChains(self.driver)
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(*self.driver.execute_script(script, element)).click()
        actions.perform()

    def wait_until(self, condition):
        wait = WebDriverWait(self.driver, 60, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def wait_for(self, selector, text=""):
        """The element, once it is there with that text and the page's scripts have run."""
        script = """
            const element = document.querySelector(arguments[0]);
            const isReady = document.readyState === "complete";
            return isReady && element?.textContent.includes(arguments[1]) ? element : null;
        """
        return self.wait_until(lambda: self.driver.execute_script(script, selector, text))

    def is_in_view(self, element):
        script = """
            const { top, bottom } = arguments[0].getBoundingClientRect();
            return 0 <= top && top < bottom && bottom <= innerHeight;
        """
        return self.driver.execute_script(script, element)

    def overflow(self):
        script = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
        return self.driver.execute_script(script)


class Chromium(Browser):
    driver_name = "chromedriver"
    where_to_get = "on Debian: chromium chromium-driver"

    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in (
            "headless",
            "no-sandbox",
            "disable-dev-shm-usage",
            "disable-background-networking",
            "disable-gpu",
        ):
            options.add_argument(f"--{flag}")
        service = webdriver.ChromeService(shutil.which(self.driver_name))
        super().__init__(webdriver.Chrome(options, service))

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def errors(self):
        """Those since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Firefox(Browser):
    """Its console, and a window as narrow as a phone, are reached only through WebDriver BiDi."""

    driver_name = "geckodriver"
    where_to_get = "firefox-esr from Debian, and geckodriver from conda-forge"

    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.enable_bidi = True
        service = webdriver.FirefoxService(shutil.which(self.driver_name))
        super().__init__(webdriver.Firefox(options, service))
        self._entries = []
        self.driver.script.add_javascript_error_handler(self._entries.append)
        self.driver.script.add_console_message_handler(self._entries.append)

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            self.driver.current_window_handle, {"width": width, "height": height}
        )

    def errors(self):
        """Those since the last call."""
        # Messages come in order, so this answer follows any that were on their way.
        self.driver.browsing_context.get_tree()
        errors = [entry.text for entry in self._entries if entry.level == "error"]
        self._entries.clear()
        return errors


@contextmanager
def running(kind: type[Browser]) -> Iterator[Browser]:
    browser = kind()
    with browser.driver:
        yield browser
