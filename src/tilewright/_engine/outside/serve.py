"""The outside process: it makes a solver, calls its methods, and sends back what they report."""

import importlib
import os
import pickle
import queue
import signal
import sys
import threading
from typing import IO, Any

MAKE, PART, END, FAULT = "make", "part", "end", "fault"


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the answers.
    requests = queue.SimpleQueue[Any]()
    threading.Thread(target=_work, args=(requests, answers), daemon=True).start()
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # The parent has gone, so even a busy solver ends here.


def _work(requests: "queue.SimpleQueue[Any]", answers: IO[bytes]) -> None:
    def send(kind: str, content: object = None) -> None:
        with lock:
            pickle.dump((kind, content), answers)
            answers.flush()

    lock, solver = threading.Lock(), None
    while True:
        method, arguments = requests.get()
        try:
            if method == MAKE:
                module, *rest = arguments
                solver = importlib.import_module(f"{__package__}.{module}").Solver(*rest)
            else:
                getattr(solver, method)(lambda *part: send(PART, part), *arguments)
            send(END)
        except Exception as error:
            send(FAULT, f"{type(error).__name__}: {error}")
