"""Extraction neither drops nor invents neighbours."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truism.corpus.ngrams import read_ngrams
from truism.corpus.wikitext import plain_text
from truism.text.sentences import split_sentences, tokenize


def neighbours(markup):
    sentences = split_sentences(plain_text(markup))
    return {pair for sentence in sentences for pair in pairwise(tokenize(sentence.lower()))}


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a {{convert|93|m|ft}} tall tree", "a 93 m tall tree"),
        ("{{cvt|6|ft|2|in|m}} or {{Convert|5|to|9|C|abbr=on}}", "6 ft 2 in or 5 to 9 °C"),
        ("The {{nihongo|cherry|桜}} is pink", "The cherry is pink"),
        ("a {{lang|fr|[[Crêpe|crêpe]]|italic=no}} is {{nowrap|1=very {{em|thin}}}}", "a crêpe is very thin"),
        ("[[File:a.jpg|thumb|left|A [[rose]]]]", ""),
        ("[[Image:a|thumb|A [http://example.org rose]]]Roses grow[[Category:Red]][[de:Rose]]", "Roses grow"),
        ("'''[[Rose]]s''' are ''[[Red (colour)|red]]''", "Roses are red"),
        ("''Jaws'''s shark", "Jaws's shark"),
        ("[https://example.org Roses] are red&nbsp;&amp; <b>so</b>ft", "Roses are red & soft"),
        ("== Red ==\nFlowers grow\nslowly.\n\nTrees", "Red\nFlowers grow slowly.\nTrees"),
        ('red<ref name="a">Blue, {{cite|x}}</ref> roses<ref name=a /> grow<REF>b</REF>', "red roses grow"),
        ("red{{citation needed|date=May}} roses{{sfn|Blue|1999}}", "red roses"),
        ("red <!-- blue\n\n{{ -->roses", "red roses"),
        ("Above\n{| class=x\n|-\n| red\n{|\n| blue\n|}\nroses\n|}\nBelow", "Above\nBelow"),
        ("{{Infobox\n| colour = {{x|red}}\n}}\nRoses ({{IPA|x}}) grow", "Roses grow"),
        ("<nowiki>[[a]] {{b}}</nowiki> <nowiki><!--</nowiki> stay", "[[a]] {{b}} <!-- stay"),
        ("Roses\n== References ==\n* Blue\n=== Books ===\n* Green\n== Uses ==\nTea", "Roses\nUses\nTea"),
        ("red &#" + "9" * 5000 + "; roses", "red … roses"),
    ],
    ids=lambda value: value[:40],
)
def test_markup_gives_the_words_that_a_reader_sees(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    "between",
    [
        ". ",
        ".<ref>A book</ref>",
        "\n\n",
        "\n== Uses ==\n",
        "\n* ",
        "<br />",
        " {{unknown|x}} ",
        " <math>x</math> ",
        " <ref>",
        " {{ ",
        "\n{{main|x}}\n",
        "\n[[File:a.jpg|thumb]]\n",
        "\n{|\n| x\n|}\n",
        "<table><tr><td>x</td></tr></table>",
        "<gallery>\na.jpg|x\n</gallery>",
    ],
)
def test_words_that_stand_apart_stay_apart(between):
    found = neighbours(f"It was red{between}Flowers grow.")
    assert {("was", "red"), ("flowers", "grow")} <= found
    assert ("red", "flowers") not in found


def test_lines_of_verse_stay_apart():
    assert plain_text("<poem>Ink is red\nFlowers grow</poem>") == "Ink is red\nFlowers grow"


@pytest.mark.parametrize("times", [30, 20_000])
@pytest.mark.parametrize(
    "opening",
    ["<ref>", "<div>", "<ref><math>", "<b ", "{{a|", "[[a|", "{{a|[[b|", "[http://a ", "\n{|\n|<i>"],
)
def test_unclosed_markup_ends_and_spares_the_other_paragraphs(opening, times):
    lines = plain_text(f"Roses are red.\n\n{opening * times}\n\nIce is cold.").split("\n")
    assert (lines[0], lines[-1]) == ("Roses are red.", "Ice is cold.")


words = st.lists(st.sampled_from(["red", "roses", "grow", "in", "crème"]), min_size=1, max_size=8)
UNSEEN = [
    "{}",
    "[[{}]]",
    "[[X|{}]]",
    "'''{}'''",
    "<i>{}</i>",
    "{{{{lang|fr|{}}}}}",
    "{}<ref>x</ref>",
    "{}<!--x-->",
]


@settings(derandomize=True, deadline=None)
@given(words, st.data())
def test_inline_markup_changes_no_neighbour(words, data):
    marked = [data.draw(st.sampled_from(UNSEEN)).format(word) for word in words]
    assert plain_text(" ".join(marked)) == " ".join(words)


PIECES = [
    "{{",
    "}}",
    "[[",
    "]]",
    "{|",
    "|}",
    "|",
    "=",
    ":",
    "\n",
    " ",
    "<ref>",
    "</ref>",
    "convert",
    "to",
    "1",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_markup_harms_the_paragraph_before_it(markup):
    assert plain_text(f"Roses are red.\n\n{markup}").split("\n")[0] == "Roses are red."


def test_an_ngram_may_start_with_a_quote_and_the_last_needs_no_newline(tmp_path):
    (tmp_path / "5gm").write_text('" ice is very cold\t41\nas red as a rose\t52')
    assert list(read_ngrams(tmp_path / "5gm")) == [('" ice is very cold', 41), ("as red as a rose", 52)]
