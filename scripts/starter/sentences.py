"""Fits the heads that tell kinds of sentence and key steps, on written sentences and on real speech."""

import json
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from starter.labels import LABELS, read_rows

KINDS = ("talk", "step", "look", "aside", "chatter", "foreign")  # As SentenceKind in the product.
KEY_STEPS = "narration/key_steps.csv"
PAIR_HASHES = 16_000_057  # A prime.
CHATTER_EXCESS = 1.1  # In log-odds: chatter is commoner among the taught sentences than in a raw take.
Features = NDArray[np.float32]  # [sentences, width], each row of length 1.


@dataclass
class Sentence:
    text: str
    origin: str  # "written", "YouCook2", "vlogs" or "other languages".
    group: str
    is_held_out: bool
    kind: str = ""  # Empty if unknown.
    view: str = ""
    key_step: bool | None = None


def read_sentences(data: Path) -> list[Sentence]:
    """Every fifth source video is held out, and so are some of the other languages."""
    sentences = [
        Sentence(row["text"], "written", row["group"], False, row["kind"], row["view"])
        for row in read_rows(LABELS / "sentences.csv")
    ]
    sentences += [
        Sentence(row["text"], "other languages", row["language"], row["use"] == "test", "foreign")
        for row in read_rows(LABELS / "languages.csv")
    ]
    sentences += [
        Sentence(row["text"], "written", "on set", False, row["kind"]) for row in read_rows(LABELS / "chatter.csv")
    ]
    spoken = {
        (KEY_STEPS, number): Sentence(
            row["text"], "YouCook2", row["video"], int(row["video"]) % 5 == 0, key_step=row["key_step"] == "1"
        )
        for number, row in enumerate(read_rows(data / KEY_STEPS))
    }
    for row in read_rows(LABELS / "spoken.csv"):
        key = (row["file"], int(row["row"]))
        if key not in spoken:
            source = Path(row["file"]).name[:4]
            text = json.loads((data / row["file"]).read_text())["segments"][key[1]]["text"].strip()
            spoken[key] = Sentence(text, "vlogs", source, int(source[1:]) % 5 == 0)
        spoken[key].kind = row["kind"]
        spoken[key].view = "ego" if row["kind"] in ("step", "look") else "exo"
    return [sentence for sentence in (*sentences, *spoken.values()) if sentence.text.strip()]


def stems_of(text: str) -> list[int]:
    """The first four letters of each word, as a number in base 27, and then a hash of each pair of neighbours. The
    sentence's two ends count as stems of 0. Every number is exact in fp32."""
    words = re.findall(rb"[a-z]+", text.encode().lower())
    stems = [sum((letter - ord("a") + 1) * 27**place for place, letter in enumerate(word[:4])) for word in words]
    return stems + [27**4 + (first * 27**4 + second) % PAIR_HASHES for first, second in pairwise([0, *stems, 0])]


def bag_of_stems(**options: object) -> TfidfVectorizer:
    """Gives each sentence a row of length 1, equal wherever it has a stem."""
    return TfidfVectorizer(analyzer=stems_of, lowercase=False, binary=True, use_idf=False, **options)


def fit(features: Features, labels: list[int], strength: float, *, balanced: bool = False) -> tuple[Features, Features]:
    """Weight and bias of a logistic regression. A few dimensions of a language model's states dwarf the others, so it
    is fitted on standardised ones."""
    mean, deviation = features.mean(0), features.std(0)
    model = LogisticRegression(C=strength, class_weight="balanced" if balanced else None, max_iter=1000)
    model.fit((features - mean) / deviation, labels)
    weight = model.coef_ / deviation
    return weight.astype(np.float32), (model.intercept_ - weight @ mean).astype(np.float32)


