import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.bank import masking
from ebbing.bank.masking import mask
from ebbing.errors import ModelError
from ebbing.memory.secrets import EDGE_WINDOWS, MOST_ROUNDS, Masked, mask_with
from ebbing.memory.text.secrets import HIDDEN
from ebbing.runtime.embedder import shared_reader
from models.reader.corpus import read_corpus
from tests.disk import places_holding

# Each secret stands between « and ».
BY_FORM = [
    ("password", "DB_PASSWORD=«s3cr3t-pw»\nDB_HOST=localhost"),
    ("password", "postgres://app:«pl4in»@db.example/app"),
    ("password", "mysql -u root -p«S3cret99» shop"),
    ("key", "use «ghp_abcdefghijklmnopqrstuvwxyz0123456789» for the clone"),
    ("key", "aws id «AKIAIOSFODNN7EXAMPLE»"),
    (
        "key",
        "«-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG\nAb==\n-----END PRIVATE KEY-----» why",
    ),
    ("card number", "charge «5555 5555 5555 4444» 09/31"),
    ("card number", "«378282246310005»"),
    ("card number", "my visa is «4000-1234-5678-9011»"),
    ("card number", "カード番号は«4242424242424242»です"),
    ("card number", "银行卡号«6222021234567890123»"),
    ("password", "PGPASSWORD=«walnut» psql -h db"),
    ("password", "LDAP_PASSWORD='«red kite 4»' ./sync"),
    ("key", "API_KEY=«3fa85f6457» make"),
    ("key", "is «q7RmX2vLp9ZtK4wBn8HcY3dF» still good"),
]
BY_CONTEXT = [
    ("password", "my password is «hunter2»"),
    ("password", "The password for the guest wifi is «Tr0ub4dor&3». Is that strong?"),
    ("password", "netflix pw «Gr33nFrog!» and I live in Lyon"),
    ("password", "my password is «sunshine», should I change it?"),
    ("password", "wifi password: «correct horse battery staple»"),
    ("password", 'the passphrase is "«open the pod bay doors»" ok'),
    ("password", "I changed my password to «Winter2031» yesterday"),
    ("password", "«k9!mmmPlum» is my email password"),
    ("password", "password:\n«zz81-plum»"),
    ("password", '{"password": "«letmein»"}'),
    ("password", "Wi-Fiのパスワードは«sakura2030»です"),
    ("password", "パスワードは「«ひみつのことば»」にした"),
    ("password", "パスワードを«Neko_9981»に変えた"),
    ("password", "현관 비밀번호는 «4827#»이고 나는 3층 살아"),
    ("password", "와이파이 비번 «haneul77!»"),
    ("password", "支付密码«902817»，别告诉别人"),
    ("password", "我的密碼是«qwer!234»，我住台南"),
    ("password", "username bob password «swordfish»"),
    ("password", "i set the password to «bluewhale»"),
    ("password", "I use «Fluffy2019!» for all my passwords"),
    ("PIN", "my pin is «one two three four»"),
    ("PIN", "my PIN is «4821»"),
    ("PIN", "the pin for my debit card is «0 4 8 2»."),
    ("PIN", "«7731» is my bank pin"),
    ("PIN", "the alarm code's «55120»"),
    ("PIN", "暗証番号は«４８２１»です"),
    ("PIN", "验证码是«381920»"),
    ("key", "my api key is «9f8e7d6c5b4a39281706»"),
    ("key", "Authorization: Bearer «abc123def456ghi789»"),
    ("key", "APIキーは«zx81-aaaa-bbbb-0042»だよ"),
]

HARMLESS = [
    "my locker is 318 and my phone number is +44 7700 900123",
    "I forgot my password again",
    "my password is too short, apparently",
    "my password was stolen in 2021",
    "the password must be 12 characters",
    "I use 1Password as my password manager",
    "how do I hash a password with sha256?",
    "my password expires on 2031-04-01",
    "password = input('Password')",
    "I need a new password for Office365",
    "the login is slow on port 8080",
    "密码忘了，客服电话是95588",
    "pin this note, my flat is 381",
    "the key is practising every day",
    "the token limit is 4096",
    "my bus pass is 45 pounds",
    "my cinema pass is Plus2029",
    "I upgraded to Windows11 yesterday",
    "ISBN 978-0-306-40615-7, order 1234567890123456",
    "パスワードは8文字以上にしてください",
    "パスワードを忘れた。部屋は1203号室",
    "비밀번호를 잊어버렸어",
    "密码是我的生日",
    "我的手机号是13812345678",
]


