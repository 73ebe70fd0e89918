"""Public files that benchmarks read, fetched once into results/."""

from dataclasses import dataclass
from pathlib import Path

from directqe.config.pairs import Location
from directqe.data.fetch import MIRRORED_SITE, fetch
from directqe.data.locations import download_name, local_path

DOWNLOADS = Path("results/bench/_downloads")
MLQE_PE = f"{MIRRORED_SITE}sheffieldnlp/mlqe-pe/2a670a1140416cf80507b5a829659383c878feb8/data"


@dataclass
class Public:
    mirror: str | None

    def path(self, url: str, member: str | None = None) -> Path:
        location = Location(url=url, member=member)
        if not (folder := DOWNLOADS / (download_name(location) or "")).exists():
            fetch(location=location, out=folder, mirror=self.mirror)
        return local_path(location, DOWNLOADS)

    def lines(self, url: str, member: str | None = None) -> list[str]:
        return self.path(url, member).read_text("utf-8").removesuffix("\n").split("\n")
