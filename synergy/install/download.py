"""Fetches one build, and hands it over only if its SHA-256 is the catalogue's."""

import hashlib
import http.client
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from synergy import __version__
from synergy.errors import SynergyError
from synergy.install.catalogue import Build
from synergy.progress import Progress

PAUSES = (0, 0.5, 2)
PATIENCE = 30
LARGEST = 2 << 30


class _NotThere(Exception):
    pass


def addresses(build: Build, mirror: str | None) -> list[str]:
    """A mirror holds the makers' whole paths, or just the files. With one, the makers are never asked."""
    if not mirror:
        return [build.url]
    base = (mirror if "://" in mirror else Path(mirror).absolute().as_uri()).rstrip("/")
    path = urlsplit(build.url).path
    return list(dict.fromkeys((base + path, f"{base}/{path.rpartition('/')[2]}")))


def download(build: Build, mirror: str | None, target: Path, label: str, progress: Progress) -> None:
    cause = ""
    for address in addresses(build, mirror):
        for pause in PAUSES:
            if pause:
                progress.note(f"{label}: {cause}. Trying again.")
                time.sleep(pause)
            try:
                if _fetch(address, build, target, label, progress) == build.sha256.lower():
                    return
                cause = f"the SHA-256 of {address} is not the catalogue's, so it was not unpacked"
            except _NotThere:
                cause = cause or f"{address.rpartition('/')[2]} is not there, at {mirror or address}"
                break
            except (OSError, ValueError, http.client.HTTPException) as error:
                cause = f"the download of {address} failed ({getattr(error, 'reason', None) or error})"
    raise SynergyError(cause)


def _fetch(address: str, build: Build, target: Path, label: str, progress: Progress) -> str:
    request = urllib.request.Request(address, headers={"User-Agent": f"synergy-chess/{__version__}"})
    try:
        response = urllib.request.urlopen(request, timeout=PATIENCE)
    except urllib.error.URLError as error:
        if getattr(error, "code", 0) in (403, 404, 410) or isinstance(error.reason, FileNotFoundError):
            raise _NotThere from None
        raise
    digest, received = hashlib.sha256(), 0
    with response, target.open("wb") as file:
        promised = int(response.headers.get("Content-Length") or 0)
        progress.begin(f"{label}, kB", (promised or build.size or 0) // 1000)
        while chunk := response.read(1 << 16):
            received += len(chunk)
            if received > (build.size or LARGEST):
                return ""
            digest.update(chunk)
            file.write(chunk)
            progress.advance(received // 1000 - progress.done)
    if received < promised:
        raise OSError(f"it broke off after {received} of {promised} bytes")
    return digest.hexdigest()
