"""`directqe serve`."""

import os
import socket
import sys

from directqe.cli.scorer import Scorer
from directqe.errors import DirectQEError


def serve(scorer: Scorer, host: str, port: int) -> None:
    try:
        import uvicorn

        from directqe.service.app import create_app
        from directqe.service.guards import is_loopback
    except ModuleNotFoundError as error:
        raise DirectQEError(f"serve needs {error.name}, of the extra `serve`: pip install fastapi uvicorn") from None
    if not (token := os.environ.get("DIRECTQE_TOKEN")) and not is_loopback(host):
        raise DirectQEError(f"Other machines can reach {host}, so set a secret in DIRECTQE_TOKEN for them to send.")
    is_ipv6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer's body waits 40 ms
        server = uvicorn.Server(uvicorn.Config(create_app(scorer.model, token), log_level="warning"))
        address = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
        print(f"Serving {address}/predict. It is described at {address}/docs", file=sys.stderr)
        server.run([listener])
