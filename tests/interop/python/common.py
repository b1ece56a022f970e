"""What the Python servers share: the test's address, and a way to serve on a free port."""
import json
import os
import socket
import urllib.request

import uvicorn

TEST_URL = os.environ["TEST_URL"]


def ran(text: str) -> str:
    """Tells the test that a tool took effect."""
    urllib.request.urlopen(f"{TEST_URL}/ran", json.dumps(text).encode()).close()
    return text


def serve(app):
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"port {listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])
