"""Exact checks, which need no model: what a translation must carry over from its source."""

from directqe.checks.glossary import Glossary
from directqe.checks.issue import Issue
from directqe.checks.markup import markup_issues
from directqe.checks.numbers import number_issues


def find_issues(src: str, mt: str, glossary: Glossary | None = None, *, is_plural_form: bool = False) -> list[Issue]:
    terms = glossary.issues(src, mt) if glossary else []
    return [*markup_issues(src, mt, is_plural_form), *number_issues(src, mt), *terms]
