import random

import pytest

from textkin.words.phrases import characteristic_phrases

ENGLISH = """the and to of in it is that for on you with was this but have not are garden kettle
train ticket window dinner monday paint shelf river market jacket letter coffee ladder biscuit
weather parcel holiday blanket"""
GERMAN = "ich das ist nicht und die der ein zu mit auch aber noch schon"
CHINESE = "我 你 的 了 今天 明天 我们 吃饭 可以 没有 知道 时候 回来 朋友 电话 学校"
JAPANESE = "今日 は 明日 の 電車 が 学校 に 仕事 を 時間 です 友達 と"


def chat(sizes=(240, 150, 60), words=ENGLISH, joiner=" ", seed=0):
    chance = random.Random(seed)
    return {
        f"P{at}": [
            joiner.join(chance.choices(words.split(), k=chance.randint(2, 9))) for _ in range(size)
        ]
        for at, size in enumerate(sizes)
    }


def plant(texts, saying, every=6, form="{text}, {saying}!"):
    return [
        form.format(text=t, saying=saying) if at % every == 0 else t for at, t in enumerate(texts)
    ]


def found(texts):
    return {name: [p.text for p in own] for name, own in characteristic_phrases(texts).items()}


@pytest.mark.parametrize("sender", ["P0", "P2"])
@pytest.mark.parametrize(
    "saying", ["bazinga", "to be fair", "at the end of the day", "you know what", "Straße", "🦆"]
)
def test_a_catchphrase_comes_first_and_whole(sender, saying):
    texts = chat()
    texts[sender] = plant(texts[sender], saying)
    assert found(texts) == {name: [saying] * (name == sender) for name in texts}
    first = characteristic_phrases(texts)[sender][0]
    assert (first.rate, first.others) == (pytest.approx(1 / 6), 0)
    assert first.is_catchphrase and first.is_emoji == (saying == "🦆")


def test_people_who_write_alike_are_seldom_given_a_phrase():
    assert sum(any(found(chat(seed=seed)).values()) for seed in range(60)) <= 3


def test_long_messages_do_not_make_every_word_characteristic():
    texts = chat()
    texts["P2"] = [
        " ".join([text] * 2 + texts["P0"][at : at + 4]) for at, text in enumerate(texts["P2"])
    ]
    assert not [phrase for phrase in found(texts)["P2"] if " " not in phrase]


def test_one_evenings_subject_and_a_members_name_are_not_phrases():
    texts = dict(zip(["Ada", "Bartholomew Smith", "Cy"], chat().values(), strict=True))
    texts["Ada"][100:120] = plant(texts["Ada"][100:120], "carburettor", every=1)
    texts["Cy"] = plant(texts["Cy"], "Bartholomew", every=3)
    assert not any(found(texts).values())


def test_a_second_languages_stop_words_are_nobodys():
    texts = chat()
    texts["P1"] = plant(chat(words=GERMAN)["P1"], "Feierabend")
    assert found(texts)["P1"] == ["Feierabend"]


@pytest.mark.parametrize(
    ("words", "saying"),
    [(CHINESE, "图书馆"), (CHINESE, "圖書館"), (JAPANESE, "ラーメン"), (JAPANESE, "温泉")],
)
def test_unspaced_text_gives_real_words(words, saying):
    texts = chat(words=words, joiner="")
    texts["P1"] = plant(texts["P1"], saying, form="{text}{saying}{text}")
    assert found(texts) == {"P0": [], "P1": [saying], "P2": []}


def test_links_and_mentions_are_never_quoted():
    texts = chat()
    for private in ("https://example.com/secret", "@secret", "me@secret.org", "https://a.cn/秘密"):
        texts["P1"] = plant(texts["P1"], private)
    assert not any(found(texts).values())


@pytest.mark.parametrize(
    "texts", [{"A": [""], "B": ["…"]}, {"A": ["hello there"] * 9}, {"A": [], "B": ["x"]}]
)
def test_next_to_no_text_gives_no_phrase(texts):
    assert not any(found(texts).values())
