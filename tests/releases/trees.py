"""Moves and packs trees of files, each a dictionary from a path to its text or bytes."""

import io
import tarfile
import zipfile


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files):
    """Return a zip whose bytes are the same on every run, since records hold its digest."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def tarred(files):
    """Return a tar of texts whose bytes are the same on every run."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
