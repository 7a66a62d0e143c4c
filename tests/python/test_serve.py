"""sav-select --serve: its guards, and saving, exporting and cutting again from the page."""

import http.client
import json
import os
import random
import re
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect
from review_page import KEPT_WORDS, Served, caption_words
from studio import Studio, cuts, frames_in
from support import Edit


@pytest.fixture(scope="module")
def studio(bin_dir, tmp_path_factory):
    return Studio(tmp_path_factory.mktemp("served"), bin_dir / "sav-select")


@pytest.fixture
def served(bin_dir, studio, tmp_path):
    (tmp_path / "cut.json").write_text(json.dumps(studio.raw_edit()))
    with Served(bin_dir, tmp_path, "--edit", "cut.json") as tool:
        yield tool


def ask(url, path="", body=None, **headers):
    """A request to the tool as its own page makes it, but for `headers`. Gives the response, with its `text`."""
    address = urlsplit(url)
    own = {"Host": address.netloc} | ({} if body is None else {"Origin": f"http://{address.netloc}"})
    connection = http.client.HTTPConnection(address.netloc)
    sent = {name: value for name, value in (own | headers).items() if value is not None}
    target = path if path.startswith("/") else address.path + path
    connection.request("GET" if body is None else "POST", target, body and body.encode(), sent)
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


def opened(url):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', ask(url).text, re.DOTALL)[1])


def job(url, name, edit, **query):
    """Its last line."""
    return json.loads(ask(url, f"{name}?{urlencode(query)}", json.dumps(edit)).text.splitlines()[-1])


