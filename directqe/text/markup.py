"""What a translation must copy and not translate: inline tags, placeholders, URLs and e-mail addresses."""

import re

# Each repetition that could be tried from many places is bounded, so that no line takes quadratic time.
_TAG = r"</?[A-Za-z0-9][A-Za-z0-9_:.-]{0,60}(?:\s[^<>=]{1,200}=[^<>]{1,1000})?\s?/?>"
_ENTITY = r"&(?:[A-Za-z]{2,10}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});"
_PRINTF = r"(?<!\d)%(?:(?:\d{1,2}\$|\(\w{1,60}\))?[-+#]?\d{0,3}(?:\.\d{1,2})?(?:ll?|[hz])?[sdiufFeEgGxXcr@]|\d{1,2})"
_BRACES = r"\{\{[^{}]{1,200}\}\}|[$%]?\{[\w.\[\]$-]{0,100}(?:[:!,][^{}]{1,60})?\}"
_URL_CHARACTER = (
    r"[^\s<>\"“”«»\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef]"  # unspaced text may follow at once
)
_URL = rf"(?:(?:https?|ftp)://|(?<![A-Za-z])www\.){_URL_CHARACTER}{{0,2000}}[^\W\u0e00-\uffef]/?"
_EMAIL = r"(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}"

_KINDS = {"tag": _TAG, "entity": _ENTITY, "url": f"{_URL}|{_EMAIL}", "placeholder": f"{_PRINTF}|{_BRACES}"}
MARKUP = re.compile("|".join(_KINDS.values()))
MARKUP_BY_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
MAY_HAVE_MARKUP = re.compile(r"[<&%{@]|://|www\.")  # far quicker, and false for most sentences
