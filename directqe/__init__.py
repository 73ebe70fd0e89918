"""Machine-translation quality estimation by the DirectQE method."""

from pathlib import Path
from typing import TYPE_CHECKING

from directqe.errors import DirectQEError

if TYPE_CHECKING:
    from directqe.prediction.model import Model

__all__ = ["DirectQEError", "__version__", "load"]
__version__ = "0.2.0"

DEFAULT_MODEL = "multilingual"


# The return type is quoted, as `inspect.signature` would evaluate a bare name that is never imported here.
def load(path: str | Path = DEFAULT_MODEL, *, device: str | None = None, precision: str = "auto") -> "Model":  # noqa: UP037
    """Open the model that ships with directqe, or one of your own, such as `results/en-zh/model`.

    `device` is cpu, cuda, cuda:N or mps, and by default a GPU if there is one. `precision` is int8, bf16 or fp32, and
    by default the fastest that the device and the model have.
    """
    from directqe.prediction.model import Model  # imports torch, which most commands never need

    return Model.load(path, device, precision)
