"""A loopback HTTP server whose answers a test writes."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Exchange(BaseHTTPRequestHandler):
    def answer(self):
        length = int(self.headers.get("Content-Length", 0))
        self.body = json.loads(self.rfile.read(length)) if length else None
        self.server.seen.append(self)
        with suppress(ConnectionError):
            self.server.script(self)

    do_GET = do_HEAD = do_POST = answer

    def reply(self, content=b"", status=200, headers=None, cut_at=None):
        """`cut_at` drops the connection after that many bytes."""
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data[:cut_at])

    def log_message(self, *_):
        pass


@contextmanager
def scripted_server(script):
    """Yields the server, with its `url` and the requests that it has `seen`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Exchange) as server:
        server.script, server.seen, server.url = script, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
