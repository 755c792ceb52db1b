"""Retake the picture in the README: python -m benchmarks.picture SPEECHES.

SPEECHES is the folder of State of the Union addresses, or a database that already holds them.
It needs Chromium and its driver.
"""

import shutil
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from selenium import webdriver
from werkzeug.serving import make_server

import wsdengine
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

_PICTURE = Path(__file__).parents[1] / "docs" / "explorer.png"
_PAGE = "word?word=power&pos=n"
_WIDTH = 1180
_LINES_SHOWN = 6


def main(speeches: Path, picture: Path = _PICTURE) -> None:
    with TemporaryDirectory() as folder:
        db = speeches
        if speeches.is_dir():
            db = Path(folder, "speeches.db")
            wsdengine.annotate(
                speeches, name_pattern="{year}-{president}", corpus="speeches", db=db
            )
        app = create_app(Site(db, None, read_only=False), Guard(True, None))
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        _take(f"http://127.0.0.1:{server.port}/{_PAGE}", picture)
        server.shutdown()


def _take(address: str, picture: Path) -> None:
    """The picture ends beneath the first few examples."""
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "hide-scrollbars", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:

        def resize(height: int) -> None:
            metrics = {"width": _WIDTH, "height": height, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

        resize(1000)
        browser.get(address)
        last = browser.find_elements("css selector", ".lines tr")[_LINES_SHOWN - 1].rect
        resize(round(last["y"] + last["height"]))
        browser.save_screenshot(picture)


if __name__ == "__main__":
    typer.run(main)
