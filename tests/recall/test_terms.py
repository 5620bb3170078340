import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem.language import tokens
from graphmem.language.sentences import LONGEST_SENTENCE, sentence_spans
from graphmem.language.terms import terms


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("attend", "attending"),
        ("buy", "bought"),
        ("child", "children"),
        ("neighbourhood", "neighborhood"),
        ("favourite", "favorite"),
        ("organise", "organizing"),
        ("theatre", "theater"),
        ("café", "CAFE"),
        ("4,500", "4500"),
        ("3rd", "3"),
        ("ＡＢＣ", "abc"),
    ],
)
def test_forms_of_a_word_share_a_term(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(("one", "other"), [("tour", "tor"), ("prize", "prise"), ("101", "102")])
def test_other_words_stay_apart(one, other):
    assert terms(one) != terms(other)


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("东京", "我上个月搬到了东京。"),
        ("猫", "私の猫はタマです"),
        ("ラーメン", "昨日ラーメンを食べた"),
        ("서울", "저는 서울에 살아요"),
        ("แมว", "ฉันมีแมวสองตัว"),
        ("दिल्ली", "मैं दिल्ली में रहता हूँ"),
        ("iphone", "我买了iPhone手机"),
    ],
)
def test_a_word_is_found_inside_text_of_any_script(word, text):
    assert terms(word)
    assert set(terms(word)) <= set(terms(text))


@given(st.text())
def test_terms_are_letters_and_digits(text):
    assert all(term.isalnum() for term in terms(text))


@pytest.mark.parametrize(
    "expected",
    [
        ["I saw Dr. Patel at 5 p.m. on Monday.", "It cost $3.50!"],
        ["We left at 5 p.m.", "Then it rained."],
        ['She said "no."', "i agreed"],
        ["1. Open example.com in the U.S. edition."],
    ],
)
def test_sentence_boundaries(expected):
    assert sentences(" ".join(expected)) == expected


def test_text_without_punctuation_is_cut_to_a_quotable_length():
    assert max(map(len, sentences("word " * 1000 + "字" * 2000))) <= LONGEST_SENTENCE


@given(st.text())
def test_sentences_lose_nothing_but_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.text(alphabet=" \n\t\u00a0\x1cab's.1é字<|>") | st.text())
def test_counting_by_the_word_equals_the_tokenizer(text):
    assert tokens.count_tokens(text) == len(tokens._gpt2().encode(text).ids)
