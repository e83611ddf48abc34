import random
import subprocess
import sys

import pytest

from ebbing.decoding import decode_text
from ebbing.errors import InputError
from ebbing.settings import load_settings

SHORT = {
    "cp932": ["猫が好き", "東京在住", "名前は田中です", "ラーメン", 'trouble = "困りごと"', "表計算ソフト"],
    "cp949": ["고양이", "서울에 살아요", "땅콩 알레르기", 'trouble = "고민"', "커피를 좋아해"],
    "gb18030": ["我对花生过敏", "北京", "喜欢喝茶", 'trouble = "遇到的问题"', "我叫王𠮷明"],
    "cp1252": ["café", "I’m vegan", "Müller", "São João", "Größe 42", "£5 a week", "20°C", "“Miso” – a dog"],
    "cp950": ["我對花生過敏", "我住在台北"],
    "euc_jp": ["ねこが好きです"],
    "cp1251": ["Я живу в Москве", "My sister is Ольга"],
    "koi8_r": ["У меня аллергия на арахис"],
    "cp1253": ["Μένω στην Αθήνα"],
    "cp1254": ["İzmir'de yaşıyorum"],
    "cp1255": ["אני גר בתל אביב"],
    "cp874": ["ฉันอาศัยอยู่ในกรุงเทพ"],
    "cp1256": ["أنا أعيش في القاهرة"],
}
EVERY_TEXT = [text for texts in SHORT.values() for text in texts]


@pytest.mark.parametrize("encoding, text", [(e, text) for e, texts in SHORT.items() for text in texts])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_short_file_in_a_legacy_encoding_reads_right(encoding, text, end):
    assert decode_text((text + end).encode(encoding), "f") == text + end


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_reads_right_with_and_without_a_bom(encoding):
    texts = [*EVERY_TEXT, "Я живу в Москве", "tea 🍵 time"]
    if encoding.endswith(("le", "be")):  # without a BOM, it takes a few lines to tell
        texts = ["\n".join(lines) for lines in SHORT.values() if len(lines) > 2]
    for text in [*texts, "plain"]:
        assert decode_text(f"{text}\r\n".encode(encoding), "f") == f"{text}\n"


def test_one_foreign_word_far_into_a_file_decides_its_encoding():
    text = "# a long comment in plain English\n" * 1000 + 'name = "たなか"\n'
    assert decode_text(text.encode("cp932"), "f") == text


def test_a_line_that_repeats_reads_like_one():
    text = "猫が好き hello\n" * 100
    assert decode_text(text.encode("cp932"), "f") == text


def test_escape_codes_do_not_make_utf8_look_like_utf16():
    assert decode_text(b"\x1b[1mbold\x07 text", "f") == "\x1b[1mbold\x07 text"


def test_an_empty_file_is_empty_text():
    assert decode_text(b"", "f") == ""


@pytest.mark.parametrize(
    "data",
    [
        random.Random(0).randbytes(500),
        "私は猫が好きです。東京に住んでいます".encode()[:-1],
        "hello".encode("utf-16")[:-1],
        "- note: 猫が好き\n".encode("utf-16-le"),
        "猫が好き\r\n".encode("utf-16-le"),
    ],
    ids=["binary", "cut UTF-8", "cut UTF-16", "too little UTF-16", "UTF-16 that looks like ASCII"],
)
def test_what_cannot_be_read_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"notes\.txt .*UTF-8"):
        decode_text(data, "notes.txt")


@pytest.mark.parametrize("text", ["I live in Zürich", "I’m vegan", "Я живу в Москве", "猫が好き"])
def test_utf8_with_a_stray_byte_is_refused_and_not_garbled(text):
    with pytest.raises(InputError, match="mixes two"):
        decode_text(f"{text}\n".encode() + "It costs £5\n".encode("cp1252"), "notes.txt")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp932"])
def test_the_settings_file_reads_like_a_clean_one(home, encoding):
    home.mkdir()
    (home / "settings.toml").write_bytes('[topics]\r\ntrouble = "悩み"\r\n'.encode(encoding))
    assert load_settings(home).topics == {"trouble": "悩み"}


def test_importing_it_loads_no_library():
    code = "import sys; old = set(sys.modules); import ebbing.decoding; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name.split(".")[0] for name in loaded.split()} - sys.stdlib_module_names == {"ebbing"}
