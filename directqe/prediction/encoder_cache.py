"""The encoders of the shipped models, which come from the Hugging Face Hub on first use and then stay on disk."""

import logging
from pathlib import Path

from filelock import FileLock

from directqe.prediction.locate import StoredMember

log = logging.getLogger(__name__)


def ready_backbone(member: StoredMember) -> Path:
    folder, settings = member.backbone_folder, member.settings
    if member.is_shipped and settings.kind == "pretrained" and not folder.exists():
        from directqe.models.importing import import_encoder  # transformers takes seconds to import

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():  # another process may have held the lock
                log.info("Fetching the encoder %s, this once, into %s", settings.name, folder)
                import_encoder(name=settings.name, revision=settings.revision, out=folder)
    return folder
