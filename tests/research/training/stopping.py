"""Code for `spacy train`: a callback that ends the run at the step that the environment names."""

import os
import signal

import spacy


@spacy.registry.callbacks("test.Stop.v1")
def make_stop():
    def stop(nlp, place):
        if os.environ.get("KILL_AT") == str(place["step"]):
            os.kill(os.getpid(), signal.SIGKILL)
        if os.environ.get("INTERRUPT_AT") == str(place["step"]):
            raise KeyboardInterrupt

    return stop
