"""A real Ray on loopback, with usage reporting off."""

import os
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import MagicMock

import psutil
import pyarrow.parquet
import pytest
from support import qgen

from spacy_qgen.corpus import on_ray
from spacy_qgen.corpus.order import Order
from spacy_qgen.models.hub import logger

COMMAND = ["generate", "in.parquet", "--pipeline", "ruler", "--kind", "cloze", "--batch-size", "10"]


def actors(process):
    return [
        each for each in psutil.Process(process.pid).children(recursive=True) if "MapWorker" in each.name()
    ]


def done():
    return sum(path.read_bytes().count(b"\n") for path in Path().glob(".*.resume"))


def test_two_workers_give_the_local_result_though_one_is_killed(corpus):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(corpus(1900)), "in.parquet")
    command = [sys.executable, "-m", "spacy", "qgen", *COMMAND, "--engine", "ray", "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "-o", "ray.parquet"], **pipes) as process:
        try:
            while not done() and process.poll() is None:
                time.sleep(0.01)
            assert process.poll() is None, process.stderr.read()
            first, _ = actors(process)
            first.kill()
            assert done() < 1900
            out, notices = process.communicate(timeout=300)
            assert (out, process.returncode) == ("", 0), notices
        finally:
            process.terminate()
    qgen(*COMMAND, "-o", "local.parquet")
    table = pyarrow.parquet.read_table("ray.parquet")
    assert table == pyarrow.parquet.read_table("local.parquet")
    assert all(str(row["id"]) == row["questions"][0]["answer"] for row in table.to_pylist())


def test_the_private_home_keeps_ray_from_asking_where_it_runs(tmp_path, monkeypatch):
    from ray._common.usage import usage_lib

    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(usage_lib, "get_cloud_from_metadata_requests", lambda: "asked")

    def provider():
        return usage_lib.get_cluster_config_to_report(
            os.path.expanduser("~/ray_bootstrap_config.yaml")
        ).cloud_provider

    os.environ["HOME"] = str(tmp_path / "home")
    with on_ray.private_home(tmp_path):
        assert provider() is None
    assert "asked" in provider()


@pytest.mark.parametrize(("settings", "device"), [({}, "auto"), ({"device": "cuda:1"}, "cuda")])
def test_workers_with_a_gpu_keep_auto_and_what_they_say_is_shown_once(monkeypatch, caplog, settings, device):
    def map_batches(actor, fn_constructor_args, **options):
        items = ray.data.from_items.call_args.args[0]
        rows = [actor(*fn_constructor_args)({"item": [item]}) for item in items]
        caplog.clear()  # a real worker's log is elsewhere
        return MagicMock(iter_batches=lambda **options: rows)

    ray = MagicMock(cluster_resources=lambda: {"GPU": 2})
    ray.data.from_items.return_value.map_batches = map_batches
    monkeypatch.setattr(on_ray, "connected", lambda *_: nullcontext(ray))
    monkeypatch.setattr(on_ray, "Worker", lambda order: lambda _: logger.warning(order.settings["device"]))
    assert len(list(on_ray.run_on_ray(Order(settings), [["a"], ["b"]], None, None))) == 2
    assert caplog.messages == [device]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--engine", "spark"], "Unknown engine"), (["--workers", 2], "go with --engine ray")],
)
def test_wrong_engine_options(options, cause):
    result = qgen("generate", "-", *options)
    assert result.exit_code == 2 and cause in result.stderr
