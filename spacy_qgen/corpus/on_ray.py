"""The Ray Data engine. Documents and results pass through this process, so workers share no disk."""

import logging
import os
import pickle
import secrets
import site
import sys
import tempfile
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy.util import is_package, minibatch

from ..errors import QGenError, first_line
from ..pipeline.load import takes_spacy_model
from ..reading.document import Document
from .notices import Told, told
from .order import Order
from .worker import Done, Worker

_WINDOW = 100  # batches for each worker in one data set. Each data set starts its workers anew
RETRIES = 3  # Ray's default has no end, even for a batch that kills every worker


class _Actor:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._worker: Worker | None = None

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[bytes]]:
        """Records travel pickled, since Arrow has no type for an id that is a string or a number."""
        (documents,) = batch["item"]
        try:  # what loading says, the driver's own worker has said
            self._worker = self._worker or Worker(self._order)
        except QGenError as error:
            return {"outcome": [pickle.dumps(Told(error))]}
        return {"outcome": [pickle.dumps(told(partial(self._worker, pickle.loads(documents))))]}


def check_installed() -> None:
    if not is_package("ray"):
        raise QGenError("--engine ray needs Ray: run pip install '.[ray]' in a clone of spacy-qgen.")


def run_on_ray(
    order: Order, batches: Iterable[list[Document]], address: str | None, workers: int | None
) -> Generator[tuple[list[Document], Done], None, None]:
    """Each batch with its results, in order."""
    with connected(address, workers) as ray:
        most, on_gpus = places_for(ray, order, workers)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        said: set[str] = set()
        for window in minibatch(batches, _WINDOW * most):
            items = [pickle.dumps(batch) for batch in window]
            dataset = ray.data.from_items(items, override_num_blocks=len(items)).map_batches(
                _Actor,
                fn_constructor_args=(for_workers(order, on_gpus),),
                batch_size=1,
                # From one, so that the job starts on a cluster that has no room for them all.
                compute=ray.data.ActorPoolStrategy(
                    min_size=1, initial_size=min(most, len(items)), max_size=most
                ),
                num_cpus=1,
                num_gpus=int(on_gpus),
                max_restarts=RETRIES,
                max_task_retries=RETRIES,
            )
            rows = dataset.iter_batches(batch_size=None, prefetch_batches=0)
            outcomes = (pickle.loads(each) for block in rows for each in block["outcome"])
            for batch, outcome in zip(window, outcomes, strict=True):
                yield batch, outcome.passed_on(said)


def places_for(ray: Any, order: Order, workers: int | None) -> tuple[int, bool]:
    """How many workers to start at most, and whether each gets a GPU."""
    resources = ray.cluster_resources()
    device = str(order.settings.get("device", "auto"))
    on_gpus = device != "cpu" and resources.get("GPU", 0) >= 1
    if device.startswith("cuda") and not on_gpus:
        raise QGenError(f"The device {device!r} is not available: Ray sees no GPU. Use the device cpu.")
    return workers or max(int(resources.get("GPU" if on_gpus else "CPU", 0)), 1), on_gpus


def for_workers(order: Order, on_gpus: bool) -> Order:
    """With nothing left that a worker could take differently: it has its own folder, packages and GPU."""
    # A worker sees only its own GPU, and with "auto" it may still find that a model cannot use it.
    gpu = "auto" if order.settings.get("device", "auto") == "auto" else "cuda"
    settings = {**order.settings, "device": gpu if on_gpus else "cpu"}
    for name in settings.keys() & {"prompts", "transcript"}:
        settings[name] = str(Path(str(settings[name])).expanduser().resolve())
    if isinstance(settings.get("model"), str) and "endpoint" not in settings:
        settings["model"] = _absolute(str(settings["model"]))
    order = replace(order, code=tuple(map(_absolute, order.code)))
    if order.pipeline:
        return replace(order, settings=settings, pipeline=_absolute(order.pipeline))
    return replace(order, settings=settings, entities="spacy" if takes_spacy_model(order.entities) else "hub")


def _absolute(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.resolve()) if path.exists() else name


@contextmanager
def connected(address: str | None, workers: int | None) -> Iterator[Any]:
    if address is None:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, it keeps Ray to loopback
        # Ray would put a token in the private home, where its workers do not look.
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex()
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # it logs an error for each healthy worker
    import ray
    import ray.data

    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")  # nothing else limits retries
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    # Ray would print its notices among the results.
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        try:
            if address:
                ray.init(address, **options)
            else:
                with private_home(Path(folder)) as own:
                    ray.init(
                        "local",
                        num_cpus=workers,
                        include_dashboard=False,
                        runtime_env={"env_vars": own},
                        **options,
                    )
        except (OSError, ValueError, RuntimeError) as error:
            raise QGenError(
                f"Cannot reach Ray at {address or 'this machine'}: {first_line(error)}"
            ) from error
        try:
            yield ray
        except ray.exceptions.RayError as error:
            cause = error.cause if isinstance(error, ray.exceptions.RayTaskError) else error
            raise QGenError(f"The job failed on Ray: {first_line(cause)}") from error
        finally:
            ray.shutdown()


@contextmanager
def private_home(folder: Path) -> Iterator[dict[str, str]]:
    """Ray asks the cloud providers' metadata addresses where it runs, even with usage reporting off, unless
    its home holds a cluster config. This lends it such a home, and yields the real one for its workers.
    """
    (folder / "ray_bootstrap_config.yaml").write_text("{}", encoding="utf-8")
    own = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))
    os.environ["PYTHONUSERBASE"] = site.getuserbase()  # which would move with the home
    os.environ.update(dict.fromkeys(own, str(folder)))
    try:
        yield own
    finally:
        os.environ.update(own)