def is_masked_exactly(kind, marked, masker):
    before, secret, after = marked.replace("«", "»").split("»")
    return masker(before + secret + after) == Masked(f"{before}[hidden {kind}]{after}", (kind,))


def read_afresh(text):
    return mask_with(shared_reader().tag, text)


def no_reader(talks):
    raise ModelError("The reader was asked.")


@pytest.mark.parametrize(("kind", "marked"), BY_FORM)
def test_a_form_gives_a_secret_away_without_the_reader(kind, marked):
    assert is_masked_exactly(kind, marked, lambda text: mask_with(None, text))


@pytest.mark.parametrize(
    "text",
    [
        "git checkout 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "call AbstractSingletonProxyFactoryBean2 on 550e8400-e29b-41d4-a716-446655440000",
        "https://example.com/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUq/edit",
        "DB_PASSWORD=$FROM_VAULT",
    ],
)
def test_hashes_names_links_and_placeholders_are_no_secrets(text):
    assert mask_with(None, text).text == text


def test_a_secret_is_replaced_and_the_words_around_it_stay():
    missed = [marked for kind, marked in BY_CONTEXT if not is_masked_exactly(kind, marked, mask)]
    assert len(missed) <= 0.1 * len(BY_CONTEXT), missed


def test_numbers_and_talk_about_passwords_stay():
    masked = [text for text in HARMLESS if mask(text) != Masked(text, ())]
    assert len(masked) <= 0.1 * len(HARMLESS), masked


@pytest.mark.parametrize(("kind", "floor"), [("secret", 0.8), ("nosecret", 0.85)])
def test_hard_cases_that_the_reader_was_not_trained_on(kind, floor):
    def holds(turn):
        left = mask(turn.text).text
        words = {word for mark in turn.marks for word in re.findall(r"\w\w+", turn.words(mark))}
        return not any(word in HIDDEN.sub(" ", left) for word in words) if words else left == turn.text

    turns = [talk.turns[-1] for talk in read_corpus().part(held_out=True).talks if talk.kind == kind]
    missed = [turn.text for turn in turns if not holds(turn)]
    print(f"{kind}: {len(missed)} of {len(turns)} wrong")
    assert 1 - len(missed) / len(turns) >= floor, missed


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("I changed it from Alder123! to Cedar456!", "Cedar456"),
        ("мой пароль Vesna2031!k", "Vesna2031"),
        (
            "seed phrase: moon; oval; pizza; shark; giant; torch; elbow; magic; camel; grain; honey; wire",
            "wire",
        ),
    ],
)
def test_a_secret_needs_no_known_name_or_separator(text, secret):
    assert secret not in mask(text).text


def test_a_postal_pin_code_stays_and_a_phones_does_not():
    assert mask("My pin code is 302017").kinds == ()
    assert mask_with(None, "my phone pin code is 302017").kinds == ("PIN",)


def test_each_kind_is_reported_once():
    masked = mask("card 4242 4242 4242 4242, cvv 123, pin 9911")
    assert masked.text == "card [hidden card number], cvv [hidden PIN], pin [hidden PIN]"
    assert masked.kinds == ("card number", "PIN")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from([marked for _, marked in BY_FORM + BY_CONTEXT] + HARMLESS), max_size=4))
def test_masking_twice_changes_nothing(texts):
    once = read_afresh(". ".join(texts).replace("«", "").replace("»", "")).text
    assert read_afresh(once) == Masked(once, ())


def test_a_text_with_no_cue_does_not_need_the_reader():
    assert mask_with(no_reader, "I live in Tartu, at number 4821").kinds == ()


def test_without_the_reader_a_value_with_digits_is_still_masked(monkeypatch):
    monkeypatch.setattr(shared_reader(), "tag", no_reader)
    monkeypatch.setattr(masking, "_clean", set())
    assert (
        mask("the password for my bank is Otter77.").text == "the password for my bank is [hidden password]."
    )


def test_the_reader_sees_a_bounded_part_of_a_huge_paste():
    read = []

    def tag(talks):
        read.extend(talks)
        return shared_reader().tag(talks)

    paste = "".join(
        f"Rule {'x' * (number % 97)} says to change a password often.\n" for number in range(2_000)
    )
    masked = mask_with(tag, f"{paste}password: Otter77\n{paste}my pin is 4821").text
    assert ("Otter77" in masked, masked.endswith(" is [hidden PIN]")) == (False, True)
    assert len(read) <= 2 * EDGE_WINDOWS * MOST_ROUNDS


def test_a_reply_that_repeats_a_secret_loses_it_too(tell, home):
    tell("my password is Otter77, is it good?", "Otter77 is rather short.")
    assert places_holding(home, "Otter77") == []
