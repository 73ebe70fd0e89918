"""Writing systems, which show when the source and the translation have changed places."""

from collections.abc import Sequence
from functools import cache

import regex
from langcodes import Language

from directqe.errors import unexpected
from directqe.text.languages import Languages, pair_name, standard_tag

SAMPLE_PAIRS = 1000  # enough to judge a file by
_PLAIN_SHARE = 0.8  # of the pairs that show a direction
_UNICODE_SCRIPTS = {"Hans": ["Han"], "Hant": ["Han"], "Jpan": ["Han", "Hira", "Kana"], "Kore": ["Hang"]}


def check_sides(pairs: Sequence[tuple[str, str]], languages: Languages, where: object) -> None:
    """Refuse pairs whose sources are plainly in the target's script, and whose translations are in the source's."""
    source_script, target_script = map(_letters_of, languages)
    if not source_script or not target_script:
        return

    def leaning(text: str) -> int:
        """Above 0 if the text has more letters of the source's script, and below if more of the target's."""
        return len(source_script.findall(text)) - len(target_script.findall(text))

    leanings = [(leaning(src), leaning(mt)) for src, mt in pairs[:SAMPLE_PAIRS]]
    swapped = sum(src < 0 < mt for src, mt in leanings)
    in_order = sum(mt < 0 < src for src, mt in leanings)
    if swapped > _PLAIN_SHARE * (swapped + in_order) and 2 * swapped > len(leanings):
        found = f"each side in the other's script, in {swapped} of the first {len(leanings)} pairs"
        raise unexpected(where, pair_name(languages), f"{found}. Swap the two sides, or name the pair the other way.")


@cache
def _letters_of(tag: str | None) -> regex.Pattern[str] | None:
    if not (tag := standard_tag(tag)):
        return None
    script = Language.get(tag).maximize().script or ""
    try:
        return regex.compile("|".join(rf"\p{{Script={name}}}" for name in _UNICODE_SCRIPTS.get(script, [script])))
    except regex.error:  # a script that Unicode does not know by this code
        return None
