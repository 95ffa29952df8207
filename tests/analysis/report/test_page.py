import codecs
import itertools
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from lcs_analysis import load, summarize
from lcs_analysis.figures.style import COLOURS
from lcs_analysis.frames.reading import number
from lcs_analysis.report import write_report
from support.frames import runs_near
from support.pages import Page

OWN = ("data:image/svg+xml", "data:application/pdf", "#")


def test_the_same_folder_gives_the_same_page(folder):
    folder.add(runs_near(3, seeds=9))
    assert write_report(folder.load()).read_bytes() == write_report(folder.load()).read_bytes()


def test_users_text_stays_text(folder):
    text = '../<script>alert("$\\x{{1}}$")</script><img src=x onerror=y>'
    folder.add(
        [*runs_near(3, rules=[(text, text, 1.0)]), text],
        env=text,
        cells="woods1",
        algorithm=text,
        record={"population": True},
        **{text: text},
    )
    page = Page(write_report(folder.load()))
    assert (page.tags.count("script"), page.tags.count("img")) == (4, len(page.figures))
    assert all(link.startswith(OWN) for link in page.links)
    assert page.texts.count(text) >= 5
    assert [path.name for path in folder.path.parent.iterdir()] == ["sweep"]


# The rest use a browser, as a reader would. Any console error, or a request for another file, fails a test.
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
MARKUP = '=<a href="x">a</a></script>'
PATIENCE_MS = 300_000


@pytest.fixture
def open_page():
    """Nothing can be looked up, so that not even the browser's own services reach out."""
    problems = []
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags, timeout=PATIENCE_MS)

        def opened(file, **options):
            page, own = browser.new_page(**options), (file.resolve().as_uri(), "data:", "blob:")
            page.set_default_timeout(PATIENCE_MS)
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", problems.append)
            page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
            page.goto(own[0])
            return page

        yield opened
        browser.close()
    assert problems == []


def column(table, title):
    place = table.locator("th").all_text_contents().index(title) + 1
    return table.locator(f"tbody tr:visible td:nth-child({place})").all_text_contents()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path()


def smallest_text_in_figures(page):
    """In pixels on the screen. No text of a figure has under 7.5 points."""
    inches = "img => img.getBoundingClientRect().width / img.parentElement.style.getPropertyValue('--inches')"
    return min(page.locator("figure img").evaluate_all(f"all => all.map({inches})")) * 7.5 / 72


