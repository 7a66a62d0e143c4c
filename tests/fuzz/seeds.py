"""seeds.py SAV_SELECT FOLDER: writes small, valid inputs for each target of fuzz_readers.cpp."""

import io
import json
import subprocess
import sys
import tempfile
from collections import OrderedDict
from pathlib import Path

import safetensors.torch
import sentencepiece
import tokenizers
import torch
import transformers

EDIT = Path(__file__).resolve().parents[1] / "stored/v1/edit.json"
WORDS = [{"word": " Fold", "start": 1, "end": 1.4}, {"word": " it.", "start": 1.5, "end": 2}]
OFFSETS = {"offsets": {"from": 0, "to": 900}, "text": " Glue"}
SENTENCES = ["now fold the edges", "it's 12 folds, now"]

Seeds = list[tuple[int, bytes]]


def narration() -> Seeds:
    transcripts = [
        {"segments": [{"start": 1, "end": 2, "text": " Fold it.", "words": WORDS}]},
        {"transcription": [OFFSETS | {"tokens": [OFFSETS]}]},
        {"chunks": [{"timestamp": [0, 1.5], "text": "Cut, then"}, {"timestamp": [2, None], "text": "好了。"}]},
        [{"start": 0, "end": 1, "text": "go go go go go go go"}],
        {"segments": [{"start": 1, "duration": 1, "words": [{"type": "punctuation", "text": "."}, *WORDS]}]},
        {"events": [{"tStartMs": 9, "dDurationMs": 900, "segs": [{"utf8": "a"}, {"utf8": " b", "tOffsetMs": 400}]}]},
    ]
    texts = [
        (
            0,
            "1\n00:00:01,000 --> 00:00:02,500\n<i>A</i> &amp; [Hm]\n\n2\n00:00:02,000 --> 00:00:40,000\n{\\an8}♪ a ♪",
        ),
        (1, "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:03.000 align:start\n<v A>now<00:02.000><c> cut</c>\n\n"),
        (1, "WEBVTT\n\n00:01.000 --> 00:03.000\nnow cut\n\n00:03.000 --> 00:05.000\nnow cut\nthe &#233;dge"),
        (3, 'start,end,text,video\n0:04,6,"Look, here.",a\n7.5,,Next,a\n'),
        (4, "start\tend\ttext\n0\t1500\tFold it.\n"),
        (0, "0:01 --> 0:02\nAnn Lee: <u>Fold</u> it\n\n0:02 --> 0:03\nAnn Lee: Fold <u>it</u>\n"),
        (3, '"Speaker Name","Start Time","End Time","Text"\n"A","01;00;01;12","01;00;04;00","Fold it."\n'),
        (5, "[00:00:01:00 - 00:00:03:00]\nSpeaker 1\n Fold (...) it.\n\n0:00:04.000,0:00:05.000\nNow[br]cut\n"),
        (5, "0:011 secondFold it.\n[1.00s -> 3.00s] Cut\n1.0\t3.0\t[[SPEAKER_00]]Glue\n"),
        (5, "Ann Lee   0:01\nFold it.\n[Bo] 00:00:04\nCut.\n"),
        (5, "0:0:1.0 --> 0:0:2.90\nAnn Lee\nFold it.\n"),
        (6, "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,{\\k50}a\\N{\\u1\\p0}b\n"),
        (7, '<tt frameRate="25" timeBase="smpte"><body><p begin="00:00:01:02" dur="9f">a<br/>b</p></body></tt>'),
        (7, '<tt><body timeContainer="seq"><p><span begin="1s" end="20t">a</span></p></body></tt>'),
        (7, '<timedtext><p t="1" d="900">a<s t="400"> b</s></p><text start="2">&amp;#39;</text></timedtext>'),
    ]
    texts += [(2, json.dumps(each)) for each in transcripts]
    return [(kind, text.encode()) for kind, text in texts] + [(5, "0:01 Sauté.".encode("utf-16"))]


