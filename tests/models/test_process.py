import gc
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT

from spacy_qgen.models.process import PerProcess

FORK = """
import gc, os, sys
from spacy_qgen.models.process import PerProcess

class Model:
    def __del__(self, write=os.write, getpid=os.getpid, parent=os.getpid()):
        write(1, b"parent " if getpid() == parent else b"child ")

class Engine:
    def __init__(self):
        self.model = PerProcess(self.build)

    def build(self, device):
        return Model()

gc.disable()
engine = Engine()
engine.model.get("cpu")
{before}
if not os.fork():
    {child}
    sys.exit()
assert os.wait()[1] == 0
engine = None
gc.collect()
"""

WORKER = """
import multiprocessing, pickle, sys, types

# Importing spaCy and PyTorch would take seconds.
sys.modules["spacy_qgen"] = types.SimpleNamespace(__path__=[sys.argv[2]], __spec__=None)
sys.modules["torch"] = types.SimpleNamespace(set_num_threads=print)
from spacy_qgen.models.process import PerProcess

def run(models):
    (pickle.loads(models) if isinstance(models, bytes) else models).get("cpu")

if __name__ == "__main__":
    models = PerProcess(str)
    given = {"sent": models, "loaded": pickle.dumps(models)}[sys.argv[1]]
    (worker := multiprocessing.get_context("spawn").Process(target=run, args=[given])).start()
    worker.join()
    run(pickle.dumps(models))
    sys.exit(worker.exitcode)
"""


@pytest.mark.parametrize(
    ("before", "child"),
    [("del engine", "gc.collect()"), ("", "del engine.model"), ("", "pass")],
    ids=["dropped before the fork", "dropped in the child", "held until the child exits"],
)
def test_only_the_process_that_built_a_model_frees_it(before, child):
    code = FORK.format(before=before, child=child)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["parent"]


@pytest.mark.parametrize(("how", "printed"), [("sent", ["1"]), ("loaded", [])])
def test_a_spawned_process_gets_one_thread_only_if_it_was_started_with_the_models(tmp_path, how, printed):
    (script := tmp_path / "main.py").write_text(WORKER)
    command = [sys.executable, script, how, ROOT / "spacy_qgen"]
    assert subprocess.check_output(command, text=True).split() == printed


def test_threads_share_one_load():
    builds, second = [], threading.Event()

    def build(device):
        builds.append(device)
        second.set() if builds[1:] else second.wait(0.2)  # time for the others to come in, if they could
        return {device}

    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(PerProcess(build).get, ["cpu"] * 4))
    assert len(builds) == len(set(map(id, models))) == 1


def test_a_model_is_built_once_and_goes_with_its_owner():
    owner = PerProcess(lambda device: {device})
    model = weakref.ref(owner.get("cpu"))
    gc.collect()
    assert owner.get("cpu") is model()
    del owner
    assert model() is None
