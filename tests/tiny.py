"""Tiny models of the real architectures, with random weights."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers


def random_model(kind, vocab_size, positions=80):
    ids = {"vocab_size": vocab_size, "pad_token_id": 0, "eos_token_id": 1, "d_model": 32}
    if kind == "t5":
        config = transformers.T5Config(
            d_kv=16, d_ff=64, num_layers=1, num_heads=2, dropout_rate=0, decoder_start_token_id=0, **ids
        )
    else:
        sizes = {
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in [("layers", 1), ("attention_heads", 2), ("ffn_dim", 64)]
        }
        own = (
            {"bos_token_id": 3, "decoder_start_token_id": 1}
            if kind == "bart"
            else {"decoder_start_token_id": 0}
        )
        config = transformers.AutoConfig.for_model(
            kind, max_position_embeddings=positions, dropout=0.0, forced_eos_token_id=1, **sizes, **ids, **own
        )
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if kind == "bart":
        model.generation_config.forced_bos_token_id = 3
    return model


def subword_tokenizer(kind, texts):
    """Byte-level or with SentencePiece's spaces, as the real ones are."""
    core = Tokenizer(models.BPE(unk_token="<unk>"))
    alphabet = [chr(code) for code in range(33, 127)]
    if kind in ("bart", "gpt2", "roberta"):
        core.pre_tokenizer, core.decoder = (
            pre_tokenizers.ByteLevel(add_prefix_space=False),
            decoders.ByteLevel(),
        )
    else:
        core.pre_tokenizer, core.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "bos_token": "<s>"}
    trainer = trainers.BpeTrainer(
        vocab_size=400, special_tokens=list(special.values()), initial_alphabet=alphabet, show_progress=False
    )
    core.train_from_iterator(texts, trainer)
    core.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>" if kind in ("bart", "roberta") else "$A </s>",
        special_tokens=[("</s>", 1), ("<s>", 3)],
    )
    more = {"sep_token": "</s>", "model_max_length": 512} if kind == "roberta" else {}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, **special, **more)


def save_base(kind, texts, folder):
    """A checkpoint to train from. Like Flan-T5, the T5 has an output layer of its own."""
    torch.manual_seed(0)
    tokenizer = subword_tokenizer(kind, texts)
    if kind == "gpt2":
        sizes = {"n_embd": 16, "n_layer": 2, "n_head": 2, "initializer_range": 0.3}
        config = transformers.GPT2Config(vocab_size=len(tokenizer), bos_token_id=3, eos_token_id=1, **sizes)
        model = transformers.GPT2LMHeadModel(config)
    elif kind == "roberta":
        sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
        config = transformers.RobertaConfig(
            vocab_size=len(tokenizer),
            pad_token_id=0,
            max_position_embeddings=514,
            initializer_range=0.3,
            **sizes,
        )
        model = transformers.RobertaModel(config)
    else:
        model = random_model(kind, len(tokenizer), positions=200)
    if kind == "t5":
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
