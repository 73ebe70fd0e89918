"""What was found in a translation, in words for the person who has to mend it."""

from directqe.checks.issue import Issue
from directqe.formats.record import Remark
from directqe.prediction.result import Prediction

_NAMES = {"number": "number", "placeholder": "placeholder", "tag": "tag", "url": "address"}


def findings(prediction: Prediction) -> list[tuple[str, str]]:
    """The kind and the explanation of each: the issues, and a risk that makes the translation critical by itself."""
    if prediction["src"].strip() and not prediction["mt"].strip():
        return [("untranslated", "There is no translation.")]
    found = [(issue["kind"], _explained(issue)) for issue in prediction["issues"]]
    if prediction["critical"] and not any(issue["critical"] for issue in prediction["issues"]):
        found.insert(0, ("meaning", f"The meaning may be seriously wrong (risk {prediction['risk']:.0%})."))
    return found


def explanation(prediction: Prediction) -> str:
    return " ".join(sentence for _, sentence in findings(prediction))


def remark(prediction: Prediction) -> Remark:
    doubtful = " | ".join(span["text"] for span in prediction["spans"] or [])
    text = f"{explanation(prediction)} {f'Check: {doubtful}' if doubtful else ''}".strip()
    return Remark(prediction["score"], prediction["verdict"], bool(prediction["critical"]), text)


def _explained(issue: Issue) -> str:
    if issue["kind"] == "term":
        return f'The term "{issue["text"]}" is not translated as in the glossary.'
    fault = "is missing from the translation" if issue["side"] == "src" else "does not match the source"
    return f"The {_NAMES[issue['kind']]} {issue['text']} {fault}."
