"""The templates of the training report and of the review page, which share `base.html`."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from directqe.example import with_gaps
from directqe.text.display import inert


def template(name: str) -> Template:
    environment = Environment(loader=PackageLoader("directqe.report", "."), autoescape=True, undefined=StrictUndefined)
    environment.filters["inert"], environment.globals["with_gaps"] = inert, with_gaps
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template(name)
