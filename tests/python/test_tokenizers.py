"""The C++ tokenizers give the ids of transformers and of sentencepiece."""

import csv
import json
import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import generated_models
import pytest
import sentencepiece
import transformers
from huggingface_hub import hf_hub_download, snapshot_download
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors, trainers

SENTENCES_FILE = Path(__file__).parents[2] / "configs" / "starter" / "sentences.csv"

LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)

WORDS = ["the", " the", "dough", "I'm", "DON'T", "we'LL", "'s", "'\u017f", "\u2019s", "...", "?!", "-", "_", "$", "\\"]
SPACES = [" ", "  ", "     ", "\t", "\n", "\n\n", "\r\n", "\v", "\f", "\x85", "\xa0", "\u2003", "\u2028", "\u3000"]
INVISIBLE = ["\0", "\x04", "\x1c", "\x1d", "\x7f", "\xad", "\u180e", "\u200b", "\u202e", "\ufeff", "\ufffd"]
NUMBERS = ["7", "42", "1234567", "3.14", "1,000", "½", "²", "Ⅷ", "٣٤", "\uff11\uff12", "三"]
SCRIPTS = ["crème", "e\u0301", "İß", "ﬁ", "тесто", "切ります", "반죽", "عجين", "आटा", "แป้ง", "\U0001d4d0"]
SYMBOLS = ["🍞", "👩🏽\u200d🍳", "🇫🇷", "°", "Ġ", "\u2581", "<0x41>", "\U0010ffff"]
SPECIAL = ["<s>", "</s>", "<unk>", "<|im_start|>", "<|endoftext|>", "<|begin_of_text|>", "<|im_", "<", "|>"]

Compare = Callable[[Path, list[str], list[list[int]]], None]


def awkward_texts() -> list[str]:
    """Each fragment alone, every pair of them, longer mixtures, and very long runs."""
    fragments = WORDS + SPACES + INVISIBLE + NUMBERS + SCRIPTS + SYMBOLS + SPECIAL
    chance = random.Random(0)
    pairs = [first + second for first in fragments for second in fragments]
    mixtures = ["".join(chance.choices(fragments, k=12)) for _ in range(2000)]
    runs = [unit * 3000 + "x" for unit in ("a", "the", " ", " \n", "9", "切")]
    return ["", *fragments, *pairs, *mixtures, *runs]


def text_column(path: Path) -> list[str]:
    with path.open(newline="", encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file)]


AWKWARD = awkward_texts()
SENTENCES = text_column(SENTENCES_FILE)
TEXTS = SENTENCES + AWKWARD


@pytest.fixture
def assert_ids(bin_dir: Path) -> Compare:
    def compare(folder: Path, texts: list[str], expected: list[list[int]]) -> None:
        output = subprocess.check_output([bin_dir / "print_tokens", folder], input=json.dumps(texts), text=True)
        for text, ours, theirs in zip(texts, json.loads(output), expected, strict=True):
            assert ours == theirs, ascii(text[:200])

    return compare


@pytest.fixture(scope="module")
def smollm2() -> Path:
    files = ["config.json", "tokenizer.json", "tokenizer_config.json"]
    return Path(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files))


@pytest.fixture
def llama2(tmp_path: Path) -> Path:
    """A folder with a sentencepiece model trained with Llama 2's settings."""
    generated_models.train_sentencepiece(tmp_path, SENTENCES + SCRIPTS[:5] * 20)
    return tmp_path


def test_smollm2_on_real_narration(assert_ids: Compare, smollm2: Path, shared_data: Path) -> None:
    texts = text_column(shared_data / "narration" / "youcook2.csv")
    assert_ids(smollm2, texts, transformers.AutoTokenizer.from_pretrained(smollm2)(texts).input_ids)


def test_smollm2_on_awkward_text(assert_ids: Compare, smollm2: Path) -> None:
    # transformers 5's AutoTokenizer drops the file's Digits step; this class follows the file.
    reference = transformers.PreTrainedTokenizerFast.from_pretrained(smollm2)
    assert_ids(smollm2, TEXTS, reference(TEXTS).input_ids)


def test_llama3_style(assert_ids: Compare, tmp_path: Path) -> None:
    bos = "<|begin_of_text|>"
    trained = Tokenizer(models.BPE(ignore_merges=True))
    trained.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(LLAMA3_WORDS), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trained.train_from_iterator(TEXTS, trainers.BpeTrainer(vocab_size=3000, initial_alphabet=alphabet))
    trained.add_special_tokens([bos, "<|endoftext|>"])
    template = processors.TemplateProcessing(single=f"{bos} $A", special_tokens=[(bos, trained.token_to_id(bos))])
    trained.post_processor = processors.Sequence([processors.ByteLevel(trim_offsets=False), template])
    description = json.loads(trained.to_str())
    del description["model"]["merges"][-500:]  # Leaves tokens that only ignore_merges reaches.
    (tmp_path / "tokenizer.json").write_text(json.dumps(description))

    assert_ids(tmp_path, TEXTS, transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path)(TEXTS).input_ids)


def without_transformers_differences(texts: list[str]) -> list[str]:
    """transformers departs from sentencepiece on a leading space and on special tokens, and is followed there."""
    special = ("<s>", "</s>", "<unk>")
    return [text for text in texts if not text.startswith((" ", "\u2581")) and not any(s in text for s in special)]


def test_llama2_style_against_sentencepiece(assert_ids: Compare, llama2: Path) -> None:
    texts = without_transformers_differences(TEXTS)
    reference = sentencepiece.SentencePieceProcessor(model_file=str(llama2 / "tokenizer.model"))
    assert_ids(llama2, texts, reference.encode(texts, add_bos=True))


@pytest.mark.parametrize(
    "config",
    [
        {"add_bos_token": True, "add_eos_token": False, "legacy": False},
        {"add_bos_token": False, "add_eos_token": True, "legacy": True},
        {"add_bos_token": True, "add_prefix_space": False},
    ],
    ids=["llama2", "legacy", "no_prefix_space"],
)
def test_llama2_style_against_transformers(assert_ids: Compare, llama2: Path, config: dict[str, bool]) -> None:
    (llama2 / "tokenizer_config.json").write_text(json.dumps(config))
    assert_ids(llama2, TEXTS, transformers.LlamaTokenizer.from_pretrained(llama2)(TEXTS).input_ids)


def test_clip_style(assert_ids: Compare, tmp_path: Path) -> None:
    reference = generated_models.clip_tokenizer(TEXTS)
    reference.save_pretrained(tmp_path)
    assert_ids(tmp_path, TEXTS, reference(TEXTS).input_ids)


def test_a_published_sentencepiece_model(assert_ids: Compare, tmp_path: Path, shared_data: Path) -> None:
    """T5's is a unigram model that normalises its text, where Llama 2's is BPE and does not."""
    shutil.copy(hf_hub_download("google-t5/t5-small", "spiece.model"), tmp_path / "tokenizer.model")
    texts = text_column(shared_data / "narration" / "youcook2.csv") + without_transformers_differences(TEXTS)
    reference = sentencepiece.SentencePieceProcessor(model_file=str(tmp_path / "tokenizer.model"))
    assert_ids(tmp_path, texts, reference.encode(texts))
