"""TER (Snover et al., 2006): word edits, where moving a phrase counts as one. Shifts are found greedily."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz.distance import Levenshtein

from directqe.text.edit_distance import Steps, edit_steps, numbered

_LONGEST_SHIFT, _FURTHEST_SHIFT = 10, 50  # words, as in tercom
# The search ends after this many tried shifts, as sacrebleu's does. Only a long, much edited segment has so many.
_MOST_TRIALS = 1000
_MOST_CELLS = 20_000_000  # of edit-distance tables: five alignments of the longest segment

Shift = tuple[int, int, int]  # the phrase's start and length, and the place before which it goes


def edit_count(mt: Sequence[str], pe: Sequence[str]) -> int:
    """Never more than the plain edit distance, as a shift is made only if it saves an edit."""
    ours, theirs = numbered(mt, pe)
    distance, shifts, trials_left = Levenshtein.distance(ours, theirs), 0, _MOST_TRIALS
    while distance > 1 and shifts * len(ours) * len(theirs) < _MOST_CELLS:
        trials = list(islice(_shifts(ours, theirs, edit_steps(ours, theirs)), trials_left))
        trials_left -= len(trials)
        distances = {shift: Levenshtein.distance(_shifted(ours, *shift), theirs) for shift in trials}
        best = min(distances, key=lambda shift: (distances[shift], -shift[1], shift[0], shift[2]), default=None)
        if best is None or distances[best] >= distance:
            break
        ours, distance, shifts = _shifted(ours, *best), distances[best], shifts + 1
    return distance + shifts


def _shifts(mt: list[int], pe: list[int], steps: Steps) -> Iterator[Shift]:
    """Moves of a phrase that is wrong where it stands, to where the post-edit has it and the MT does not."""
    matched = [(i, j) for i, j in steps if i is not None and j is not None and mt[i] == pe[j]]
    right_in_mt, right_in_pe = {i for i, _ in matched}, {j for _, j in matched}
    places = _places_in_mt(steps)
    for start, pe_start, length in _shared_phrases(mt, pe):
        if right_in_mt.issuperset(range(start, start + length)):
            continue
        if right_in_pe.issuperset(range(pe_start, pe_start + length)):
            continue
        if not start < places[pe_start + 1] <= start + length:
            yield from ((start, length, place) for place in dict.fromkeys(places[pe_start : pe_start + length + 1]))


def _places_in_mt(steps: Steps) -> list[int]:
    """For each count of the post-edit's first words, how many of the MT's are aligned up to there."""
    places, passed = [0], 0
    for i, j in steps:
        passed += i is not None
        if j is not None:
            places.append(passed)
    return places


def _shared_phrases(mt: list[int], pe: list[int]) -> Iterator[tuple[int, int, int]]:
    """The start in each side, and the length, of every phrase that both have nearby."""
    for start, word in enumerate(mt):
        for pe_start in range(max(start - _FURTHEST_SHIFT, 0), min(start + _FURTHEST_SHIFT + 1, len(pe))):
            if pe[pe_start] != word:
                continue
            pairs = zip(mt[start : start + _LONGEST_SHIFT], pe[pe_start : pe_start + _LONGEST_SHIFT], strict=False)
            for length, (ours, theirs) in enumerate(pairs, start=1):
                if ours != theirs:
                    break
                yield start, pe_start, length


def _shifted(words: list[int], start: int, length: int, place: int) -> list[int]:
    phrase, rest = words[start : start + length], words[:start] + words[start + length :]
    if place > start + length:
        place -= length
    return rest[:place] + phrase + rest[place:]
