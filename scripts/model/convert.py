"""Writes a Llama or SmolLM3 model, given as bfloat16 safetensors, as a GGUF file of the same precision.

Usage: convert.py FOLDER PRE_TOKENIZER OUTPUT

llama.cpp's own converter is not part of its packages, and needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal

BF16 = gguf.GGMLQuantizationType.BF16
ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}


def add_settings(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer, folder, pre_tokenizer):
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = {id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        tokens[token["id"]] = (token["content"], kind)
    texts, kinds = zip(*(tokens[id] for id in range(len(tokens))))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    # The chat template writes every token that starts a conversation.
    writer.add_add_bos_token(False)


def interleave(rows, heads):
    """Transformers keeps the two halves of a head's rotary pairs apart; llama.cpp keeps each pair together."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def add_tensors(writer, folder, config, architecture):
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for file in sorted(folder.glob("*.safetensors")):
        for name, tensor in SafetensorsLocal(file).tensors.items():
            if tensor.dtype != "BF16":
                sys.exit(f"{name} is {tensor.dtype}. Only bfloat16 weights can be converted.")
            new_name = names.get_name(name, try_suffixes=[".weight"])
            data = np.asarray(tensor.mmap_bytes())
            if len(tensor.shape) == 1:
                writer.add_tensor(new_name, gguf.dequantize(data, BF16))
                continue
            rows = data.reshape(tensor.shape[0], -1)
            heads = rotary_heads.get(name.split(".")[-2])
            writer.add_tensor(new_name, interleave(rows, heads) if heads else rows, raw_dtype=BF16)


def convert(folder, pre_tokenizer, output):
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    architecture = ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[architecture])
    add_settings(writer, config)
    add_vocabulary(writer, folder, pre_tokenizer)
    add_tensors(writer, folder, config, architecture)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file(progress=True)
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), sys.argv[2], sys.argv[3])
