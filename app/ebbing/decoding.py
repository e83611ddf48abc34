"""Reads text files in the encodings that people really save them in.

General detectors need a few hundred bytes, and a list of facts may be one line. So each encoding that
can decode the bytes is scored by how likely its text is in the language that it was made for.
"""

import codecs
import math
import re
from functools import cache
from typing import NamedTuple

from ebbing.errors import InputError

SAMPLE = 4096  # bytes scored
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, which starts it
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDE = ("utf-16-le", "utf-16-be")
_RARE = 1e-7  # the chance of a character that a language has no use for
_SWITCH = math.log(0.05)  # of leaving ASCII
_LEAST_MEAN = -12.0  # log chance a character; other scripts and random bytes score lower
_PLAIN = re.compile("[ -~\t\r\n]")
_CONTROL = re.compile("[\0-\x08\x0b\x0e-\x19\x1c-\x1f]")


class _Language(NamedTuple):
    """Tiers of characters, each with the share of the non-ASCII text that it makes up."""

    codec: str
    common: dict[str, float]  # by the characters themselves
    ranges: tuple[tuple[int, int, int, float], ...] = ()  # first code, last code, characters, share
    spells_words: bool = False  # its letters stand singly among ASCII ones, not in runs apart from them


_MARKS = "、。，．・：；？！ー～…「」『』（）《》“”‘’\u3000"
_KANA = "".join(map(chr, [*range(0x3041, 0x3094), *range(0x30A1, 0x30F7)]))
_HANGUL = (
    "가각간갈감갑값갔강같개객거건걸검것게겠겨격결경계고곡곧골곱공과관교구국군궁권귀규균그극근글금급기긴길"
    "김까깐꺼께꼭꾸꿔끄끊끝끼나난날남났낮낯내냉냐너넘네넷녀년념노논농누눈느는늘니님다단달담답당대댁더덕던"
    "데도독돈돌동돼됐되된됩두둘둠둥드든듣들등디따딸땅때땐떠떡떻떼또똑뛰라란람랐랑래러런럼렇레렌려력련렬렸"
    "례로록론료루류르른를름릉리린릴림립마막만많말맛망맞맡매머먹먼메며면명몇모목못무문물뭐뭔미민바박밖반받"
    "발밥방밭배백버번범법베벽변별병보복볶본볼봄봉봐부북분불브비빈빌빠빨빼사산살삼상새색생서석선설섯성세셋"
    "셔셨소속손송수순술숫숭쉬스슬슴습승시식신실싫심십싱싶싸써쓰쓴씨씩아안않알았앞애앤야약양얘어억언얼엄업"
    "없었에엔엘여역연열염였영예오온올옴와완왔왕왜외요용우운울움웃워원월웹위유육으은을음의이인일임입있자작"
    "잔잘잠잡장재저적전절점접정제조족좀종좋죠주죽준줄중줘즈즐즘증지직진질짐집짓징짜짧째쪽찍차착찰참창채책"
    "처천철첫청체쳐초촌최추축춘출춤충취치칙친칠침카커케코콩쿠크큰키킨타탈탐태택터테토톤통퇴투툰트특틀티팀"
    "파판팬페편평폐포폰표풀품프픈피필핑하학한할함합항해했행향허헐험혀현혈혔형호혼홍화확환활황회획후훈휴히"
)
_HANZI = (
    "一七万三上下不与专且世业东两严个中为主么义之乎乐九也乡书买了争事二于五亚些交产京亲人什仅今从他代令以"
    "们件价任份企众会传似但位住体何作你使例便保信修候值假偏做催像儿元先光克党入全八公六共关兵其具养内再写"
    "军农决况准减几出击分切列则刚判利别到制前剧力办功加务动助势包化北区医十千午半华单卖南博即却历压原去参"
    "又及友双反发叔取受变口古句另只叫可台史号司吃各合同名后向吗吧听告员呢周命和咖品响哥哪唱商啡啥啦喜喝器"
    "四回因团国图土在地场坐城基堂增士声处备复外多夜大天太夫失头套女奶她好如妈妹始姐姑姓委婆婚子字存学孩它"
    "安完官定宝实客害家容对导将小少尔就尽尾局展山岁川州工己已市布师希带帮常干平年并广应底店府度座建开异式"
    "引弟张强当形影往很律得德心必快念怎怕思性总恐息情想意感成我或战户房所手才打找技把投报拉拖持指挑换据掉"
    "排接推提搬支收改放政故效敏教数整文断斯新方无日早时明易是显晚普更曾最月有朋服望期木未本术朵机权李村条"
    "来杯极构林果某查标校样根格案楼概次欢款正此步武死段母每比民气水求没河油治法注洗活派流济海消深清温游源"
    "满演澡火点烦热然照爱父爷爸片物特狗猫王玩现班球理琴生用由甲电界留病症白百的目直相看真眼着睡知短石码研"
    "确磨示社神离种科租称程税究空穿突立童笑笔第等答算管篇米类精糖系素红约级线练组细终经结给绝统维编网罗美"
    "翻老考者而耳聊职联肉能自至致色节花英茶荐药菜落虽蛋血行衣表被装西要见观规视觉角解言计认讨让议记讲许论"
    "设证识词试诗话该语说请读调谈谢象质贷费资走起越跑跟路身车转轻较边达过运近还这进远连述迷退送选递通造道"
    "那部都酒酸释里重量金钟钢铁错长门问间闺队阳阿际院除随难集需青非面音项顺须预领题风飞食饭馆首马骑高麻黑"
)
_LANGUAGES = (
    _Language(
        "cp1252",
        {"éèàçäöüßñáíóúãåø’°£€": 0.7, "“”‘–—…•«»\xa0êâôîûëïõæœùòìÉÄÖÜÅØÀÇ¿¡": 0.28},
        ((0xA1, 0xFF, 60, 0.02),),
        spells_words=True,
    ),
    _Language(
        "cp932",
        {_KANA: 0.55, _MARKS: 0.08},
        ((0x889F, 0x9872, 2965, 0.35), (0x8140, 0x829A, 250, 0.01), (0x989F, 0xEAA4, 3390, 0.004)),
    ),
    _Language(
        "cp949",
        {_HANGUL: 0.95},
        ((0xB0A1, 0xC8FE, 1850, 0.04), (0xA1A1, 0xA4FE, 370, 0.006), (0xCAA1, 0xFDFE, 4888, 0.002)),
    ),
    _Language(
        "gb18030",
        {_HANZI: 0.75, _MARKS: 0.1},
        ((0xB0A1, 0xD7F9, 3055, 0.13), (0xA1A1, 0xA3FE, 280, 0.005), (0x8140, 0xFEFE, 17000, 0.015)),
    ),
    _Language("cp950", {_HANZI: 0.4, _MARKS: 0.1}, ((0xA440, 0xC67E, 5000, 0.2),)),
    _Language("euc_jp", {_KANA: 0.4, _MARKS: 0.05}, ((0xB0A1, 0xCFD3, 2965, 0.15),)),
)


