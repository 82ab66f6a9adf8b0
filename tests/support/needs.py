import os
import shutil
import subprocess
from functools import cache

from pipeline.errors import PipelineError
from pipeline.grader.sandbox.building import require_sandbox
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.sandbox.versions import missing_runner
from tests.support.command import ROOT

AXE = ROOT / ".venv/node_modules/axe-core/axe.min.js"


def tool_in_sandbox(name):
    """Return the path of an installed tool, as a sandboxed program would find it."""
    return shutil.which(name, path=load_languages({})[0].search_path())


@cache
def lacking(thing):
    """Why a test that needs this cannot run here."""
    if thing == "sandbox":
        try:
            return require_sandbox()
        except PipelineError as fault:
            return str(fault)
    if thing == "axe":
        return None if AXE.exists() else "axe-core is not installed: `make test` gets it with npm"
    if thing in ("pytest", "junit"):
        return missing_runner(next(e for e in load_languages({}) if e.test_runner.lower() == thing))
    if thing == "root":
        return None if os.geteuid() == 0 else "only root can make another user's file"
    if thing == "namespaces":
        command = ["unshare", "-Urm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]
        works = (
            shutil.which("unshare") and not subprocess.run(command, capture_output=True).returncode
        )
        return None if works else "user and mount namespaces are not available"
    return None if shutil.which(thing) else f"{thing} is not installed"
