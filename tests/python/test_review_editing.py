"""Editing by text in the review page, and its ranges, crops, speeds and chapters."""

import json
import random

import numpy as np
import pytest
from playwright.sync_api import expect
from review_page import KEPT_WORDS, caption_words
from studio import HOSTILE, Studio, cuts, frames_in
from support import read_frames

OPENING, WAIT, SAUCE, ENDING = (
    "Fold it, um, over.",
    "Then wait a bit.",
    "Press the cheese into the sauce.",
    "Bake it now.",
)


@pytest.fixture(scope="module")
def studio(bin_dir, tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("editing"), bin_dir / "sav-select")
    studio.export(studio.raw_edit(), "review.html", "original.json")
    return studio


@pytest.fixture
def finish(studio):
    """Saves the page's edit, has the tool export it, and gives it with the words of its captions."""

    def run(review, *outputs):
        saved = review.save()
        studio.export(json.loads(saved), "final.json", "final.srt", *outputs)
        assert (studio.folder / "final.json").read_text() == saved
        return json.loads(saved), " ".join(caption_words(studio.folder / "final.srt"))

    return run


def test_a_deleted_sentence_stays_in_sight_and_a_click_restores_it(visit, studio, finish):
    review = visit()
    review.word("sauce.").dblclick()
    review.press("Delete")
    assert review.texts(".line del")[1] == SAUCE
    assert review.texts(".restore") == ["earlier take", "deleted"]
    edit, words = finish(review, "final.mp4")
    assert words == f"{OPENING} {WAIT} {ENDING}" == " ".join(review.texts(KEPT_WORDS))
    # The long silence after it may be work, so all but a breath of it stays.
    removal = edit["removed"][1]
    assert (removal["begin"], removal["end"]) == pytest.approx((176, 244), abs=6) and removal["text"] == SAUCE
    rendered = frames_in(studio.folder / "final.mp4")
    review.page.reload()
    for frame in (removal["begin"] - 71, removal["begin"] - 70, len(rendered) - 1):
        review.go_to(frame, length=len(rendered))
        assert review.pictures()[1] == rendered[frame]

    review.page.get_by_role("button", name="deleted").click()
    review.page.get_by_role("button", name="earlier take").click()
    edit, words = finish(review)
    assert [shot[:2] for shot in cuts(edit["shots"])][:2] == [("wide", 0), ("head", 125)]
    assert sum(end - begin for _, begin, end in cuts(edit["shots"])) == 330 and "removed" not in edit
    assert edit["held"] == [{"begin": 55, "end": 125}, {"begin": removal["begin"], "end": removal["end"]}]


def test_dragged_words_go_and_leave_no_flash(visit, finish):
    review = visit()
    review.word("um,").click()
    review.press("Backspace")
    review.word("Then").drag_to(review.word("a"))
    review.press("Delete")
    edit, words = finish(review)
    assert words == f"Fold it over. Bit. {SAUCE} {ENDING}"
    assert [removal["text"] for removal in edit["removed"][::2]] == ["um,", "Then wait a"]
    assert [shot["camera"] for shot in edit["shots"]][-1:] == ["wide"]
    assert min(end - begin for _, begin, end in cuts(edit["shots"])) >= 12


def test_delete_takes_a_cut_once_the_user_has_left_the_words(visit):
    review = visit()
    review.word("Fold").click()
    review.press("End", "Delete")
    assert cuts(review.shots()) == [("wide", 0, 55), ("head", 125, 330)]


def test_a_cut_between_words_moves_into_the_quiet(visit, studio):
    # The second channel beeps from 4.0 s to 4.2 s, which is from frame 120 to 126.
    line = {"begin_s": 3, "end_s": 5, "text": "One two", "word_times": [[3, 4.17], [4.17, 5]]}
    studio.export(
        studio.edit([{"camera": "wide", "begin": 0, "end": 300}], transcript=[line], sound_channel=2), "b.html"
    )
    review = visit("b.html")
    review.word("two").click()
    review.press("Delete")
    assert review.shots()[0]["end"] == 127


def test_another_take_plays_in_the_place_of_the_first(visit, finish):
    review = visit()
    review.page.get_by_role("button", name="Use this take").click()
    edit, words = finish(review)
    assert words == f"{OPENING} {WAIT} Press the cheese into the oven. {ENDING}"
    assert edit["removed"][-1] | {"begin": 0, "end": 0} == {"begin": 0, "end": 0, "reason": "other take", "text": SAUCE}
    review.press("t")
    assert finish(review)[1] == f"{OPENING} {WAIT} {SAUCE} {ENDING}"
    review.word("Fold").click()
    review.press("t")
    expect(review.page.locator("#notice")).to_contain_text("No other take")


def test_a_correction_reaches_the_captions_and_moves_no_other_word(visit, studio, finish):
    review = visit()
    before = finish(review)[0]["transcript"]
    for word, typed in (("sauce.", "passata."), ("Bake", f"Go {HOSTILE[0]}"), ("um,", "")):
        review.word(word).click()
        review.press("e")
        review.page.locator("#correction").fill(typed)
        review.press("Enter")
    review.word("wait").click()
    review.press("F2", "x", "Escape")
    edit, words = finish(review)
    assert words == f"Fold it, over. {WAIT} Press the cheese into the passata. Go {HOSTILE[0]} it now."
    assert words == " ".join(review.texts(KEPT_WORDS)) and review.page.locator("script").count() == 2
    assert edit["transcript"][3]["word_times"] == before[3]["word_times"]
    assert edit["transcript"][0]["word_times"] == [before[0]["word_times"][i] for i in (0, 1, 3)]
    assert "00:00:07,164 --> " in (studio.folder / "final.srt").read_text()  # At 9.5 s, less 70 frames.


