"""The service's routes."""

from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

import directqe
from directqe.errors import DirectQEError
from directqe.prediction.model import Model
from directqe.prediction.result import Prediction
from directqe.service.batching import SharedModel
from directqe.service.guards import Guard, busy

MAX_SEGMENTS, MAX_TERMS = 256, 2000  # in a request
MAX_QUEUED_SEGMENTS = 2048

Texts = Annotated[list[str], Field(max_length=MAX_SEGMENTS)]


class Segments(BaseModel):
    """The arguments of Python's `predict`."""

    model_config = ConfigDict(extra="forbid")

    sources: Texts = Field(examples=[["The door is not locked."]])
    translations: Texts = Field(examples=[["Die Tür ist verschlossen."]])
    pair: str | None = Field(None, max_length=40, examples=["en-de"])
    tokenized: bool = False
    glossary: dict[str, str] | None = Field(None, max_length=MAX_TERMS, examples=[{"door": "Tür"}])
    threshold: float | None = Field(None, examples=[0.2])


class Answer(BaseModel):
    predictions: list[Prediction]


def create_app(model: Model, token: str | None = None) -> FastAPI:
    app = FastAPI(title="directqe", version=directqe.__version__, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(DirectQEError, _bad_input)
    app.add_exception_handler(RequestValidationError, _bad_input)
    shared, queued = SharedModel(model), 0

    # The dependency only gives the OpenAPI page a field for the token, which `Guard` checks.
    @app.post("/predict", response_model=Answer, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [])
    async def predict(segments: Segments) -> JSONResponse:
        """One prediction for each source and its translation, in order."""
        nonlocal queued
        if queued + len(segments.sources) > MAX_QUEUED_SEGMENTS:
            raise busy()
        queued += len(segments.sources)
        try:
            return JSONResponse({"predictions": await run_in_threadpool(shared.predict, **dict(segments))})
        finally:
            queued -= len(segments.sources)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "version": directqe.__version__, "queued_segments": queued}

    return app


def _bad_input(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own answer would repeat the whole input, which may not even be text."""
    detail = str(error)
    if isinstance(error, RequestValidationError):
        detail = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, 422)
