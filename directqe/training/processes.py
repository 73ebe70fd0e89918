"""Training on one process or several, through torch's DistributedDataParallel."""

import logging
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor, distributed, nn
from torch.multiprocessing.spawn import ProcessRaisedException, start_processes
from torch.utils.data import DataLoader, Dataset

from directqe.errors import DirectQEError
from directqe.models.hardware import set_up
from directqe.training.stream import Position, Step, Stream

_MOST_WORKERS = 4  # each holds a pool in memory


@dataclass(frozen=True)
class ProcessGroup:
    """This process's place among those that train one network together."""

    device: torch.device
    rank: int = 0
    world_size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def wrap(self, network: nn.Module) -> nn.Module:
        if self.world_size == 1:
            return network
        return nn.parallel.DistributedDataParallel(
            network, broadcast_buffers=False, gradient_as_bucket_view=True, find_unused_parameters=True
        )

    def all_reduce(self, values: Tensor) -> Tensor:
        if self.world_size > 1:
            distributed.all_reduce(values := values.clone())
        return values

    def broadcast[T](self, value: T) -> T:
        """The main process's value, so that all processes take the same decision."""
        values = [value]
        if self.world_size > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def steps(self, stream: Stream, start: Position) -> Iterable[Step]:
        if self.device.type != "cuda":
            return stream.steps(start, self.rank, self.world_size)
        workers = min(max(torch.get_num_threads() - 1, 1), _MOST_WORKERS)
        return in_background(stream.steps_by_pool(start, self.rank, self.world_size), workers)


def in_background(pools: Sequence[Iterable[Step]], workers: int) -> Iterator[Step]:
    """Make each pool's batches in another process. One process makes them more slowly than a GPU trains on them."""
    loader = DataLoader(
        cast(Dataset[Iterable[Step]], pools),
        batch_size=None,
        num_workers=workers,
        collate_fn=_pickled,
        prefetch_factor=1,
        multiprocessing_context="fork",
    )
    return map(pickle.loads, chain.from_iterable(loader))


def _pickled(steps: Any) -> list[bytes]:
    """As bytes, they come through a pipe. Tensors would come through shared memory, of which a container has 64 MB."""
    return list(map(pickle.dumps, steps))


def run_processes(work: Callable[[ProcessGroup], None], processes: int, threads: int) -> None:
    """Call `work` in each process. Each has a GPU of its own if there are GPUs, and else a share of the CPU."""
    if processes == 1:
        work(ProcessGroup(set_up(threads)))
        return
    if 0 < torch.cuda.device_count() < processes:
        raise DirectQEError(f"runtime.gpus is {processes}, but this job sees {torch.cuda.device_count()} GPUs")
    with tempfile.TemporaryDirectory() as folder:
        arguments = (work, processes, max(threads // processes, 1), Path(folder))
        try:
            # Forked before CUDA starts, because a spawned process would run the Snakemake script again.
            start_processes(_worker, arguments, processes, start_method="fork")
        except ProcessRaisedException:
            for message in Path(folder).glob("error-*"):
                raise DirectQEError(message.read_text("utf-8")) from None
            raise


def _worker(rank: int, work: Callable[[ProcessGroup], None], world_size: int, threads: int, folder: Path) -> None:
    if rank:
        logging.disable(logging.INFO)
    if torch.cuda.is_available():
        torch.cuda.set_device(rank)
    device = set_up(threads)
    backend = distributed.get_default_backend_for_device(device)
    distributed.init_process_group(backend, (folder / "rendezvous").as_uri(), world_size=world_size, rank=rank)
    try:
        work(ProcessGroup(device, rank, world_size))
    except DirectQEError as error:
        (folder / f"error-{rank}").write_text(str(error), "utf-8")
        raise
    distributed.destroy_process_group()
