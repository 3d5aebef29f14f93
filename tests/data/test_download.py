import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


def archive(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        for name in names:
            file.writestr(name, "b1 REF x1\n")
    return content.getvalue()


@pytest.fixture
def download(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            found = self.path == "/exp_data_3.0.0.zip" and served["body"] is not None
            self.send_response(200 if found else 404)
            self.send_header("Content-Length", str(len(served["body"] or b"") + served["missing"]))
            self.end_headers()
            self.wfile.write(served["body"] or b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def run(body, missing=0):
            served.update(body=body, missing=missing)
            url = f"http://127.0.0.1:{server.server_port}"
            return cli("download", "3.0.0", "--url", url, "--output", tmp_path / "pmb")

        yield run
        server.shutdown()


@pytest.mark.parametrize("top", ["", "pmb_exp_data_3.0.0/"])
def test_the_release_is_unpacked_once(top, download, tmp_path):
    status, _, progress = download(archive(f"{top}en/gold/dev.txt", f"{top}de/gold/dev.txt"))
    assert status == 0 and "100%" in progress
    assert (tmp_path / "pmb/de/gold/dev.txt").read_text() == "b1 REF x1\n"
    assert [path.name for path in tmp_path.iterdir()] == ["pmb"]
    assert "already holds a release" in download(None)[1]


@pytest.mark.parametrize(
    ("body", "missing", "message"),
    [
        (None, 0, "HTTP Error 404"),
        (archive("en/gold/dev.txt"), 99, "the connection closed"),
        (b"<html>", 0, "not a whole zip archive"),
        (archive("en/gold/dev.txt").replace(b"REF", b"FER"), 0, "not a whole zip archive"),
        (archive("README"), 0, "has no folder en/gold"),
    ],
    ids=range(5),
)
def test_a_failure_leaves_nothing(body, missing, message, download, tmp_path):
    status, _, messages = download(body, missing)
    assert status == 2 and message in messages
    assert list(tmp_path.iterdir()) == []
