"""A server on loopback that keeps what is posted to it, as a collector or a webhook's receiver does."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Post:
    path: str
    headers: dict
    body: bytes


@dataclass
class Receiver:
    statuses: list  # one for each post, and the last repeats
    url: str = ""
    posts: list = field(default_factory=list)
    may_reply: threading.Event = field(default_factory=threading.Event)


@contextmanager
def receiving(*statuses):
    receiver = Receiver(list(statuses) or [200])
    receiver.may_reply.set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status = receiver.statuses.pop(0) if len(receiver.statuses) > 1 else receiver.statuses[0]
            receiver.posts.append(Post(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
            receiver.may_reply.wait()
            self.send_response(status)
            self.send_header("location", f"{receiver.url}/elsewhere")
            self.send_header("content-length", "0")
            self.end_headers()

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        receiver.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.may_reply.set()
            server.shutdown()
