"""Users' text made safe to show: it stays text in a terminal and in a spreadsheet."""

import re

# Control characters but for tab and newline, the line separators, and the overrides of writing direction
_LIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e]")


def inert(text: str) -> str:
    """With characters that a terminal would act on spelled out. Inside a JSON string, they mean the same."""
    return _LIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def spreadsheet_cell(text: str) -> str:
    """On one line, and behind an apostrophe if a spreadsheet would take it for a formula."""
    text = inert(re.sub("[\t\n]", " ", text))
    is_number = re.fullmatch(r"-\d+([.,]\d+)?([eE][-+]?\d+)?", text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number else text
