"""The page as it is used, in three engines: in a sandboxed frame the size of a small phone."""

from dataclasses import replace
from html import escape
from itertools import combinations

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browsers import ENGINES, launch
from tests.report.conftest import ARABIC, AWKWARD

SHOWN = """selector => [...document.querySelectorAll(selector)]
    .filter(part => part.getClientRects().length && part.getBoundingClientRect().width)"""
IN_SIGHT = """selector => {
    const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
    return top > -2 && top < innerHeight / 2 || top < 0 && bottom > innerHeight / 2;
}"""


class Page:
    def __init__(self, tab, folder):
        self.tab, self.folder, self.run, self.until = tab, folder, tab.run, tab.until

    def open(self, report, framed=True, width=340):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.html"
        content = f'srcdoc="{escape(report.html())}"'
        frame = f'<iframe sandbox="allow-scripts" width={width} height=560 {content}>'
        page = f'<!doctype html><meta charset="utf-8">{frame}</iframe>' if framed else report.html()
        path.write_text(page, encoding="utf-8")
        self.tab.driver.switch_to.default_content()
        self.tab.open(path.as_uri())
        if framed:
            self.tab.driver.switch_to.frame(0)
        self.tab.find(":root[data-measure] h1").click()  # WebKit gives a frame no focus until then.
        return self

    def shown(self, selector):
        return self.run(SHOWN, selector)

    def texts(self, selector):
        return self.run(f"selector => ({SHOWN})(selector).map(p => p.textContent.trim())", selector)

    def click(self, selector):
        control = self.until(self.shown, selector)[0]
        self.run("control => control.scrollIntoView({ block: 'center' })", control)
        control.click()

    def focus(self, selector):
        self.run("control => control.focus()", self.shown(selector)[0])

    def press(self, *keys):
        ActionChains(self.tab.driver, duration=0).send_keys(*keys).perform()

    def has_focus(self, selector):
        return self.run("selector => document.activeElement.matches(selector)", selector)

    def choose(self, first, second):
        for selector, place in ("#first", first), ("#second", second):
            self.tab.fill(selector, str(place))


@pytest.fixture(scope="module", params=ENGINES)
def page(request, tmp_path_factory):
    with launch(request.param, size=(700, 800)) as tab:
        yield Page(tab, tmp_path_factory.mktemp(request.param))


def chosen(page):
    return page.run("() => ['first', 'second'].map(id => +document.getElementById(id).value)")


def test_a_finding_leads_to_its_pair_and_back_returns(page, report):
    page.open(report, framed=False)
    page.click(".finding:nth-child(2) button")
    page.until(IN_SIGHT, "#pair")
    assert page.has_focus("#pair")
    senders = report.summary()["findings"][1]["senders"]
    assert [report.scored[at].name for at in chosen(page)] == senders
    page.tab.driver.back()
    page.until(IN_SIGHT, "#findings")
    page.until(page.has_focus, ".finding:nth-child(2) button")


def test_the_bar_is_always_at_hand_and_back_undoes_it(page, report):
    page.open(report)
    for section in ("writers", "map", "people"):
        link = page.shown(f'nav a[href="#{section}"]')[0]
        assert page.run("a => a.getBoundingClientRect().bottom <= innerHeight + 1", link)
        link.click()
        page.until(
            lambda selector: page.shown(selector), f'a[href="#{section}"][aria-current=true]'
        )
    page.run("() => history.back()")
    page.until(IN_SIGHT, "#map")


def test_map_heatmap_and_lists_switch_together(page, report):
    page.open(report)
    for kind, comparison in reversed(report.comparisons.items()):
        page.click(f"#pairs input[value={kind}] + span")
        off_diagonal = comparison.similarities[~np.eye(5, dtype=bool)]
        assert page.texts(".grid button") == [f"{score:.2f}" for score in off_diagonal]
        assert page.texts("#cards .nearest h4") == [f"Nearest in {kind}"] * 5
        assert len(page.until(page.shown, f".map[data-kind={kind}] text")) == 5
        assert len(page.shown(".map")) == 1


def test_scores_are_rounded_once(page, report):
    edges = [0.7449999, 0.7450001, 0.284999, 0.2850001, 0.995001, 0.994999, 0, 1, 0.5049, 0.0051]
    scores = np.eye(5)
    scores[np.triu_indices(5, 1)] = edges
    scores = np.maximum(scores, scores.T)
    style = replace(report.style, similarities=scores, low=scores, high=scores)
    page.open(replace(report, style=style))
    for (a, b), score in zip(combinations(range(5), 2), edges, strict=True):
        page.choose(a, b)
        assert page.texts("#pair-style .verdict b") == [f"{score:.2f}"]
        assert page.texts("#pair-style .margin") == [f"{score:.2f} to {score:.2f}"]


def test_a_pair_says_what_the_library_says(page, report):
    page.open(report)
    for a, b in (0, 1), (3, 1), (2, 4):
        page.choose(a, b)
        pair = report.pair(report.scored[a].name, report.scored[b].name)
        assert page.texts("#pair-style .standing") == [pair["style"]["sentence"]]
        habits = [habit for own in (pair["shared"], *pair["apart"]) for habit in own[:3]]
        assert page.texts("#pair-style li") == habits
        assert page.texts("#pair-words li") == pair["words"]


