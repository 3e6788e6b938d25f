"""A GGUF model of a few kilobytes whose replies are known."""

import string

import gguf
import numpy

# The model reads only its last token. After ":" it answers, after "~" it thinks first, and after "G" it
# writes a byte that is no character.
NEXT = {":": "Y", "Y": "e", "e": "s", "s": "</s>", "~": "<think>", "<think>": "h", "h": "m", "m": "</think>"}
NEXT |= {"</think>": "Y", "G": "<0xFF>", "<0xFF>": "s"}
# Like SmolLM3's and Qwen's, it thinks unless told not to. A system message of "Think." overrules that.
TEMPLATE = (
    "{% for m in messages %}{{ m.role }} "
    "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
    "{{ m.content }}\n{% endfor %}"
    "{% if add_generation_prompt %}assistant "
    "{% if messages[-1].content == 'Garble.' %}G"
    "{% elif enable_thinking is false and messages[0].content != 'Think.' %}:{% else %}~{% endif %}"
    "{% endif %}"
)


def write_model(path):
    """A one-layer Llama whose layer does nothing, so that its output weights alone choose the next token."""
    spelled = [*string.ascii_letters, *":~▁", "<think>", "</think>"]
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *spelled]
    kinds = gguf.TokenType
    width = 32
    embedding, output = numpy.zeros((2, len(tokens), width), "float32")
    embedding[:, -1] = 0.01
    for place, (last, following) in enumerate(NEXT.items()):
        embedding[tokens.index(last), place] = output[tokens.index(following), place] = 2
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(2048)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256, *[kinds.NORMAL] * len(spelled)]
    )
    writer.add_chat_template(TEMPLATE)
    tensors = {"token_embd": embedding, "output": output}
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        tensors[name] = numpy.ones(width, "float32")
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}"] = numpy.zeros((width, width), "float32")
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