def fit_heads(sentences: list[Sentence], features: Features) -> dict[str, Features]:
    """The kinds and the key step are each the mean of two regressions, one on the states and one on the stems."""
    taught = {row: sentence for row, sentence in enumerate(sentences) if not sentence.is_held_out}
    views = {row: int(s.view == "ego") for row, s in taught.items() if s.view}
    view_weight, view_bias = fit(features[list(views)], list(views.values()), 0.005, balanced=True)

    bag = bag_of_stems(min_df=3).fit(s.text for s in taught.values())
    kinds = {row: KINDS.index(s.kind) for row, s in taught.items() if s.kind}
    key_steps = {row: int(s.key_step) for row, s in taught.items() if s.key_step is not None}
    weights, stem_weights, biases = [], [], []
    # Chatter shows more in its turns of phrase than in the states.
    for labels, stem_strength in ((kinds, 30), (key_steps, 5)):
        weight, bias = fit(features[list(labels)], list(labels.values()), 0.003)
        on_stems = LogisticRegression(C=stem_strength, max_iter=1000)
        on_stems.fit(bag.transform(taught[row].text for row in labels), list(labels.values()))
        weights.append(weight / 2)
        stem_weights.append(on_stems.coef_ / 2)
        biases.append((bias + on_stems.intercept_) / 2)
    biases[0][KINDS.index("chatter")] -= CHATTER_EXCESS
    heads = {
        "words.weight": view_weight[0],
        "words.bias": view_bias,
        "kinds.weight": np.concatenate(weights),
        "kinds.stems": np.array(sorted(bag.vocabulary_)),
        "kinds.stem_weight": np.concatenate(stem_weights).T,
        "kinds.bias": np.concatenate(biases),
    }
    return {name: tensor.astype(np.float32) for name, tensor in heads.items()}


def kind_logits(sentences: list[Sentence], features: Features, heads: dict[str, Features]) -> Features:
    """For one video's sentences, as KindClassifier in the product: [sentences, kinds + 1], with the key step last."""
    bag = bag_of_stems(vocabulary=heads["kinds.stems"].astype(int).tolist())
    logits: Features = features @ heads["kinds.weight"].T + heads["kinds.bias"]
    logits += bag.fit_transform(s.text for s in sentences) @ heads["kinds.stem_weight"]
    around = [logits[max(0, row - 2) : row + 3, -1].mean() for row in range(len(logits))]
    logits[:, -1] = 0.8 * logits[:, -1] + 0.2 * np.array(around)
    return logits


def held_out_logits(sentences: list[Sentence], features: Features, heads: dict[str, Features]) -> Features:
    logits = np.zeros((len(sentences), len(KINDS) + 1), np.float32)
    for group in {(s.origin, s.group) for s in sentences if s.is_held_out}:
        own = [row for row, s in enumerate(sentences) if (s.origin, s.group) == group]
        logits[own] = kind_logits([sentences[row] for row in own], features[own], heads)
    return logits


def key_step_row(subset: str, sentences: list[Sentence], logits: Features) -> dict[str, object]:
    known = [row for row, s in enumerate(sentences) if s.key_step is not None and s.is_held_out]
    auc = roc_auc_score([sentences[row].key_step for row in known], logits[known, -1])
    return {"subset": subset, "sentences": len(known), "auc": round(100 * auc, 1)}


def cross_validate_key_steps(sentences: list[Sentence], features: Features) -> dict[str, object]:
    """Five folds by video. The method was chosen on four of them, so this is a little optimistic."""
    logits = np.zeros((len(sentences), len(KINDS) + 1), np.float32)
    for fold in range(5):
        split = [replace(s, is_held_out=s.origin == "YouCook2" and int(s.group) % 5 == fold) for s in sentences]
        logits += held_out_logits(split, features, fit_heads(split, features))
    return key_step_row("key steps, cross-validated", [replace(s, is_held_out=True) for s in sentences], logits)


def measure(sentences: list[Sentence], features: Features, heads: dict[str, Features]) -> list[dict[str, object]]:
    """In percent, on the sentences that are held out."""
    logits = held_out_logits(sentences, features, heads)
    rows = [key_step_row("key steps", sentences, logits), cross_validate_key_steps(sentences, features)]
    guesses = np.array(KINDS)[logits[:, :-1].argmax(1)]
    views = np.where(features @ heads["words.weight"] + heads["words.bias"] > 0, "ego", "exo")
    for origin in dict.fromkeys(s.origin for s in sentences if s.is_held_out):
        known = [row for row, s in enumerate(sentences) if s.kind and s.is_held_out and s.origin == origin]
        kinds = np.array([sentences[row].kind for row in known])
        is_right = kinds == guesses[known]
        figures = {"kind_accuracy": is_right.mean()}
        if "foreign" not in kinds:
            figures["view_balanced_accuracy"] = balanced_accuracy_score(
                [sentences[r].view for r in known], views[known]
            )
            figures |= {f"{kind}_recall": is_right[kinds == kind].mean() for kind in KINDS if kind in kinds}
            figures |= {f"taken_for_{kind}": (guesses[known] == kind).mean() for kind in ("chatter", "foreign")}
        rows.append({"subset": origin, "sentences": len(known)} | {k: round(100 * v, 1) for k, v in figures.items()})
    return rows