def decode_text(data: bytes, name: str) -> str:
    """`data` as text with plain newlines. `name` is the file's name, for the error."""
    encoding = marked_encoding(data) or "utf-8"
    try:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            if encoding != "utf-8":
                raise
            text = data.decode(legacy_encoding(data, error.start, name))
    except UnicodeDecodeError:
        raise unreadable(name) from None
    # Some tools add a second BOM, and DOS ended files with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a file's BOM shows, or the control bytes that UTF-16 is full of."""
    for bom, encoding in _BOMS.items():
        if start.startswith(bom):
            return encoding
    sample = start[:SAMPLE]
    if not _CONTROL.search(sample.decode("latin-1")):
        return None
    # Spaces, digits and newlines show the byte order in any script.
    zeros = {codec: sample[side::2].count(0) for codec, side in zip(_WIDE, (1, 0), strict=True)}
    codec = max(zeros, key=zeros.__getitem__)
    if zeros[codec] > 4 * min(zeros.values()) + max(len(sample) // 32, 1):
        return codec
    return _likeliest(sample, wide_only=True)


def is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) > 2 + len(text) // 50


def legacy_encoding(data: bytes, place: int, name: str) -> str:
    """The encoding of `data`, which is not UTF-8 at `place`."""
    near = data[max(place - SAMPLE, 0) : place + SAMPLE].decode("utf-8", "replace")
    if len(re.findall("[^\0-\x7f\ufffd]", near)) > 2 * near.count("\ufffd") + 2:
        raise InputError(f"{name} is UTF-8 with damaged or foreign bytes in it. Save it again as UTF-8.")
    first = re.search(rb"[\x80-\xff]", data)
    start = max((first.start() if first else 0) - 64, 0)  # after ASCII, so never inside a character
    if encoding := _likeliest(data[start : start + SAMPLE]):
        return encoding
    raise unreadable(name)


def unreadable(name: str) -> InputError:
    return InputError(f"{name} is not text in an encoding that ebbing knows. Save it as UTF-8.")


def _likeliest(sample: bytes, *, wide_only: bool = False) -> str | None:
    readings = [(codec, language) for codec in _WIDE for language in range(len(_LANGUAGES))]
    if not wide_only:
        readings += [(language.codec, number) for number, language in enumerate(_LANGUAGES)]
    scores = []
    for codec, language in readings:
        try:
            text = codecs.getincrementaldecoder(codec)().decode(sample, final=len(sample) < SAMPLE)
        except UnicodeDecodeError:
            continue
        chances = _log_chances(text, language)
        telling = [chance for char, chance in zip(text, chances, strict=True) if not _PLAIN.match(char)]
        if sum(telling) >= _LEAST_MEAN * len(telling) + 2 * _SWITCH:
            scores.append((sum(chances), codec))
    return max(scores)[1] if scores else None


def _log_chances(text: str, language: int) -> list[float]:
    spells_words = _LANGUAGES[language].spells_words
    chances, before, run = [], " ", 0
    for character in text:
        run = 0 if character.isascii() else run + 1
        if spells_words:
            switches = run if character.isalpha() else min(run, 1)
        else:
            touches_word = character.isascii() != before.isascii() and (before + character).isalpha()
            switches = (run == 1) + touches_word
        chances.append(math.log(_chance(character, language)) + switches * _SWITCH)
        before = character
    return chances


@cache
def _chance(character: str, language: int) -> float:
    if character.isascii():
        if character.islower() or character in " \r\n":
            return 1 / 32
        return 1 / 200 if character.isprintable() or character == "\t" else _RARE
    codec, common, ranges, _ = _LANGUAGES[language]
    for characters, share in common.items():
        if character in characters:
            return share / len(characters)
    code = int.from_bytes(character.encode(codec, "ignore"))
    for first, last, count, share in ranges:
        # Later extensions fill the codes whose second byte is lower than that of the tier's first.
        if first <= code <= last and (first & 0xFF != 0xA1 or code & 0xFF >= 0xA1):
            return share / count
    return _RARE
