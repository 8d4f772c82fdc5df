import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from galmorph_gui.errors import TrainingError
from galmorph_gui.progress import Monitor
from galmorph_gui.training.download import Remote, download

CONTENT = random.Random(0).randbytes(400_000)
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
        self.end_headers()
        self.wfile.write(CONTENT[start : 200_000 if len(self.server.starts) == 1 else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.has_ranges = [], True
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


def test_a_wrong_checksum_leaves_no_file(server, tmp_path):
    server.starts.append(0)
    with pytest.raises(TrainingError, match="checksum"):
        download([Remote(server.url, "0" * 32)], tmp_path, Monitor())
    assert not list(tmp_path.iterdir())
