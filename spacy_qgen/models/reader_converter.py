"""CTranslate2's converter, for a reader: it takes the encoder, and sets the head aside."""

from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoModelForQuestionAnswering
from transformers.models.bert.modeling_bert import BertPooler

from .hub import load_weights


class ReaderConverter(TransformersConverter):
    def load_model(self, *args: Any, **kwargs: Any) -> Any:
        model = load_weights(AutoModelForQuestionAnswering, self._model_name_or_path, "question answering")
        self.head = model.qa_outputs.float().state_dict()
        # The converter wants BERT's pooler, which a reader neither has nor uses.
        if model.config.model_type == "bert":
            model.base_model.pooler = BertPooler(model.config)
        return model.base_model
