"""Run the web application, in one process or in several."""

import os
import signal
import sys
from socket import socket
from tempfile import TemporaryDirectory

from uvicorn import Config, Server
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from truism.settings import Settings


def run(settings: Settings) -> None:
    # Requests have a thread each, so torch's and NumPy's own threads would only fight them for the cores.
    # Both read this when they are imported, which has not happened yet.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    config = Config(
        "truism.web.app:create_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        root_path=settings.root_path,
        access_log=settings.access_log,
        ws="none",
        timeout_graceful_shutdown=20,
        timeout_worker_healthcheck=60,  # a worker that is importing torch answers late
    )
    # uvicorn raises the signal again once it has drained, which by default would skip all cleaning up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with config.bind_socket() as listener:
        if settings.workers == 1:
            Server(config).run([listener])
        else:
            _supervise(config, listener)


def _supervise(config: Config, listener: socket) -> None:
    supervisor = Multiprocess(config, [listener])
    with TemporaryDirectory(prefix="truism-") as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        sys.exit(STARTUP_FAILURE)