def tables() -> Seeds:
    return [
        (0, b'file,start_s,score,view\n"a,""b"".mp4",1:02.5,1e-3,ego\n'),
        (0, "\ufeffsep=;\r\nTitle\r\n\r\nVideo;Start;Score;View\r\na;1,5;1,250;EXO\r\n;;;\r\n".encode()),
        (1, b"view,previous_view,p_ego,video\nego,exo,0.75,a\nexo,exo,1e-2,b\n"),
    ]


def timelines(sav_select: str) -> Seeds:
    seeds = [(0, EDIT.read_bytes())]
    with tempfile.TemporaryDirectory() as folder:
        for kind, extension in enumerate(("otio", "xml", "edl", "fcpxml"), 1):
            for options in ([], ["--flat"]):
                output = Path(folder, f"cut.{extension}")
                subprocess.run([sav_select, "--edit", EDIT, "-o", output, "--force", "-q", *options], check=True)
                text = output.read_text()
                seeds.append((kind, (json.dumps(json.loads(text)) if kind == 1 else text).encode()))
    dissolve = "002  WIDE V C 00:00:01:00 00:00:01:00 00:00:01:00 00:00:01:00\n"
    dissolve += "002  HEAD V D 010 00:00:01:00 00:00:03:00 00:00:01:00 00:00:03:00\nM2 HEAD 050.0 00:00:01:00\n"
    return [*seeds, (3, f"TITLE: a\nFCM: DROP FRAME\n{dissolve}* TO CLIP NAME: head.mp4\n".encode())]


def tensors() -> dict[str, torch.Tensor]:
    return {"weight": torch.ones(2, 3), "half": torch.ones(3).half(), "count": torch.tensor(1), "none": torch.ones(0)}


def checkpoints() -> Seeds:
    seeds = []
    state = {"epoch": 1.5, "state": OrderedDict(tensors(), turned=torch.nn.Parameter(torch.ones(2, 3).T)), "x": [None]}
    for zipped in (True, False):
        for protocol in (2, 4):
            torch.save(state, file := io.BytesIO(), _use_new_zipfile_serialization=zipped, pickle_protocol=protocol)
            seeds.append((0, file.getvalue()))
    return seeds


def tokenizer_files() -> Seeds:
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    steps = tokenizers.pre_tokenizers
    byte_level = tokenizers.Tokenizer(tokenizers.models.BPE())
    splits = [steps.Digits(individual_digits=True), steps.Split(tokenizers.Regex(r"\p{L}+|\s+"), "isolated")]
    byte_level.pre_tokenizer = steps.Sequence([*splits, steps.ByteLevel(add_prefix_space=False)])
    byte_level.post_processor = tokenizers.processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    trainer = tokenizers.trainers.BpeTrainer(initial_alphabet=alphabet, special_tokens=["<s>"], show_progress=False)
    byte_level.train_from_iterator(SENTENCES, trainer)
    tokens = [*alphabet, *(f"{letter}</w>" for letter in alphabet), "no", "<|startoftext|>", "<|endoftext|>"]
    clip = transformers.CLIPTokenizer(vocab={token: i for i, token in enumerate(tokens)}, merges=[("n", "o")])
    options = {"model_type": "bpe", "vocab_size": 30, "normalization_rule_name": "identity", "minloglevel": 2}
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(SENTENCES), model_writer=model, **options)
    return [(0, byte_level.to_str().encode()), (0, clip.backend_tokenizer.to_str().encode()), (1, model.getvalue())]


def main(sav_select: str, folder: str) -> None:
    targets = {
        "narration": narration(),
        "tables": tables(),
        "timelines": timelines(sav_select),
        "safetensors": [(0, safetensors.torch.save(tensors(), {"a": "b"}))],
        "checkpoints": checkpoints(),
        "tokenizers": tokenizer_files(),
    }
    for target, seeds in targets.items():
        Path(folder, target).mkdir(parents=True, exist_ok=True)
        for index, (kind, content) in enumerate(seeds):
            Path(folder, target, f"seed{index}").write_bytes(bytes([kind]) + content)


if __name__ == "__main__":
    main(*sys.argv[1:])
