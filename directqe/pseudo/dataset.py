"""The folder of all rounds and shards, as one Hive-partitioned dataset."""

from pathlib import Path

from directqe.storage import check_stamp, fingerprint, is_stamped, read_json, stamp, write_json


def shard_paths(folder: Path, rounds: int, shards: int) -> list[list[Path]]:
    """The shards of each round."""
    return [[folder / f"round={round}" / f"shard-{k}.parquet" for k in range(shards)] for round in range(rounds)]


def collect(*, rounds: int, shards: int, out: Path) -> None:
    """List the current shards in `out`, and delete any that a run with more rounds or shards left beside it."""
    from directqe.data.parquet import ExampleFile

    folder = out.parent
    current = [shard for round in shard_paths(folder, rounds, shards) for shard in round]
    for other in set(folder.glob("round=*/shard-*.parquet")) - set(current):
        if other.stem.removeprefix("shard-").isdecimal() and is_stamped(other):
            other.unlink()
    for round in folder.glob("round=*"):
        if round.is_dir() and not any(round.iterdir()):
            round.rmdir()
    rows = sum(len(ExampleFile(shard)) for shard in current)
    listing = {"rounds": rounds, "shards": shards, "rows": rows, "content": fingerprint(current)}
    write_json(out, stamp("pseudo dataset") | listing)


def read_rounds(listing: Path) -> list[list[Path]]:
    """The shards of each round, from what `collect` wrote."""
    dataset = read_json(listing)
    check_stamp(listing, dataset, "pseudo dataset")
    return shard_paths(listing.parent, dataset["rounds"], dataset["shards"])
