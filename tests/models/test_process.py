import gc
import subprocess
import sys
import weakref

import pytest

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


@pytest.mark.parametrize(
    ("before", "child"),
    [("del engine", "gc.collect()"), ("", "del engine.model"), ("", "pass")],
    ids=["dropped before the fork", "dropped in the child", "held until the child exits"],
)
def test_only_the_process_that_built_a_model_frees_it(before, child):
    code = FORK.format(before=before, child=child)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["parent"]


def test_a_model_is_built_once_and_goes_with_its_owner():
    owner = PerProcess(lambda device: {device})
    model = weakref.ref(owner.get("cpu"))
    gc.collect()
    assert owner.get("cpu") is model()
    del owner
    assert model() is None
