import gzip
import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from galmorph_gui.errors import TrainingError
from galmorph_gui.progress import Monitor
from galmorph_gui.training.download import Remote, download

CONTENT = gzip.compress(random.Random(0).randbytes(400_000))
MD5 = hashlib.md5(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Breaks off its first answer half way."""

    def do_GET(self):
        start = (
            int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) * self.server.has_ranges
        )
        self.server.starts.append(start)
        self.send_response(206 if self.server.has_ranges else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.send_header("ETag", self.server.etag)
        self.end_headers()
        self.wfile.write(
            self.server.content[start : 200_000 if len(self.server.starts) == 1 else None]
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.has_ranges = [], True
        server.content, server.etag = CONTENT, '"unknown"'
        server.url = f"http://127.0.0.1:{server.server_port}/images.zip"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_broken_download_goes_on_and_is_fetched_only_once(server, tmp_path, has_ranges):
    server.has_ranges, remotes = has_ranges, [Remote(server.url, MD5)]
    with pytest.raises(TrainingError, match="go on where it stopped"):
        download(remotes, tmp_path, Monitor())
    for _ in range(2):
        assert download(remotes, tmp_path, Monitor())[0].read_bytes() == CONTENT
    assert len(server.starts) == 2 and (server.starts[1] > 100_000) == has_ranges


@pytest.mark.parametrize("known_by", ["the program", "the server", "the file"])
def test_one_wrong_bit_leaves_no_file(server, tmp_path, known_by):
    server.starts.append(0)
    server.etag = f'"md5:{MD5}"' if known_by == "the server" else server.etag
    url = server.url + ".gz" * (known_by == "the file")
    remotes = [Remote(url, MD5 if known_by == "the program" else None)]
    server.content = CONTENT[:999] + bytes([CONTENT[999] ^ 1]) + CONTENT[1000:]
    with pytest.raises(TrainingError, match="checksum"):
        download(remotes, tmp_path, Monitor())
    assert not list(tmp_path.iterdir())
    server.content = CONTENT
    assert download(remotes, tmp_path, Monitor())[0].read_bytes() == CONTENT
