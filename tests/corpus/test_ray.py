"""A real Ray on loopback, with usage reporting off."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow.parquet
import pytest
from support import qgen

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

    from spacy_qgen.corpus.on_ray import private_home

    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(usage_lib, "get_cloud_from_metadata_requests", lambda: "asked")

    def provider():
        return usage_lib.get_cluster_config_to_report(
            os.path.expanduser("~/ray_bootstrap_config.yaml")
        ).cloud_provider

    os.environ["HOME"] = str(tmp_path / "home")
    with private_home(tmp_path):
        assert provider() is None
    assert "asked" in provider()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--engine", "spark"], "Unknown engine"), (["--workers", 2], "go with --engine ray")],
)
def test_wrong_engine_options(options, cause):
    result = qgen("generate", "-", *options)
    assert result.exit_code == 2 and cause in result.stderr