def test_the_keyboard_picks_a_pair_without_swapping_it_or_losing_focus(page, report):
    page.open(report)
    page.focus("#first")
    second, firsts = chosen(page)[1], set()
    for key in [Keys.UP] * 4 + [Keys.DOWN] * 4:
        page.press(key)
        firsts.add(chosen(page)[0])
        assert chosen(page)[1] == second
        assert page.has_focus("#first")
    assert firsts == set(range(5))


def test_the_keyboard_reaches_everyone_on_the_map_and_every_square(page, report):
    page.open(report)
    page.focus(".map")
    met = set()
    for _ in range(5):
        page.press(Keys.RIGHT)
        met.update(page.texts(".picked h3"))
    assert met == {person.name for person in report.scored}
    page.focus(".back")
    page.press(Keys.ENTER)
    assert page.has_focus(".map")
    page.focus('.grid [data-pair="0 1"]')
    page.press(Keys.DOWN, Keys.LEFT, Keys.DOWN, Keys.ENTER)
    assert chosen(page) == [3, 0]


def test_twelve_people_take_few_tab_stops(page, dozen):
    page.open(dozen)
    page.focus("nav a")
    for _ in range(40):
        page.press(Keys.TAB)
        if page.has_focus("#cards > :last-child button"):
            return
    pytest.fail("The last card is more than 40 stops away")


def test_twelve_awkward_names_can_be_told_apart_on_a_phone(page, dozen):
    page.open(dozen)
    for selector in (".map text", ".grid thead th", ".grid tbody th"):
        assert len(set(page.until(page.texts, selector))) == 12
    assert set(page.texts("#writers li span")) == set(AWKWARD)
    sizes = f"of => ({SHOWN})(of).map(part => parseFloat(getComputedStyle(part).fontSize))"
    assert min(page.run(sizes, "#writers li :is(span, b), .grid button")) >= 9
    # Arabic is read from the right, so its beginning is there and its ellipsis at the left.
    ends = """(selector, start) => {
      const text = [...document.querySelectorAll(selector)]
        .find(name => name.textContent.startsWith(start)).firstChild;
      return [text.data.indexOf("…"), 0].map((at) => {
        const range = new Range();
        range.setStart(text, at), range.setEnd(text, at + 1);
        return range.getBoundingClientRect().left;
      });
    }"""
    for selector in (".grid tbody th bdi", ".map text"):
        ellipsis, beginning = page.run(ends, selector, ARABIC[:4])
        assert ellipsis < beginning


def test_nothing_spills_off_a_small_phone(page, report, couple, dozen, crowd):
    for each in (report, couple, dozen, crowd):
        page.open(each, width=320)
        assert page.run("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_couple_gets_a_whole_page_with_or_without_names(page, couple):
    for each in (couple, couple.anonymous()):
        page.open(each)
        assert not page.shown("#map")
        assert "type more alike than" in page.texts(".lead h3")[0]
        assert page.shown(".lead .gauge") and page.shown("#shared .habits td")
        assert len(page.shown("#cards .card:has(.habits, .chips, .note:not(.amount))")) == 2
        assert ("omg" in page.tab.text()) != each.is_anonymous


def test_a_crowd_can_be_searched_and_zoomed(page, crowd):
    page.open(crowd)
    assert len(page.shown("#cards .person")) == 12
    page.click("#more")
    assert len(page.shown("#cards .person")) == 36
    assert page.has_focus("#cards > :nth-child(13)")
    page.tab.fill("#search", "SENDER 107")
    assert page.texts("#cards h3") == ["Sender 107"]
    page.tab.fill("#find", "sender 42")
    assert page.texts(".picked h3") == ["Sender 42"]
    gap = """() => {
      const across = [...document.querySelectorAll(".for-style .dot")]
        .map(dot => dot.transform.baseVal.getItem(0).matrix.e);
      return Math.max(...across) - Math.min(...across);
    }"""
    before = page.run(gap)
    page.click('[aria-label="Zoom in"]')
    assert page.run(gap) == pytest.approx(2 * before, abs=3)
    for box, status in ("#search", "#found"), ("#find", "#missed"):
        page.tab.fill(box, "zzz")
        assert page.texts(status)[0].startswith("No")


def test_a_crowd_says_which_pairs_were_never_explained(page, crowd):
    page.open(crowd)
    page.click("#pairs input[value=words] + span")
    page.click(".closest [data-pair]")
    assert page.texts("#pair-words li") and not page.shown("#pair-words .unexplained")
    page.focus("canvas")
    page.press(*[Keys.DOWN] * 3, *[Keys.RIGHT] * 45, *[Keys.UP] * 45)
    first, second = (crowd.scored[at].name for at in chosen(page))
    assert not {(first, second), (second, first)} & set(crowd.word_links)
    score = crowd.words.similarities[crowd.words.places[first], crowd.words.places[second]]
    assert page.texts("#pair-words .verdict b") == [f"{score:.2f}"]
    assert page.shown("#pair-words .unexplained") and not page.shown("#pair-words .nothing")
