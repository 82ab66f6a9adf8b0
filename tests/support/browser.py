"""A real browser, and what the tests of pages ask of it."""

import base64
import os
import shutil
import subprocess

from selenium import webdriver

from tests.support.command import wait_for
from tests.support.needs import AXE


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--disable-sync"]
        flags += ["--disable-background-networking", "--disable-component-update"]
        for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        super().__init__(options, webdriver.ChromeService(shutil.which("chromedriver")))

    def open(self, path, address="", width=1400, scheme="light", height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.get("about:blank")
        self.get(path.as_uri() + address)

    def shown(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        )
        return self.execute_script(script, selector)

    def texts(self, selector):
        return self.execute_script(
            "return arguments[0].map(e => e.innerText)", self.shown(selector)
        )

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()

    def arrive(self, title):
        """A view is drawn a moment after its address is set."""
        wait_for(lambda: self.title.startswith(title), seconds=20)

    @property
    def focus(self):
        return self.switch_to.active_element

    def overflows(self):
        return self.execute_script(
            "const e = document.documentElement; return e.scrollWidth > e.clientWidth"
        )

    def violations(self):
        """Of axe-core's rules, its best practices included."""
        self.execute_script(AXE.read_text())
        found = self.execute_async_script("axe.run().then(arguments[0])")["violations"]
        return [(each["id"], each["nodes"][0]["html"]) for each in found]

    def printed(self, path):
        """The text of each page, on A4."""
        pdf = self.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})
        path.write_bytes(base64.b64decode(pdf["data"]))
        text = subprocess.run(
            ["pdftotext", "-layout", path, "-"], capture_output=True, text=True
        ).stdout
        return text.split("\f")[:-1]