@pytest.mark.slow
@needs_chromium
def test_the_first_sweep_opens_with_its_answer_on_a_laptop_a_phone_and_paper(lcs, open_page):
    assert lcs("run", "experiment=tau_gamma", "seeds=5", "budget.episodes=300", "cluster=serial", "out=o").status == 0
    results = load("o")
    summary, file = summarize(results), write_report(results)
    page = open_page(file, viewport={"width": 1280, "height": 650})
    sentences, maps = page.locator("#opening p").all_inner_texts(), page.locator("#opening figure").all()
    for (env, rows), sentence, figure in zip(summary.groupby("env"), sentences, maps, strict=True):
        best = rows.iloc[0]
        assert f"{env}, γ={best['algorithm.gamma']:g}, τ={best['algorithm.tau']:g} " in sentence
        assert f"{number(best['mean'])} (95% interval {number(best['low'])} to {number(best['high'])})" in sentence
        assert figure.get_attribute("data-name") == f"{env}-final_steps-heat_map-tau-gamma"
        assert figure.bounding_box()["y"] + figure.bounding_box()["height"] < 650

    name, path = downloaded(page, maps[0].get_by_role("link", name="SVG"))
    assert path.read_bytes() == (results.path / "figures" / name).read_bytes()
    name, path = downloaded(page, maps[0].get_by_role("link", name="PNG"))
    assert (name[:6], Image.open(path).width, Image.open(path).getpixel((0, 0))[:3]) == (
        "woods1",
        pytest.approx(1080, abs=2),
        (255,) * 3,
    )

    page.set_viewport_size({"width": 390, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")
    assert smallest_text_in_figures(page) > 10

    table = page.locator("#configurations-in-their-order")
    table.get_by_label("env", exact=True).select_option("woods7")
    page.set_viewport_size({"width": 680, "height": 1000})  # that of A4, within its margins
    page.emulate_media(media="print", color_scheme="dark")
    assert column(table, "env") == ["woods7"] * 20
    assert page.evaluate("() => getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 680  # or the browser would shrink it all
    assert (smallest_text_in_figures(page) * 72 / 96 > 7, page.locator("select:visible").count()) == (True, 0)

    page = open_page(file, java_script_enabled=False)
    assert column(page.locator("#configurations-in-their-order"), "config_id") == summary["config_id"].tolist()


@pytest.mark.slow
@needs_chromium
def test_a_reader_can_sort_filter_draw_and_download(folder, open_page):
    for tau, kind in itertools.product([0, 0.1, 0.15], ["plain", MARKUP]):
        level = 8 + 20 * tau + (kind == MARKUP) / 3
        runs = [
            {"final_steps": level + seed / 7, "size": 50 * tau + seed, "curves": {"steps": [20, level + seed, level]}}
            for seed in range(3)
        ]
        folder.add(runs, algorithm="mine", tau=tau, kind=kind)
    results = folder.load()
    summary, page = summarize(results), open_page(write_report(results), color_scheme="dark")
    check_the_table(page, summary)
    check_the_figure(page, results, summary)


def check_the_table(page, summary):
    table = page.locator("#configurations-in-their-order")
    table.get_by_role("button", name="final_steps", exact=True).focus()
    for _ in range(2):
        page.keyboard.press("Enter")
    assert column(table, "final_steps") == [
        number(mean) for mean in sorted(summary["mean"], reverse=True)
    ]  # 11.1 before 8.14

    table.get_by_label("τ", exact=True).select_option("0.1")  # and not 0.15
    wanted = summary[summary["algorithm.tau"] == 0.1].sort_values("mean", ascending=False)
    assert column(table, "config_id") == wanted["config_id"].tolist()
    assert table.locator("output").text_content() == "2 of 6 rows"
    _, path = downloaded(page, table.get_by_text("Download CSV"))
    saved = pd.read_csv(path, dtype=str)
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert (
        saved[["final_steps", "95% interval high"]].map(float).to_numpy().tolist()
        == wanted[["mean", "high"]].to_numpy().tolist()
    )
    assert saved["kind"].tolist() == [f"'{MARKUP}", "plain"]


def check_the_figure(page, results, summary):
    box = page.locator(".explorer")

    def traces():
        return box.locator(".plot").evaluate("plot => plot.data.filter(trace => trace.name)")

    assert len(traces()) == 6
    box.get_by_role("button", name="None").click()
    box.get_by_label("τ=0.1, kind=plain").check()
    chosen = summary[(summary["algorithm.tau"] == 0.1) & (summary["algorithm.kind"] == "plain")]
    assert [trace["y"] for trace in traces()] == [results.mean_curves(chosen)["mean"].tolist()]
    box.locator(".point").nth(1).hover(force=True)
    assert "at 100: 11 (" in box.locator(".hovertext").text_content()
    (place,) = np.flatnonzero(results.configs["config_id"] == chosen["config_id"].item())
    assert traces()[0]["line"]["color"] == COLOURS[place]  # as in the fixed figures

    page.get_by_role("button", name="Draw these rows").click()  # those that the filter left
    assert sorted(trace["name"][:5] for trace in traces()) == ["τ=0.1"] * 2
    assert "2 of 6" in box.locator("output").text_content()

    box.get_by_role("button", name="All").click()
    box.get_by_label("Show").select_option("size")
    box.get_by_label("Against").select_option("τ")
    assert sorted((*trace["x"], *trace["y"]) for trace in traces()) == sorted([(0, 1), (0.1, 6), (0.15, 8.5)] * 2)
    box.get_by_label("Log x").check()
    assert (box.locator(".point").count(), box.locator(".xtick").first.text_content()) == (6, "0")
    span = "plot => plot.layout.xaxis.range[1] - plot.layout.xaxis.range[0]"
    before = box.locator(".plot").evaluate(span)
    box.get_by_label("Zoom in").click()
    assert box.locator(".plot").evaluate(span) < before
    box.get_by_label("Against").select_option("kind")
    assert MARKUP in box.locator(".xtick").all_text_contents()
    assert box.locator(".xtick a").count() == 0
    name, path = downloaded(page, box.get_by_text("Download SVG"))
    picture = ElementTree.parse(path).getroot()
    assert (name, MARKUP in "".join(picture.itertext())) == ("woods1-size.svg", True)
    assert "rgb(255, 255, 255)" in picture[0].get("style")