def setting(key, value):
    return [{"op": "add", "path": f"/{key}", "value": value}]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_listens_on_loopback_alone_with_a_new_token_each_time(served, bin_dir, tmp_path):
    port = f":{urlsplit(served.url).port:04X}"
    rows = [row.split() for table in Path("/proc/net").glob("tcp*") for row in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == [f"0100007F{port}"]
    with Served(bin_dir, tmp_path, "--edit", "cut.json") as other:
        assert re.fullmatch("/[0-9a-f]{32}/", token := urlsplit(other.url).path)
        assert ask(served.url, token).status == 403


def test_a_request_needs_the_token_the_host_and_the_origin(served, tmp_path):
    data, before = opened(served.url), files_in(tmp_path)
    address, proxy, edit = urlsplit(served.url), data["angles"][0]["url"], data["edit"]["file"]
    save, export, change = "save?page=1&first=1", "export?format=EDL", json.dumps([setting("title", "new")])
    for path, body in (("", None), (proxy, None), (save, change), (export, edit)):
        refusals = [
            ask(served.url, f"/{path}", body),
            ask(served.url, f"{address.path[:-2]}x/{path}", body),
            ask(served.url, path, body, Host=f"example.test:{address.port}", Origin=None),
            ask(served.url, path, body, Host="example.test", Origin="http://example.test"),
            ask(served.url, path, body, Origin=f"http://127.0.0.1:{address.port + 1}"),
            ask(served.url, path, body, Origin="null"),
            *([ask(served.url, path, body, Origin=None)] if body else []),
        ]
        assert {response.status for response in refusals} == {403}
        assert not any(address.path in response.text + str(response.headers) for response in refusals)
    assert files_in(tmp_path) == before
    assert ask(served.url, Host=f"localhost:{address.port}").status == ask(served.url, save, change).status == 200


def test_it_serves_only_this_shoots_proxies(served, tmp_path):
    proxy = opened(served.url)["angles"][0]["url"]
    (tmp_path / "sav-proxies/angle-other.mp4").write_text("another shoot")
    part = ask(served.url, proxy, Range="bytes=4-7")
    assert (part.status, part.text) == (206, "ftyp")
    for path in (
        "cut.json",
        "sav-proxies/",
        "sav-proxies/angle-other.mp4",
        "sav-proxies/../cut.json",
        "%2e%2e/cut.json",
    ):
        assert ask(served.url, path).status == 404
    # A long proxy comes in parts, since a browser has fewer connections than a shoot has angles.
    os.truncate(tmp_path / proxy, 3 << 20)
    assert ask(served.url, proxy, Range="bytes=0-").headers["Content-Range"] == f"bytes 0-{(1 << 20) - 1}/{3 << 20}"


def test_it_writes_only_beside_the_edit_and_over_nothing(served, studio, tmp_path):
    data = opened(served.url)
    edit = json.loads(data["edit"]["file"])
    (tmp_path / "cut.edl").write_text("mine")
    before = files_in(tmp_path)
    other_footage = json.loads(data["edit"]["file"].replace("wide.mp4", "head1.mp4"))
    assert "no export called" in job(served.url, "export", edit, format="../x.edl")["error"]
    assert "the footage" in job(served.url, "export", other_footage, format="EDL")["error"]
    for bad in (("cameras", other_footage["cameras"]), ("settings", {"model": "other"}), ("shots", []), ("a/b", 1)):
        assert job(served.url, "save", [setting(*bad)], page=1, first=1)["error"]
    assert files_in(tmp_path) == before

    written = [
        Path(path)
        for name in data["tool"]["exports"]
        for path in job(served.url, "export", edit, format=name)["result"]
    ]
    assert len(written) == 11 and {path.parent for path in written} == {tmp_path.resolve()}
    assert {"cut (2).edl", "cut.fcpxml", "cut (2).fcpxml", "cut.mp4"} < {path.name for path in written}
    assert files_in(tmp_path).items() >= before.items() and len(files_in(tmp_path)) == len(before) + 11


def test_the_browser_is_sent_to_an_address_that_works_once(bin_dir, studio, tmp_path):
    (tmp_path / "cut.json").write_text(json.dumps(studio.edit()))
    (tmp_path / "xdg-open").write_text('#!/bin/sh\necho "$1" > part && mv part opened\n')
    (tmp_path / "xdg-open").chmod(0o755)
    desktop = {"DISPLAY": "none", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with Served(bin_dir, tmp_path, "--edit", "cut.json", env=desktop) as tool:
        for _ in range(300):
            time.sleep(0 if (tmp_path / "opened").exists() else 0.1)
        link, token = (tmp_path / "opened").read_text().strip(), urlsplit(tool.url).path
        assert token[1:-1] not in link
        assert ask(link).headers["Location"] == token
        assert ask(link).status == 403
    assert tool.process.returncode == 0


def test_no_save_replaces_a_version_that_its_page_has_not_seen(served, tmp_path):
    def save(page, first, *titles):
        patches = [setting("title", title) for title in titles]
        answer = job(served.url, "save", patches, page=page["tool"]["page"], first=first)
        return answer.get("error", Edit(tmp_path / "cut.json").json["title"])

    first, second = opened(served.url), opened(served.url)
    edit = json.loads(first["edit"]["file"])
    assert save(first, 1, "earlier", "later") == save(first, 1, "earlier") == "later"
    assert "another tab" in save(second, 1, "stale")
    (tmp_path / "cut.json").write_text(json.dumps(edit | {"title": "typed"}))
    assert "another tab or program" in save(first, 3, "stale")
    third = opened(served.url)
    assert json.loads(third["edit"]["file"])["title"] == "typed"
    assert "another tab" in save(first, 4, "stale") and save(third, 1, "new") == "new"


def test_neither_options_nor_a_new_edit_replace_earlier_work(sav, studio, cameras):
    Path("cut.json").write_text(text := json.dumps(studio.edit()))
    assert "-o new.json" in sav("select", "--edit", "cut.json", "--drop=1-2", "--serve", code=2).stderr
    assert "--edit cut.json --serve" in sav("select", *cameras, "--serve", code=2).stderr
    assert Path("cut.json").read_text() == text


def test_the_page_saves_as_it_goes_and_exports_what_it_shows(served, visit, tmp_path):
    review = visit(served.url)
    page = review.page
    review.press("Control+ArrowDown", "Delete", "End", "Control+ArrowLeft", "e", *"soon", "Enter", "End", "2")
    expect(page.locator("#save-state")).to_have_text("Saved to cut.json")
    assert cuts(Edit(tmp_path / "cut.json").json["shots"]) == [("head", 125, 170), ("head", 170, 330)]
    for presses, name in ((0, "cut.mp4"), (8, "cut.srt")):
        review.press("Control+e", *["ArrowDown"] * presses, "Enter")
        expect(page.locator("#notice")).to_contain_text(f"Wrote {tmp_path.resolve() / name}")
    page.reload()
    assert review.texts(KEPT_WORDS)[-1] == "soon"
    assert caption_words(tmp_path / "cut.srt") == review.texts(KEPT_WORDS)
    rendered = frames_in(tmp_path / "cut.mp4")
    for frame in (0, 45, 204):
        review.go_to(frame, length=len(rendered))
        assert review.pictures()[1] == rendered[frame]


def test_a_killed_tool_leaves_a_whole_file_and_the_page_keeps_the_rest(served, visit, tmp_path):
    review = visit(served.url)
    for _ in range(5):
        review.press("ArrowRight", "c")
        expect(review.page.locator("#save-state")).to_have_text("Saved to cut.json")
    review.press("ArrowRight", "c")
    served.process.kill()
    served.process.wait()
    assert len(Edit(tmp_path / "cut.json").shots) in (3 + 5, 3 + 6)
    review.press("ArrowRight", "c")
    expect(review.page.locator("#notice")).to_contain_text("Not saved: sav-select is no longer running")
    assert len(review.shots()) == 3 + 7
    review.page.close()
    review.errors[:] = [error for error in review.errors if "net::ERR_" not in error]


def test_a_page_that_is_killed_loses_at_most_its_last_change(served, visit, browser, tmp_path):
    review = visit(served.url)
    for _ in range(8):
        review.press("ArrowRight", "c")
        review.settle()
    session = browser.new_browser_cdp_session()
    for process in session.send("SystemInfo.getProcessInfo")["processInfo"]:
        if process["type"] == "renderer":
            os.kill(process["id"], 9)
    served.__exit__()
    assert len(Edit(tmp_path / "cut.json").shots) in (3 + 7, 3 + 8)


def test_cutting_again_follows_the_settings_and_keeps_what_the_user_did(
    bin_dir, cameras, tiny_starter, cache, tmp_path
):
    footage = ["--ego", cameras[0], "--exo", cameras[1], "--no-transcribe", "--model", tiny_starter, "--cache", cache]
    with Served(bin_dir, tmp_path, *footage) as tool:

        def recut(edit, **settings):
            answer = job(tool.url, "recut", edit | {"settings": first["settings"] | settings})
            return answer.get("error") or json.loads(answer["result"]["file"])

        first = Edit(tmp_path / "cut.json").json
        assert recut(first) == first
        own = {"camera": "wide", "begin": 40, "end": 55, "confidence": 0.7, "reason": "suits; crop set in review"}
        own |= {"crop": {"x": 0, "y": 0, "width": 0.5, "height": 0.5}, "speed": 1.5}
        tools = [
            {"camera": "wide", "begin": a, "end": b, "confidence": 0.7, "reason": "suits"}
            for a, b in ((0, 40), (55, 100), (175, 200))
        ]
        removed = [(100, 110, "deleted"), (110, 120, "pause"), (120, 130, "deleted"), (130, 175, "pause")]
        edit = first | {
            "shots": [tools[0], own, *tools[1:]],
            "removed": [{"begin": begin, "end": end, "reason": reason} for begin, end, reason in removed],
            "chapters": [{"begin": 0, "title": "Mine"}],
        }
        close = recut(edit, close_up_bias=10)
        assert own in close["shots"] and close["chapters"] == edit["chapters"]
        assert close["removed"] == edit["removed"][:3]
        assert cuts(close["shots"])[:3] == [("close", 0, 40), ("wide", 40, 55), ("close", 55, 100)]
        # One close-up stays, to hide the jump where the user deleted something.
        wide = recut(close, close_up_bias=-10)
        assert [shot["camera"] for shot in wide["shots"]] == ["wide", "wide", "close", "wide"]
        short = recut(close, length_s=3)
        assert own in short["shots"] and sum(end - begin for _, begin, end in cuts(short["shots"])) <= 85
        assert recut(short)["removed"] == close["removed"]
        removed[1:] = [(110, 120, "not a highlight"), (120, 130, "deleted"), (130, 175, "earlier take")]
        edit["removed"] = [{"begin": begin, "end": end, "reason": reason} for begin, end, reason in removed]
        assert [each["reason"] for each in recut(edit)["removed"]] == ["deleted", "deleted"]
        assert "earlier take" in [each["reason"] for each in recut(edit, long_pause_s=3)["removed"]]
        assert "use 0.25 to 4" in recut(edit, pace=0)


def test_another_day_the_page_cuts_with_the_settings_and_the_bans_of_the_first(
    sav, bin_dir, cameras, tiny_starter, cache, visit
):
    footage = ["--ego", cameras[0], "--exo", cameras[1], "--no-transcribe", "--model", tiny_starter]
    sav("select", *footage, "--ban=close@-4", "--close-up-bias=-3", "-o", "cut.json")
    assert Edit("cut.json").shots == [("wide", 0, 8)]
    with Served(bin_dir, ".", "--edit", "cut.json", "--cache", cache) as tool:
        review = visit(tool.url)
        page = review.page

        def sliders():
            review.press("Shift+C")
            return [page.input_value(f"[name={name}]") for name in ("pace", "bias")]

        assert sliders() == ["0", "-3"]
        review.press("ArrowRight", "Tab", "End", "Enter")
        expect(page.locator("#notice")).to_contain_text("Now ", timeout=60_000)
        expect(page.locator("#save-state")).to_have_text("Saved to cut.json")
        edit = Edit("cut.json")
        assert edit.seconds("close", 0, 4) == 0 < edit.seconds("close", 4, 8)
        review.press("Control+z")
        assert sliders() == ["0", "-3"]
        review.press("Escape", "Control+y")
        review.settle()
        expect(page.locator("#save-state")).to_have_text("Saved to cut.json")
        page.reload()
        assert sliders() == ["1", "3"]
        page.close()


def test_the_saved_file_follows_any_run_of_changes(sav, served, visit, tmp_path):
    review = visit(served.url)
    steps = ["Control+ArrowDown Delete", "Control+ArrowUp r", "t", "ArrowDown 2", "ArrowRight c", "Home .", "m Enter"]
    steps += ["Control+ArrowRight e x Enter", "Control+z", "Control+z Control+z", "Control+y"]
    for step in random.Random(1).choices(steps, k=60):
        review.press(*step.split())
    review.settle()
    expect(review.page.locator("#save-state")).to_have_text("Saved to cut.json")
    Path("page.json").write_text(review.page.evaluate("editFileText(editor.edit)"))
    sav("select", "--edit", "page.json", "-o", "exported.json")
    assert (tmp_path / "cut.json").read_text() == Path("exported.json").read_text()
