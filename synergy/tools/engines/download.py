"""Fetches one build, and hands it over only if its SHA-256 is the catalogue's."""

import hashlib
import http.client
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from synergy import __version__
from synergy.tools import terminal
from synergy.tools.engines.catalogue import Build
from synergy.tools.errors import ToolError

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


def download(build: Build, mirror: str | None, target: Path, label: str) -> None:
    cause = ""
    for address in addresses(build, mirror):
        for pause in PAUSES:
            if pause:
                terminal.note(f"{label}: {cause}. Trying again.")
                time.sleep(pause)
            try:
                if _fetch(address, build, target, label) == build.sha256.lower():
                    return
                cause = f"the SHA-256 of {address} is not the catalogue's, so it was not unpacked"
            except _NotThere:
                cause = cause or f"{address.rpartition('/')[2]} is not there, at {mirror or address}"
                break
            except (OSError, ValueError, http.client.HTTPException) as error:
                cause = f"the download of {address} failed ({getattr(error, 'reason', None) or error})"
    raise ToolError(cause)


def _fetch(address: str, build: Build, target: Path, label: str) -> str:
    request = urllib.request.Request(address, headers={"User-Agent": f"synergy-chess/{__version__}"})
    try:
        response = urllib.request.urlopen(request, timeout=PATIENCE)
    except urllib.error.URLError as error:
        if getattr(error, "code", 0) in (403, 404, 410) or isinstance(error.reason, FileNotFoundError):
            raise _NotThere from None
        raise
    digest, received = hashlib.sha256(), 0
    columns = (TextColumn(label, markup=False), BarColumn(), DownloadColumn(), TransferSpeedColumn())
    with response, target.open("wb") as file, Progress(*columns, console=terminal.err) as bar:
        promised = int(response.headers.get("Content-Length") or 0)
        task = bar.add_task(label, total=promised or build.size)
        while chunk := response.read(1 << 16):
            received += len(chunk)
            if received > (build.size or LARGEST):
                return ""
            digest.update(chunk)
            file.write(chunk)
            bar.advance(task, len(chunk))
    if received < promised:
        raise OSError(f"it broke off after {received} of {promised} bytes")
    return digest.hexdigest()
