"""sav-eval --predictions against scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, balanced_accuracy_score, roc_auc_score

METRICS = ("accuracy", "auc", "ap")
VIEWS = np.array(["exo", "ego"])


def draw(seed, count):
    """True views, previous views and informative probabilities. Ego is the rarer view, and switches are rare."""
    random = np.random.default_rng(seed)
    ego = random.random(count) < 0.35
    previous = ego ^ (random.random(count) < 0.25)
    return ego, previous, 1 / (1 + np.exp(0.5 - ego - random.normal(size=count)))


def reference(ego, p):
    ap = (average_precision_score(ego, p) + average_precision_score(~ego, -p)) / 2
    return 100 * np.array([balanced_accuracy_score(ego, p >= 0.5), roc_auc_score(ego, p), ap])


def balanced_reference(ego, previous, p):
    return np.mean([reference(ego[subset], p[subset]) for subset in (ego == previous, ego != previous)], axis=0)


@pytest.fixture
def evaluate(sav):
    def run(ego, previous, p, videos=None):
        columns = {"view": VIEWS[ego.astype(int)], "previous_view": VIEWS[previous.astype(int)], "p_ego": p.tolist()}
        if videos is not None:
            columns["video"] = videos
        rows = [columns, *zip(*columns.values(), strict=True)]
        Path("p.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        Path("out.json").unlink(missing_ok=True)
        sav("eval", "--predictions", "p.csv", "--json", "out.json")
        return json.loads(Path("out.json").read_text())

    return run


def first_scorer(result):
    return next(iter(result["scorers"].values()))


SCORES = {
    "distinct": lambda p: p,
    "tied": lambda p: p.round(1),
    "hard": np.round,
    "constant": lambda p: np.full_like(p, 0.5),
    "tiny": lambda p: p * 1e-20,
}


@pytest.mark.parametrize("kind", SCORES)
def test_metrics_equal_scikit_learns(evaluate, kind):
    ego, previous, p = draw(1, 3000)
    p = SCORES[kind](p)
    result = evaluate(ego, previous, p)
    assert [result[metric] for metric in METRICS] == pytest.approx(balanced_reference(ego, previous, p), abs=1e-9)
    for name, subset in (("same_view", ego == previous), ("switch", ego != previous)):
        scores = first_scorer(result)[name]
        assert [scores[metric] for metric in METRICS] == pytest.approx(reference(ego[subset], p[subset]), abs=1e-9)
        assert scores["samples"] == subset.sum()


def test_a_subset_with_one_view_is_null(evaluate):
    ego, previous, p = draw(2, 100)
    result = evaluate(ego, previous & ego, p)
    assert [result[metric] for metric in METRICS] == [None] * 3
    assert first_scorer(result)["same_view"]["auc"] > 50


@pytest.mark.slow
def test_intervals_cover_the_true_values(evaluate):
    truth = balanced_reference(*draw(3, 400_000))
    trials = [first_scorer(evaluate(*draw(seed, 600), np.arange(600) // 15)) for seed in range(100, 130)]
    for metric, true_value in zip(METRICS, truth, strict=True):
        low, high = np.transpose([trial["intervals"][metric] for trial in trials])
        assert np.mean((low <= true_value) & (true_value <= high)) >= 0.8
        spread = np.std([trial[metric] for trial in trials])
        assert np.mean(high - low) == pytest.approx(2 * 1.96 * spread, rel=0.35)


def test_copies_inside_a_video_do_not_narrow_the_interval(evaluate):
    def width(result):
        low, high = first_scorer(result)["intervals"]["auc"]
        return high - low

    samples = draw(4, 300)
    copies = [np.repeat(column, 9) for column in samples]
    alone = width(evaluate(*samples))
    assert width(evaluate(*copies, np.repeat(np.arange(300), 9))) == pytest.approx(alone, rel=0.15)
    assert width(evaluate(*copies)) == pytest.approx(alone / 3, rel=0.2)


def test_two_videos_give_no_interval_and_say_why(evaluate):
    scores = first_scorer(evaluate(*draw(5, 600), np.arange(600) % 2))
    assert scores["intervals"]["auc"] is None
    assert "10 videos" in scores["why_no_interval"]


def test_the_papers_last_frame_row_follows_from_a_noisy_last_view(evaluate):
    """The two rates are fitted to the row, so this shows only that the reading can give it. See docs/method.md."""
    ego, is_switch, place = (grid.ravel() for grid in np.meshgrid([False, True], [False, True], np.arange(200)))
    previous = ego ^ is_switch
    exact = evaluate(ego, previous, previous.astype(float))
    assert [exact[metric] for metric in METRICS] == [50, 50, 75]
    is_right = place < np.where(is_switch, 33, 136)
    noisy = evaluate(ego, previous, (ego == is_right).astype(float))
    assert [noisy[metric] for metric in METRICS] == pytest.approx([42.3, 42.3, 53.4], abs=0.06)


def test_a_percentage_is_refused_by_line(sav):
    Path("p.csv").write_text("view,previous_view,p_ego\nego,ego,0.9\nexo,ego,35\n")
    assert "p.csv: line 3" in sav("eval", "--predictions", "p.csv", "--json", "out.json", code=2).stderr
    assert not Path("out.json").exists()
