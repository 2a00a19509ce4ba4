"""A web server on the loopback interface that can misbehave as real ones do."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from audio.recognition.download import RemoteFile


class FileServer:
    def __init__(self):
        self.files = {}
        self.requests = []  # (name, first byte asked for)
        self.most_bytes = []  # for the next responses: how much is sent before the connection drops
        self.ranges = True
        self.statuses = []  # for the next responses: an error to give
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, name):
        return f"http://127.0.0.1:{self._server.server_port}/{name}"

    def offer(self, name, content):
        self.files[name] = content
        return RemoteFile((self.url(name),), hashlib.sha256(content).hexdigest())

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                name = self.path[1:]
                start = int(self.headers.get("Range", "bytes=0-")[6:-1])
                server.requests.append((name, start))
                if server.statuses:
                    self.send_error(server.statuses.pop(0))
                elif name not in server.files:
                    self.send_error(404)
                elif server.ranges and start >= len(server.files[name]) > 0:
                    self.send_error(416)
                else:
                    self._send(server.files[name], start if server.ranges else 0)

            def _send(self, content, start):
                self.send_response(206 if start else 200)
                self.send_header("Content-Length", str(len(content) - start))
                if start:
                    self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
                self.end_headers()
                self.wfile.write(content[start:][: server.most_bytes.pop(0) if server.most_bytes else None])

            def log_message(self, *_):
                pass

        return Handler
