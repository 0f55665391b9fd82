"""Loopback servers: the real GBD software, and a tiny one that misbehaves on request."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# GBD's `serve` listens on every interface, so its call of waitress is pointed at loopback.
_GBD = """
import json, os, sys, waitress
from gbd_core.api import GBD
from gbd_server import server

def on_loopback(app, **_):
    listener = waitress.create_server(app, host="127.0.0.1", port=0)
    print(listener.effective_port, flush=True)
    os.dup2(2, 1)
    listener.run()

for name in ("local.db", "meta.db"):
    open(name, "w").close()
with GBD(["local.db", "meta.db"]) as gbd:
    gbd.create_feature("local", None, "local")
    defaults = dict(filename=None, track=None, family="empty", result="unknown")
    for feature, default in defaults.items():
        gbd.create_feature(feature, default, "meta")
    for hash, values in json.loads(sys.argv[1]).items():
        for feature, value in values.items():
            gbd.set_values(feature, value, [hash])
waitress.serve = on_loopback
server.serve(GBD([os.path.abspath("local.db"), os.path.abspath("meta.db")]), logdir=".")
"""


@contextmanager
def real_server(folder, features_as_json):
    command = [sys.executable, "-c", _GBD, features_as_json]
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            port = process.stdout.readline()
            assert port, (folder / "server.log").read_text()
            yield f"http://127.0.0.1:{int(port)}"
        finally:
            process.kill()


def reply(body=b"", status=200, cut=None, stall=0, **headers):
    """An answer that honours Range, and may stop after `cut` bytes and then hang."""

    def send(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        request.send_response(206 if start and status == 200 else status)
        for name, value in {"Content-Length": len(body) - start, **headers}.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body[start:cut])
        time.sleep(stall)

    return send


class Scripted(ThreadingHTTPServer):
    """`script` gives each path its answers in turn; the last one repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.requests.append((path, self.headers.get("Range"), time.monotonic()))
        answers = self.server.script.get(path, [reply(status=404)])
        (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def log_message(self, *_):
        pass
