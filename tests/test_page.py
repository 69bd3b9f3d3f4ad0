"""The demo page, in Chromium, against the real service.

Nothing here depends on what the model answers: a test that needs a particular reply supplies it.
"""

import json
import random
import re
import shutil
import subprocess
from itertools import combinations
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from truism.text.adjectives import FACETS

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
VIEWS = ["explore", "check", "generate", "find"]
PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)><b id=injected>"
SVG = "{http://www.w3.org/2000/svg}"
LIST = ".ranking a"


@pytest.fixture(scope="module")
def tab(server_url):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser,
    ):
        permissions = ["clipboard-read", "clipboard-write"]
        yield browser.new_page(base_url=server_url, reduced_motion="reduce", permissions=permissions)


@pytest.fixture
def page(tab, server_url):
    """Any test fails on a script error, a breach of the security policy or a request to another host."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        "request": lambda request: request.url.startswith(f"{server_url}/") or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1200, "height": 800})
    tab.emulate_media(color_scheme="light")
    yield tab
    tab.unroute_all(behavior="ignoreErrors")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="module")
def attested(client):
    """A property of water that has corpus evidence."""
    found = client.get("/properties", params={"noun": "water", "method": "pmi"}).json()["properties"]
    return max(found, key=lambda each: each["support"])["text"]


def visit(page, **state):
    page.goto(f"/?{urlencode(state)}")
    settle(page)


def settle(page):
    expect(page.locator("#answer .body > *").first).to_be_attached()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def words(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.dataset.word)")


def endpoint(path):
    return lambda url: urlsplit(url).path == path


def reply_with(page, path, body, status=200):
    page.route(endpoint(path), lambda route: route.fulfill(json=body, status=status))


def word(text, weight=0.5, **fields):
    return {"text": text, "weight": weight, "score": 0.9, "facet": "other", "support": 0, "count": 0} | fields


def cloud(*properties, **fields):
    asked = {"query": "thing", "noun": "thing", "relation": "HasProperty", "method": "fused"}
    return asked | {"known": True, "withheld": False, "unavailable": [], "properties": properties} | fields


def verdict(score, **fields):
    triple = {"head": "ice", "relation": "HasProperty", "tail": "cold"}
    return triple | {"score": score, "plausible": score >= 0.5, "known": True, "withheld": False} | fields


def test_the_first_screen_is_the_services_cloud(page, client):
    visit(page)
    found = client.get("/properties", params={"noun": "flower", "limit": 40}).json()["properties"]
    assert words(page, ".cloud a") == words(page, LIST) == [each["text"] for each in found] != []
    assert words(page, f"{LIST}:has-text('model alone')") == [
        each["text"] for each in found if not each["support"]
    ]


@pytest.mark.parametrize("viewport", [{"width": 1200, "height": 800}, PHONE])
def test_the_cloud_is_packed_and_sized_by_weight(page, viewport):
    chance = random.Random(0)
    texts = ["".join(chance.choices("abgijlmqwy", k=chance.randint(2, 16))) for _ in range(40)]
    weights = sorted((chance.random() for _ in texts), reverse=True)
    reply_with(page, "/properties", cloud(*map(word, texts, weights)))
    page.set_viewport_size(viewport)
    visit(page)
    frame, *boxes = page.locator(".cloud, .cloud rect").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )

    def shared(a, b):
        width = min(a["right"], b["right"]) - max(a["left"], b["left"])
        return max(width, 0) * max(min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]), 0)

    assert len(boxes) == len(texts)
    assert all(shared(*pair) < 1 for pair in combinations(boxes, 2))
    assert all(shared(box, frame) == pytest.approx(shared(box, box), rel=0.02) for box in boxes)
    assert sum(shared(box, box) for box in boxes) > 0.35 * shared(frame, frame)
    sizes = page.locator(".cloud text").evaluate_all(
        "all => all.map(each => +each.getAttribute('font-size'))"
    )
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > 2 * sizes[-1]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_facet_has_its_own_readable_colour_and_the_saved_cloud_keeps_it(page, scheme):
    def luminance(colour):
        channels = [((int(each) / 255 + 0.055) / 1.055) ** 2.4 for each in re.findall(r"\d+", colour)]
        return sum(share * each for share, each in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    reply_with(page, "/properties", cloud(*(word(facet, facet=facet) for facet in FACETS)))
    page.emulate_media(color_scheme=scheme)
    visit(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save SVG").click()
    picture = ElementTree.parse(download.value.path())
    colours = {text.text: text.get("fill") for text in picture.iter(f"{SVG}text")}
    paper = luminance(picture.find(f"{SVG}rect").get("fill"))
    assert download.value.suggested_filename == "thing-is.svg"
    assert tuple(colours) == FACETS
    assert len(set(colours.values())) == len(FACETS)
    assert (paper > 0.5) == (scheme == "light")
    for colour in colours.values():
        darker, lighter = sorted((paper, luminance(colour)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, colour


def test_options_reach_the_service_and_the_back_button_undoes_each(page):
    reply_with(page, "/properties", cloud(word("red", facet="color"), word("big", facet="size")))
    visit(page, noun="water")
    form, command = page.locator("#explore"), page.locator("#answer .command")
    form.get_by_label("Markov").check()
    form.get_by_label("Relation").select_option("HasA")
    form.get_by_label("Min. support").fill("3")
    expect(command).to_contain_text("noun=water&relation=HasA&method=markov&min_support=3")
    page.locator(".facets").get_by_text("color").click()
    expect(command).to_contain_text("facet=color")

    page.reload()
    expect(command).to_contain_text("relation=HasA&method=markov&min_support=3&facet=color")
    for _ in range(3):
        page.go_back()
    expect(command).to_contain_text("relation=HasProperty&method=markov&min_support=2&limit")
    expect(form.get_by_label("Relation")).to_have_value("HasProperty")
    expect(form.get_by_label("Markov")).to_be_checked()


def test_a_noun_can_be_chosen_and_explained_by_keyboard_alone(page, client):
    visit(page)
    suggested = client.get("/suggest", params={"prefix": "wa"}).json()["results"]
    page.keyboard.type("/wa")
    expect(page.locator("#explore [role=option]")).to_have_text(suggested)
    for key in ["ArrowUp", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".reading b")).to_have_text(suggested[1])
    expect(page.get_by_role("listbox")).to_be_hidden()

    page.get_by_role("button", name="Save SVG").focus()
    first = page.locator(LIST).first
    for _ in range(page.locator(".facets a").count() + 1):
        page.keyboard.press("Tab")
    expect(first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#evidence")).to_be_focused()
    expect(page.locator(".claim mark")).to_have_text(words(page, LIST)[0])
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()
    expect(first).to_be_focused()


def test_a_word_shows_its_patterns_and_graph(page, client, attested):
    explanation = client.get("/explain", params={"noun": "water", "property": attested}).json()
    visit(page, noun="Waters", method="pmi")
    expect(page.locator(".reading")).to_have_text("Waters read as water")
    page.locator(f".cloud [data-word='{attested}']").click()
    expect(page.locator(".patterns tbody tr")).to_have_count(explanation["support"])
    expect(page.locator(".figures")).to_contain_text(
        f"{sum(each['count'] for each in explanation['evidence']):,}"
    )
    expect(page.locator(".node.wins")).to_contain_text(explanation["verdict"])
    for kind in ["tuple", "pattern", "seed", "noise"]:
        expect(page.locator(f".node.{kind}").first).to_be_visible()
    page.reload()
    expect(page.locator(".graph")).to_be_in_viewport()
    assert words(page, "#answer [aria-current]") == [attested, attested]
    page.go_back()
    expect(page.locator("#evidence")).to_be_hidden()


def test_folding_a_graph_keeps_its_probabilities(page, client, attested):
    graph = client.get("/explain", params={"noun": "water", "property": attested}).json()
    visit(page, view="check")
    folded = page.evaluate("async graph => (await import('./static/js/fold.js')).fold(graph)", graph)

    def totals(graph):
        masses = {node["id"]: node["mass"] for node in graph["nodes"]}
        return sum(masses.values()), sum(masses[edge["source"]] * edge["weight"] for edge in graph["edges"])

    assert len(folded["nodes"]) < 25 < len(graph["nodes"])
    assert totals(folded) == pytest.approx(totals(graph))


def test_a_word_without_evidence_says_so(page):
    visit(page, noun="water", word="zxqvish")
    expect(page.locator("#evidence")).to_contain_text("No corpus evidence")


def test_checking_follows_the_typing_in_one_step_of_history(page, client):
    visit(page, view="check", head="Lemons", tail="blue")
    tail = page.get_by_label("Tail")
    for typed in ["so", "sour"]:
        tail.fill(typed)
        expect(page.locator(".triple")).to_have_text(f"Read as lemon HasProperty {typed}")
    score = client.post("/score", json={"head": "lemon", "relation": "HasProperty", "tail": "sour"}).json()
    shown = page.locator("output").inner_text()
    assert int(shown.strip("<>%")) == pytest.approx(100 * score["score"], abs=1)
    expect(page.locator(".verdict strong")).to_have_text("Plausible" if score["plausible"] else "Implausible")
    tail.fill("")
    expect(page.locator("#answer")).to_contain_text("Fill in both blanks")
    page.go_back()
    expect(tail).to_have_value("blue")


def test_a_late_reply_never_replaces_a_newer_one(page, eventually):
    visit(page, view="check")
    # Without this the browser drops the late reply before the page could mishandle it.
    page.evaluate("() => { const real = fetch; fetch = (url, { signal, ...rest }) => real(url, rest) }")
    held = []
    page.route(endpoint("/score"), lambda route: held.append(route))
    for asked, typed in enumerate(["old", "new"], 1):
        page.get_by_label("Tail").fill(typed)
        eventually(lambda asked=asked: page.title() and len(held) == asked)  # routes run only during a call
    expect(page.locator("#answer")).to_have_attribute("aria-busy", "true")
    held[1].fulfill(json=verdict(0.8))
    expect(page.locator("output")).to_have_text("80%")
    with page.expect_request_finished():
        held[0].fulfill(json=verdict(0.1))
    page.evaluate("fetch('health', {}).then(reply => reply.json())")
    assert page.locator("output").inner_text() == "80%"


def test_generating_runs_both_ways(page, client):
    visit(page, view="generate", phrase="kitchen", relation="AtLocation")
    for label, given, wanted in [("Start", "tail", "head"), ("End", "head", "tail")]:
        page.get_by_label(label, exact=True).check()
        expect(page.locator("#answer .command")).to_contain_text(f'"{given}":"kitchen"')
        found = client.post("/generate", json={given: "kitchen", "relation": "AtLocation", "k": 12}).json()
        expect(page.locator(".scored .phrase")).to_have_text([each[wanted] for each in found["results"]])


def test_new_triples_are_marked_and_lead_to_their_check(page):
    results = [
        verdict(0.9, tail=tail, relation=relation, novel_triple=triple, novel_phrase=phrase)
        for relation, tail, triple, phrase in [
            ("HasProperty", "cold", False, False),
            ("HasProperty", "slick", True, False),
            ("UsedFor", "chill lemonade", True, True),
        ]
    ]
    reply_with(page, "/generate", {"phrase": "ice", "known": True, "withheld": False, "results": results})
    visit(page, view="generate", phrase="ice")
    expect(page.locator(".group h3")).to_have_text(["ice is …", "ice is used to …"])
    expect(page.locator(".scored a > :first-child")).to_have_text(
        ["cold", "slick new", "chill lemonade new phrase"]
    )
    page.get_by_label("New triples only").check()
    expect(page.locator("#answer .command")).to_contain_text('"novel_only":true')
    page.get_by_text("slick").click()
    expect(page.get_by_label("Tail")).to_have_value("slick")


def test_finding_splits_the_properties_and_leads_to_each_thing(page, client):
    visit(page, view="find")
    page.get_by_label("Properties").fill("Small and  soft + ")
    page.keyboard.press("Enter")
    found = client.get("/search", params={"property": ["small", "soft"], "limit": 27}).json()["results"]
    expect(page.locator(".reading b")).to_have_text("small + soft")
    expect(page.locator(".tiles .phrase")).to_have_text([each["noun"] for each in found])
    page.locator(".tiles a").first.click()
    assert address(page) == {"view": "explore", "noun": found[0]["noun"]}


@pytest.mark.parametrize("view", VIEWS)
def test_every_example_is_a_valid_question_and_fits_a_phone(page, view):
    page.set_viewport_size(PHONE)
    visit(page)
    page.get_by_role("navigation", name="Views").get_by_text(view).click()
    chips = page.locator("#examples a").all()
    assert len(chips) >= 4
    for chip in chips:
        chip.click()
        settle(page)
        assert address(page)["view"] == view
        assert not page.get_by_role("alert").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.parametrize(
    ("view", "field", "path"), [("explore", "noun", "/properties"), ("check", "head", "/score")]
)
def test_the_curl_line_asks_what_the_page_asked(page, view, field, path):
    with page.expect_response(lambda response: endpoint(path)(response.url)) as response:
        visit(page, view=view, tail="red", **{field: 'cat\'s "$(echo toy)" [1-2] `a` & \\ é'})
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    output = subprocess.run(command, shell=True, capture_output=True, check=True).stdout
    assert response.value.ok
    assert json.loads(output) == response.value.json()


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"noun": "zxqvw"}, "does not know zxqvw"),
        ({"view": "generate", "phrase": "zxqvw"}, "does not know zxqvw"),
        ({"view": "find", "properties": "zxqvw"}, "does not know zxqvw"),
        ({"view": "check", "head": "zxqvw", "tail": "red"}, "Unknown words"),
        ({"noun": "water", "min_support": 1000}, "Nothing found for water"),
        ({"view": "constructor", "noun": " "}, "Type a noun"),
        ({"noun": "a" * 201}, "noun: .*200"),
        ({"noun": "water", "relation": "HasPropperty"}, "relation: .*nearest is HasProperty"),
    ],
)
def test_a_question_without_an_answer_gets_the_reason(page, state, message):
    visit(page, **state)
    expect(page.locator("#answer .body")).to_contain_text(re.compile(message))


def test_what_is_withheld_or_unavailable_is_announced(page):
    reply_with(page, "/properties", cloud(word("red"), withheld=True, unavailable=["infini-gram"]))
    reply_with(page, "/score", verdict(0.0, withheld=True))
    visit(page)
    expect(page.locator(".notice")).to_contain_text(["infini-gram", "withheld"])
    visit(page, view="check")
    expect(page.locator("#answer [role=status]")).to_contain_text("Withheld")
    expect(page.locator("output")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "fail", "message"),
    [
        ("/relations", lambda route: route.abort(), "cannot be reached"),
        ("/properties", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "status 502"),
    ],
)
def test_a_failure_can_be_tried_again(page, path, fail, message):
    page.route(endpoint(path), fail, times=1)
    page.goto("/")
    expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".cloud")).to_be_visible()


def test_one_can_ask_while_the_service_starts(page, eventually):
    held = []
    page.route(endpoint("/relations"), lambda route: held.append(route))
    page.goto("/")
    noun = page.get_by_label("Noun")
    noun.fill("snow")
    noun.press("Enter")
    noun.fill("ha")
    eventually(lambda: page.title() and held)
    held[0].continue_()
    expect(page.locator(".reading b")).to_have_text("snow")
    expect(noun).to_have_value("ha")
    expect(page.locator("#explore select")).to_have_value("HasProperty")


def test_what_users_and_corpora_supply_stays_text(page, client, attested):
    explanation = client.get("/explain", params={"noun": "water", "property": attested}).json()
    example = {"sentence": f"Waters are {MARKUP}", "source": MARKUP, "title": MARKUP}
    explanation |= {
        "nodes": [node | {"label": MARKUP} for node in explanation["nodes"]],
        "evidence": [{"pattern": f"X {MARKUP} Y", "source": MARKUP, "count": 1}],
        "examples": [
            example | {"url": url} for url in ["javascript:alert(1)", None, "https://example.org/a"]
        ],
    }
    reply_with(page, "/explain", explanation)
    reply_with(page, "/properties", cloud(word(MARKUP), query=MARKUP))
    visit(page, noun=MARKUP, word=MARKUP)
    for part in [".reading", ".cloud text", LIST, ".patterns td", "blockquote", ".sentences figcaption"]:
        expect(page.locator(part).first).to_contain_text(MARKUP)
    expect(page.locator("main img, #injected")).to_have_count(0)
    expect(page.locator("blockquote mark").first).to_have_text("Waters")
    expect(page.locator(".sentences a")).to_have_attribute("href", "https://example.org/a")


def test_the_page_works_under_a_proxys_prefix(page, server_url):
    paths = []

    def proxy(route):
        paths.append(urlsplit(route.request.url).path)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/prefix/", "/", 1)))

    page.route("**/*", proxy)
    page.goto("/prefix/")
    page.locator(LIST).first.click()
    expect(page.locator("#evidence .command")).to_contain_text(f"{server_url}/prefix/explain?")
    assert all(path.startswith("/prefix/") for path in paths)
