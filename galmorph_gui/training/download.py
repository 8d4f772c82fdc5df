"""Fetch the Galaxy Zoo 2 release. A download that was cut off goes on where it stopped."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3

from galmorph_gui.errors import TrainingError
from galmorph_gui.progress import Monitor


class Remote(NamedTuple):
    url: str
    md5: str | None = None  # otherwise the one that the server announces, if any

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


_ZENODO = "https://zenodo.org/records/3565489/files"
GZ2_RELEASE = [
    Remote("https://gz2hart.s3.amazonaws.com/gz2_hart16.csv.gz"),
    Remote(f"{_ZENODO}/gz2_filename_mapping.csv"),
    Remote(f"{_ZENODO}/images_gz2.zip", "bc647032d31e50c798770cf4430525c7"),
]
_MEGABYTE = 1 << 20


def download(remotes: Sequence[Remote], folder: Path, monitor: Monitor) -> list[Path]:
    for remote in remotes:
        target = folder / remote.name
        partial = folder / f"{remote.name}.part"
        if target.exists():
            continue
        try:
            folder.mkdir(parents=True, exist_ok=True)
            announced = _fetch(remote, partial, monitor)
            if not _is_intact(partial, remote.md5 or announced, monitor):
                partial.unlink()
                raise TrainingError(f"{remote.name} arrived with the wrong checksum: try again.")
            partial.replace(target)
        except urllib3.exceptions.HTTPError as error:
            raise TrainingError(
                f"{remote.name} could not be downloaded: check the connection and try again, "
                f"and it will go on where it stopped. ({error})"
            ) from error
        except OSError as error:
            raise TrainingError(f"{target} cannot be written: {error.strerror}.") from error
    return [folder / remote.name for remote in remotes]


def _fetch(remote: Remote, partial: Path, monitor: Monitor) -> str | None:
    """Gives the MD5 that Zenodo puts in a file's ETag."""
    have = partial.stat().st_size if partial.exists() else 0
    with (
        _connections(remote.url) as pool,
        pool.request(
            "GET",
            remote.url,
            headers={"Range": f"bytes={have}-"},
            preload_content=False,
            timeout=15,
        ) as response,
    ):
        if response.status == 416 and response.headers.get("Content-Range") == f"bytes */{have}":
            return None  # it is all here
        if response.status not in (200, 206):
            raise urllib3.exceptions.HTTPError(f"the server answered {response.status}")
        have = have if response.status == 206 else 0  # the server may ignore the range
        total = have + int(response.headers.get("Content-Length", 0))
        with partial.open("ab" if have else "wb") as file:
            for chunk in response.stream(1 << 16, decode_content=False):
                have += file.write(chunk)
                monitor.report(
                    f"Downloading {remote.name} (MB)", have // _MEGABYTE, total // _MEGABYTE
                )
        announced = re.search(r"md5:(\w{32})", response.headers.get("ETag", ""))
    return announced[1] if announced else None


def _connections(url: str) -> urllib3.PoolManager:
    address = urllib3.util.parse_url(url)
    proxy = getproxies().get(str(address.scheme))
    if proxy and not proxy_bypass(str(address.host)):
        return urllib3.ProxyManager(proxy, ca_certs=certifi.where())
    return urllib3.PoolManager(ca_certs=certifi.where())


def _is_intact(partial: Path, md5: str | None, monitor: Monitor) -> bool:
    if partial.stem.endswith(".gz"):  # which carries its own CRC-32
        try:
            with gzip.open(partial) as packed:
                while packed.read(_MEGABYTE):
                    monitor.check()
        except gzip.BadGzipFile, EOFError, zlib.error:
            return False
    return md5 is None or _md5(partial, monitor) == md5


def _md5(path: Path, monitor: Monitor) -> str:
    digest, total = hashlib.md5(usedforsecurity=False), path.stat().st_size // _MEGABYTE
    with path.open("rb") as file:
        while chunk := file.read(_MEGABYTE):
            digest.update(chunk)
            monitor.report("Checking the download (MB)", file.tell() // _MEGABYTE, total)
    return digest.hexdigest()
