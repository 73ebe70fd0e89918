"""Our side of the race with OpenVINO: a shipped model, as a user's program calls it."""

import sys
from functools import cache

import directqe
from benchmarks.mlqe_pe import dev_accuracy
from benchmarks.worker import Rows, Work, serve

load = cache(directqe.load)


def predict(rows: Rows, name: str, precision: str = "auto") -> Work:
    model = load(name, precision=precision)
    model.predict(rows[:2], pair="en-zh")
    model.members[0].backbone.vocabulary.word.cache_clear()  # or later turns would find the words split already
    return lambda: model.predict(rows, pair="en-zh")


def accuracy(name: str, precision: str) -> Work:
    return lambda: dev_accuracy(load(name, precision=precision), sys.argv[1] or None)


if __name__ == "__main__":
    serve({"predict": predict, "accuracy": accuracy})
