"""From the config to what the rules need: each job's input paths, and just the settings that shape its result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from directqe.data.locations import download_name
from directqe.workflow.layout import Layout
from directqe.workflow.model_plan import ModelPlan
from directqe.workflow.pair_plan import PairPlan, existing
from directqe.workflow.settings import Settings, settings

# For config.yaml's encoders. They are kept here, as a backbone whose name is overridden must not inherit a commit.
_PINNED_REVISIONS = {
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/LaBSE": "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


class Plan(Layout):
    """A method that takes `w` is for a rule's input or params function, and `w` is the job's wildcards."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        super().__init__(overrides)
        config = self.config
        self.models = {model.name: model for model in config.possible_models()}
        files = ["eval.json", "report.html", *(["distilled/eval.json"] if config.distill.enabled else [])]
        if config.distill.teacher == "start_from":
            files = ["distilled/eval.json"]
        self.targets = [self.path(model.name, file) for model in config.default_models() for file in files]
        locations = [location for pair in config.pairs for location in pair.locations]
        self.fetched = {download_name(location): location for location in locations}
        self.uses_sample = all(location.url.startswith("sample/") for location in locations)

    def pair(self, w: Any) -> PairPlan:
        return PairPlan(self, w.pair)

    def model(self, w: Any) -> ModelPlan:
        return ModelPlan(self, self.models[w.model])

    def archive(self, w: Any) -> list[str]:
        location = self.fetched[w.name]
        return [] if location.is_remote else existing([Path(location.url).expanduser()])

    def encoder_name(self, w: Any) -> str:
        return str(self.backbones[w.backbone].model_dump()["name"])

    def encoder_folder(self, w: Any) -> list[str]:
        folder = Path(self.encoder_name(w)).expanduser()
        return [str(folder)] if folder.is_dir() else []

    def encoder_settings(self, w: Any) -> Settings:
        if self.encoder_folder(w):
            return settings("import_encoder", identity=None)
        name, revision = self.encoder_name(w), self.backbones[w.backbone].model_dump()["revision"]
        return settings("import_encoder", identity=name, revision=revision or _PINNED_REVISIONS.get(name))
