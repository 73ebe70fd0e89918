"""Tagged sentences for the terminal."""

from collections.abc import Sequence

from rich.text import Text

from directqe.example import with_gaps
from directqe.text.display import inert


def marked(words: Sequence[str], tags: Sequence[bool] | None = None, gaps: Sequence[bool] | None = None) -> Text:
    """BAD words in red brackets, so that they show without colour too, and a caret where words are missing."""
    parts = [
        Text("‸", "bold yellow") if word is None else Text(f"[{inert(word)}]", "red") if bad else Text(inert(word))
        for word, bad in with_gaps(words, tags, gaps)
    ]
    return Text(" ").join(parts)
