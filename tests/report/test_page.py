from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from textkin import Report

CELL_CONTRASTS = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const pixel = [...pen.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const cell = document.querySelector(".grid td[class]");
  return [...Array(21).keys()].map((level) => {
    cell.className = `v${level}`;
    const style = getComputedStyle(cell);
    const ratio = luminance(style.color) / luminance(style.backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}"""


def place(report, name):
    return [person.name for person in report.people].index(name)


def choose(page, first, second):
    page.select_option("#first", label=first)
    page.select_option("#second", label=second)


def test_a_dot_leads_to_a_person_and_on_to_a_pair(show, report):
    page = show(report)
    howard, margaret = place(report, "Howard"), place(report, "Margaret")
    page.locator("#map-plot .dot").nth(howard).click()
    expect(page.locator("#picked h3")).to_have_text("Howard")
    page.locator("#picked [data-pair]").first.click()
    expect(page.locator("#pair")).to_be_focused()
    expect(page.locator(".verdict b")).to_have_text(f"{report.similarities[howard, margaret]:.2f}")
    link = report.links[min(howard, margaret), max(howard, margaret)][0]
    expect(page.locator("#pair .chips li").first).to_contain_text(link.first)
    own = page.locator("#pair li", has_text="Howard’s own two halves")
    expect(own).to_contain_text(f"{round(report.halves[howard, howard], 4):.2f}")
    expect(page.locator("#too-little")).to_contain_text("Olek")


def test_every_pair_is_given_its_rank(show, report):
    page = show(report)
    pairs = sorted(combinations(range(5), 2), key=lambda pair: -report.similarities[pair])
    ranks = ["The most alike", *(f"Pair {rank} of 10" for rank in range(2, 10)), "The least alike"]
    for (a, b), rank in zip(pairs, ranks, strict=True):
        page.locator(f'.grid [data-pair="{b} {a}"]').dispatch_event("click")
        expect(page.locator(".verdict")).to_contain_text(rank)


def test_two_people_get_a_yardstick_and_no_map(show, messages):
    page = show(Report.of([m for m in messages if m.sender in ("Priya", "Jess")]))
    expect(page.locator("#map")).to_have_count(0)
    expect(page.locator("#pair")).to_contain_text("Jess’s own two halves")
    expect(page.locator("#pair .chips")).to_contain_text("omg")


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
    expect(page.locator("#pair-body")).to_contain_text(names["Dev"])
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
    for part in ("img.still", "#pairs .grid", "#person-0 .chips", "#writers .grid"):
        expect(page.locator(part)).to_be_visible()
    expect(page.locator("#pair")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_numbers_on_every_shade_can_be_read(show, report, scheme):
    assert min(show(report, color_scheme=scheme).evaluate(CELL_CONTRASTS)) >= 4.5


def test_nothing_spills_off_a_small_phone(show, report, crowd):
    for each in (report, crowd, report.anonymous()):
        assert show(each, width=320).evaluate("document.documentElement.scrollWidth") == 320


def test_a_crowd_can_be_searched_and_zoomed(show, crowd):
    page = show(crowd)
    cards = page.locator("#cards .person:visible")
    expect(cards).to_have_count(12)
    page.click("#more")
    expect(cards).to_have_count(36)
    page.fill("#search", "SENDER 107")
    expect(cards.locator("h3")).to_have_text(["Sender 107"])
    page.fill("#find", "sender 42")
    expect(page.locator("#picked h3")).to_have_text("Sender 42")
    dots = page.locator("#map-plot .dot")

    def gap():
        return abs(dots.first.bounding_box()["x"] - dots.last.bounding_box()["x"])

    before = gap()
    page.click("#zoom-in")
    assert gap() == pytest.approx(2 * before, abs=3)


def test_the_canvas_heatmap_picks_the_pair_under_the_pointer(show, crowd):
    page = show(crowd.anonymous())
    canvas = page.locator("#heatmap")
    size = canvas.bounding_box()["width"]
    canvas.click(position={"x": 14, "y": size - 3})
    expect(page.locator(".verdict b")).to_have_text(f"{crowd.similarities[109, 0]:.3f}")
    page.keyboard.press("ArrowRight")
    assert [page.input_value(side) for side in ("#first", "#second")] == ["109", "1"]
    expect(page.locator("#pair-body")).to_contain_text("hidden in this copy")


def test_a_crowd_keeps_the_words_of_every_pair_that_it_lists(show, crowd):
    listed = show(crowd).eval_on_selector_all("[data-pair]", "all => all.map(b => b.dataset.pair)")
    assert {tuple(sorted(map(int, pair.split()))) for pair in listed} == set(crowd.links)


def test_other_pairs_of_a_crowd_show_the_words_that_they_share(show, crowd):
    a, b = next(
        (a, b)
        for a, b in combinations(range(110), 2)
        if (a, b) not in crowd.links and crowd.people[a].label == crowd.people[b].label
    )
    page = show(crowd)
    choose(page, crowd.people[a].name, crowd.people[b].name)
    shown = set(page.locator("#pair .chips li").all_text_contents())
    assert shown
    rank = (crowd.similarities[a] >= crowd.similarities[a, b]).sum() - 1
    expect(page.locator(".side b").first).to_have_text(f"{rank} of 109")
    assert shown <= set(crowd.people[a].characteristic) & set(crowd.people[b].characteristic)


def test_no_names_in_the_figure_overlap_or_are_cut_off(show, crowd):
    spread = replace(crowd, positions=np.random.default_rng(0).normal(0, 0.4, (110, 2)).clip(-1, 1))
    page = show(spread, "map.svg")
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
