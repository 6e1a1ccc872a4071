"""What only one browser need show, and Playwright can watch. See also test_browsers.py."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from textkin import Report

CELL_CONTRASTS = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (...layers) => {
    for (const colour of layers) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    const pixel = [...pen.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const cell = document.querySelector(".grid td[class]");
  return [...Array(21).keys()].map((level) => {
    cell.className = `v${level}`;
    const style = getComputedStyle(cell);
    const shade = style.backgroundImage.match(/rgba?\\(.*?\\)/)[0];
    const ratio = luminance(style.color) / luminance(style.backgroundColor, shade);
    return Math.max(ratio, 1 / ratio);
  });
}"""


def choose(page, first, second):
    page.select_option("#first", label=first)
    page.select_option("#second", label=second)


def test_names_and_labels_stay_text(show, messages):
    names = {
        "Priya": "<script>alert(1)</script>",
        "Jess": "=1+1",
        "Dev": '"><img src=x onerror=alert(1)>',
        "Howard": "</title><!-- {{ 7*7 }} &amp;",
        "Margaret": "Bell\x07",
    }
    chat = [
        m._replace(sender=names.get(m.sender, "<b>"), conversation=names["Howard"])
        for m in messages
    ]
    report = Report.of(chat, labels={"=1+1": "<i>]]>"}, label="<u>")
    page = show(report)
    shown = {*names.values(), "Bell\ufffd"} - {"Bell\x07"}
    assert set(page.locator("#cards h3").all_text_contents()) == shown
    assert page.title().endswith(names["Howard"])
    choose(page, names["Priya"], names["Dev"])
    expect(page.locator("#pair")).to_contain_text(names["Dev"])
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert "=1+1" in show(report, "map.svg").locator("text").all_text_contents()


def test_the_policy_stops_added_scripts_and_requests(show, report):
    page = show(report)
    blocked = page.evaluate(
        """async () => {
          const script = document.createElement("script");
          script.text = "window.ran = 1";
          document.body.append(script);
          return [!window.ran, await fetch("data:,x").then(() => false, () => true)];
        }"""
    )
    assert blocked == [True, True]
    page.wait_for_timeout(100)
    assert all("Content Security Policy" in fault.text for fault in page.faults)
    page.faults.clear()


def test_a_preview_without_scripts_shows_the_findings(show, report):
    page = show(report, java_script_enabled=False)
    for part in (".finding", "img.still", "#pairs .grid", "#cards .chips", "#writers li"):
        for each in page.locator(part).all()[1], page.locator(part).first:
            expect(each).to_be_visible()
    expect(page.locator("#pair")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_numbers_on_every_shade_can_be_read(show, report, scheme):
    assert min(show(report, color_scheme=scheme).evaluate(CELL_CONTRASTS)) >= 4.5


def test_no_names_in_the_figure_overlap_or_are_cut_off(show, crowd):
    positions = np.random.default_rng(0).normal(0, 0.4, (110, 2)).clip(-1, 1)
    page = show(replace(crowd, words=replace(crowd.words, positions=positions)), "map.svg")
    boxes = np.array(
        page.eval_on_selector_all(
            "#names text",
            "all => all.map(t => t.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])",
        )
    )
    assert len(boxes) == 110
    shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
        boxes[:, None, :2], boxes[:, :2]
    )
    assert (shared > 1).all(axis=2).sum() == 110
    assert boxes.min() >= 0
    assert boxes[:, 2].max() <= 720


def test_print_has_every_card_in_light_colours_and_no_controls(show, crowd):
    page = show(crowd, color_scheme="dark")
    expect(page.locator("#more")).to_be_visible()
    page.emulate_media(media="print")
    for control in ("nav", "#search", "#more"):
        expect(page.locator(control)).to_be_hidden()
    expect(page.locator("#cards .person:visible")).to_have_count(110)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#cards .card").first).to_have_css("break-inside", "avoid")


def test_the_style_sheet_needs_no_recent_colour_function(report):
    assert not any(name in report.html() for name in ("light-dark(", "color-mix("))


def test_the_first_stage_is_a_working_page_of_style(show, messages):
    first = next(Report.stages(messages))
    page = show(first)
    expect(page.locator(".findings")).to_contain_text("on its way")
    expect(page.locator("#map input[value=words]")).to_be_disabled()
    expect(page.locator("#pair-style .verdict b")).to_have_text(
        f"{first.style.similarities[first.style.closest[0]]:.2f}"
    )
