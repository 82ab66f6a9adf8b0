"""Runs `pipeline review`, and makes the requests that its page makes."""

import http.client
import json
import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.support.command import PIPELINE, environment, wait_for
from tests.support.forking import Forked, can_fork


class Review:
    """A running server. With `may_fork`, it is forked after the imports, to start sooner."""

    def __init__(self, folder, *options, may_fork=True):
        arguments = list(map(str, ["review", folder, "--no-browser", *options]))
        self._streams = TemporaryDirectory()
        out, self._errors = (Path(self._streams.name, name) for name in ("stdout", "stderr"))
        with open(out, "w") as stdout, open(self._errors, "w") as stderr:
            if may_fork and can_fork(environment()):
                streams = [os.devnull, out, self._errors]
                self.process = Forked(arguments, ".", environment(), streams)
            else:
                self.process = subprocess.Popen(
                    [PIPELINE, *arguments], stdout=stdout, stderr=stderr, env=environment()
                )
        wait_for(lambda: "\n" in out.read_text() or self.process.poll() is not None)
        self.address = out.read_text().strip()
        assert self.address, self._errors.read_text()
        parts = urlsplit(self.address)
        self.port, self.query = parts.port, {"token": parse_qs(parts.query)["token"][0]}
        self.load()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
        wait_for(lambda: self.process.poll() is not None)
        said = self._errors.read_text()
        self._streams.cleanup()
        assert "Traceback" not in said, said

    def as_uri(self):
        return self.address

    def load(self):
        page = self.ask("/").body.decode()
        self.data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.S)[1])
        self.names = [each["name"] for each in self.data["students"]]
        self.query["grading"] = self.data["review"]["state"]["grading"]

    def ask(self, path, body=None, headers=(), **query):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        connection.request(
            "GET" if body is None else "POST",
            f"{path}?{urlencode(self.query | query)}",
            None if body is None else json.dumps(body),
            {"Content-Type": "application/json", **dict(headers)},
        )
        response = connection.getresponse()
        response.body = response.read()
        if response.getheader("Content-Type") == "application/json":
            response.json = json.loads(response.body)
        connection.close()
        return response

    def mark(self, name, problem, version=None, **mark):
        """Give a mark. Unless a `version` is given, the page has seen the last one."""
        student = self.names.index(name)
        if version is None:
            held = self.ask("/state").json["marks"].get(f"{student}:{problem}")
            version = held["version"] if held else ""
        change = {"student": student, "problem": problem, "version": version, "mark": mark}
        return self.ask("/marks", {"changes": [change]})

    def run(self, name, exercise, file, text=None):
        student = self.names.index(name)
        at = [each["name"] for each in self.data["review"]["files"][student]].index(file)
        edits = {} if text is None else {at: text}
        trial = {"student": student, "exercise": exercise, "file": at, "edits": edits}
        return self.ask("/run", trial).json

    def wait_for_reports(self):
        """Return why they could not be written, or ""."""
        wait_for(lambda: not self.ask("/reports").json["areBehind"])
        return self.ask("/reports").json["fault"]
