"""Models with random weights, and tokenizers, saved in their published forms."""

import json

import sentencepiece
import torch
import transformers
from miniatures import SENTENCES
from support import ROOT
from tokenizers import pre_tokenizers, trainers


def slow_r50(path, **sizes):
    """pytorchvideo's model with weights and statistics drawn at random, saved as its model zoo does."""
    from pytorchvideo.models.resnet import create_resnet  # It takes seconds to import.

    torch.manual_seed(0)
    model = create_resnet(stem_conv_kernel_size=(1, 7, 7), head_pool_kernel_size=(8, 7, 7), **sizes).eval()
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm3d):
            for tensor, low, high in (
                ("weight", 0.4, 1),
                ("bias", -0.2, 0.2),
                ("running_mean", -0.2, 0.2),
                ("running_var", 0.7, 1.3),
            ):
                getattr(module, tensor).data.uniform_(low, high)
    torch.save({"epoch": 195, "model_state": model.state_dict(), "cfg": "SLOW_8x8_R50"}, path)
    return model


def clip_tokenizer(texts):
    """With CLIP's rules and special tokens, and a vocabulary of its form."""
    blank = transformers.CLIPTokenizer()
    trained = blank.backend_tokenizer
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    trainer = trainers.BpeTrainer(vocab_size=2000, initial_alphabet=alphabet, end_of_word_suffix="</w>")
    trained.train_from_iterator(texts, trainer)
    merges = [tuple(merge) for merge in json.loads(trained.to_str())["model"]["merges"]]
    tokens = [
        *alphabet,
        *(f"{letter}</w>" for letter in alphabet),
        *map("".join, merges),
        "<|startoftext|>",
        "<|endoftext|>",
    ]
    return transformers.CLIPTokenizer(vocab={token: i for i, token in enumerate(dict.fromkeys(tokens))}, merges=merges)


def clip(folder, vision, text, **sizes):
    """As openai/clip-vit-base-patch32 is published: with pytorch_model.bin alone."""
    torch.manual_seed(0)
    tokenizer = clip_tokenizer(SENTENCES)
    tokenizer.save_pretrained(folder)
    text = text | {
        "vocab_size": len(tokenizer),
        "eos_token_id": tokenizer.eos_token_id,
        "bos_token_id": tokenizer.bos_token_id,
    }
    model = transformers.CLIPModel(transformers.CLIPConfig(vision_config=vision, text_config=text, **sizes)).eval()
    for name, parameter in model.named_parameters():
        if "norm" in name or name.endswith("bias"):
            parameter.data += 0.1 * torch.randn_like(parameter)
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return model


def train_sentencepiece(folder, sentences):
    """With Llama 2's settings."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_prefix=folder / "tokenizer",
        model_type="bpe",
        vocab_size=1500,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        minloglevel=2,
    )


def paper_in_miniature(folder):
    """Writes the four models, and returns the `paper` preset at their size."""
    small = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2}
    slow_r50(folder / "SLOW_8x8_R50.pyth", stem_dim_out=4)
    clip(folder / "clip", small | {"image_size": 32, "patch_size": 16}, small, projection_dim=16)
    vision = transformers.Dinov2Config(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, image_size=56)
    transformers.Dinov2Model(vision).save_pretrained(folder / "dinov2")
    llama = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=1500, **small))
    llama.half().save_pretrained(folder / "llama", max_shard_size="100KB")
    train_sentencepiece(folder / "llama", SENTENCES)

    preset = json.loads((ROOT / "configs/paper.json").read_text())
    changes = {
        "frames": {"encoder": str(folder / "dinov2"), "patches": 12},
        "text": {"encoder": str(folder / "llama")},
        "retrieval": {"encoder": str(folder / "clip"), "samples": 100},
        "dataset": {"test_share": 0.35},
        "classifier": {"pixels": 32, "batch": 4, "rate": 1e-3, "head_rate": 0.1, "validate_every": 20},
        "sample": {"past_rows": 24, "next_rows": 16},
        "model": {"width": 16, "layers": 1, "heads": 2, "mlp_width": 32},
        "train": {
            "batch": 16,
            "micro_batch": 16,
            "rate": 0.01,
            "warmup_steps": 2,
            "max_steps": 40,
            "validate_every": 20,
        },
        "finetune": {"rate": 0.003, "validate_every": 20},
    }
    return preset | {group: preset.get(group, {}) | settings for group, settings in changes.items()}