def test_search_selects_each_match_whatever_its_case_and_marks(visit):
    review = visit()
    review.press("/")
    review.page.keyboard.type("INTO the sau")
    assert review.texts(".selected") == ["into", "the", "sauce."]
    review.page.locator("#search").fill("it")
    review.press("Enter")
    expect(review.page.locator("#search-count")).to_have_text("1 of 4")
    review.press("Shift+Enter", "Escape", "Delete")
    assert review.texts(".line del")[-1] == "it"


def test_in_and_out_points_remove_exactly_their_frames(visit, finish):
    review = visit()
    review.go_to(40, length=260)
    review.press("i")
    review.go_to(119, length=260)
    review.press("o")
    review.page.get_by_role("button", name="Delete range").click()
    assert review.frame() == 40
    expect(review.page.get_by_role("button", name="Delete range")).to_be_disabled()
    assert cuts(finish(review)[0]["shots"]) == [("wide", 0, 40), ("wide", 190, 330)]
    review.press("Home", "i", "Delete")
    expect(review.page.locator("#notice")).to_contain_text("would leave nothing")


def test_a_crop_that_is_dragged_or_nudged_is_the_one_exported(visit, studio, finish):
    review = visit()
    page = review.page
    review.press("f")
    review.settle()
    stage = page.locator("#crop-stage").bounding_box()

    def drag(*points):
        for x, y in points:
            page.mouse.move(stage["x"] + x * stage["width"], stage["y"] + y * stage["height"], steps=2)
            if (x, y) == points[0]:
                page.mouse.down()
        page.mouse.up()

    drag((0.99, 0.98), (0.49, 0.48))
    drag((0.2, 0.2), (0.4, 0.9))
    review.press("Shift+ArrowLeft", "Enter")
    edit, _ = finish(review, "final.mp4")
    assert edit["shots"][0]["crop"] == pytest.approx({"x": 0.15, "y": 0.5, "width": 0.5, "height": 0.5}, abs=0.005)
    page.reload()
    review.go_to(45, length=260)
    page.evaluate("notify('')")
    rendered = read_frames(studio.folder / "final.mp4", 128, 72)[45, ..., 1]
    assert rendered.std() > 50 and abs(np.asarray(review.programme().resize((128, 72)), float) - rendered).mean() < 12
    review.press("f", "Delete")
    assert "crop" not in review.shots()[0]


def test_a_speed_is_typed_and_a_bad_one_is_refused(visit, finish):
    review = visit()
    review.press("End", "s", "2", ",", "5", "Enter")
    assert review.frame() == 100 + 63
    review.press("s", "0", "Enter")
    expect(review.page.locator("#notice")).to_have_text("Type a speed from 0.5 to 100")
    assert [shot.get("speed") for shot in finish(review)[0]["shots"]] == [None, None, 2.5]


def test_chapters_are_added_named_moved_and_removed(visit, studio, finish):
    review = visit()
    for frame, title in ((60, HOSTILE[1]), (200, "Baking"), (110, "")):
        review.go_to(frame, length=260)
        review.press("m")
        expect(review.page.locator(".chapter input:focus")).to_be_visible()
        review.page.keyboard.type(title)
        review.press("Enter")
    review.go_to(245, length=260)
    review.page.get_by_title("Begin it at the playhead").last.click()
    review.page.get_by_title("Remove this chapter").first.click()
    finish(review, "final.chapters.txt")
    assert (studio.folder / "final.chapters.txt").read_text().splitlines() == [
        f"0:00 {HOSTILE[1]}",
        "0:03 Press the cheese into the sauce",
        "0:08 Baking",
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_any_keys_give_the_words_that_the_page_shows_and_undo_gives_back_the_first(visit, studio, finish, seed):
    review = visit()
    moves = [f"Control+{shift}Arrow{way}" for shift in ("", "Shift+") for way in ("Right", "Down", "Left", "Up")]
    moves += ["Shift+ArrowRight", "Shift+ArrowLeft", "ArrowDown", "Home", "Control+ArrowDown", "Control+ArrowRight"]
    changes = ["Delete", "Delete", "r", "r", "t", "i", "o", "c", "2", "3", ">", "Control+z", "f + Enter", "s 2 Enter"]
    review.press(*" ".join(random.Random(seed).choices(moves + changes, k=250)).split())
    review.word("Fold").click()
    review.press("r")  # Captions need a word.
    edit, words = finish(review)
    assert any(removal["reason"] == "deleted" for removal in edit["removed"]) and edit["held"]
    shown = [word for word in review.texts(KEPT_WORDS) if not word.startswith("(")]
    assert sorted(word.strip(",") for word in words.lower().split()) == sorted(w.lower().strip(",") for w in shown)
    # Every frame is either shown or listed as removed.
    covered = [frame for span in edit["shots"] + edit["removed"] for frame in range(span["begin"], span["end"])]
    assert len(covered) == len(set(covered))
    while review.page.locator("[data-command=undo]").is_enabled():
        review.press(*["Control+z"] * 20)
        review.settle()
    assert review.save() == (studio.folder / "original.json").read_text()
