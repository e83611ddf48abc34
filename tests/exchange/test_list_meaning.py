"""A fact must mean in the bank what it meant in its list."""

from pathlib import Path

import pytest

from ebbing.exchange.items import Broken, ListedFact
from tests.exchange.samples import read, saved

LISTS = Path(__file__).with_name("lists")
SAMPLES = {
    "colon.txt": ["Allergies: penicillin", "Allergies: latex", "Medication I stopped: sertraline"],
    "headings.md": ["Foods I dislike: fennel", "Foods I dislike: liver", "My mother: Has diabetes"],
    "keyvalue.csv": ["Name: Petra Lind", "City: Tartu", "Allergy: penicillin"],
    "people.csv": [
        "name: Ines; relation: sister; note: allergic to sesame",
        "name: Marek; relation: boss; note: is vegetarian",
    ],
    "strike.md": ["I live in Lyon", "I like Ravel and Sibelius"],
    "transcript.txt": ["I keep bees."],
    "wrapped.md": [
        "I grew up in Tartu and moved to Lyon when I was twenty, where I still "
        "live with my wife and two cats.",
        "I am not allergic to anything.",
    ],
}
OUTLINES = [
    ("- Ines\n  - vegan\n  - Kids\n    - Rui\n- I swim", ["Ines: vegan", "Ines: Kids: Rui", "I swim"]),
    ("1. Ines\n - vegan\n2. Marek\n\t• tall", ["Ines: vegan", "Marek: tall"]),
    ("Ines\n- vegan\n\nMy boss\n  tall\n  Polish", ["Ines: vegan", "My boss: tall", "My boss: Polish"]),
    ("- I have a sister\n  - vegan", ["I have a sister", "I have a sister: vegan"]),
    (
        "# Family\n## Mum\n- tall\n## Dad\nshort\n# Me\nvegan",
        ["Family: Mum: tall", "Family: Dad: short", "vegan"],
    ),
    ("**Mum**\n\ntall\n\n**Dad:**\n- short", ["Mum: tall", "Dad: short"]),
    ("Old jobs\n========\nbaker", ["Old jobs: baker"]),
    ("Stopped:\n\nsertraline\nzinc\n\nI take iron", ["Stopped: sertraline", "Stopped: zinc", "I take iron"]),
    ("Stopped:\n- zinc\nI take iron", ["Stopped: zinc", "I take iron"]),
    ("やめた薬：\n・セルトラリン", ["やめた薬: セルトラリン"]),
    ("I am not\nallergic to nuts", ["I am not allergic to nuts"]),
    ("- I moved to\nLyon\n- I swim", ["I moved to Lyon", "I swim"]),
    ("私は猫が\n好きではありません。", ["私は猫が好きではありません。"]),
    ("Likes tea\nvegetarian\niPhone user", ["Likes tea", "vegetarian", "iPhone user"]),
    ("i like tea\ni have a dog.", ["i like tea", "i have a dog."]),
    (
        "I live in ~~Oslo~~ Lyon\n- ~~Rex~~ (died)\n  - bites\n- [ ] move\n- [x] vegan",
        ["I live in Lyon", "vegan"],
    ),
    ("Me: vegan\nClaude: my brother", ["Me: vegan", "Claude: my brother"]),
    ("User: petra\nModel: X1", ["User: petra", "Model: X1"]),
    ("**You:** I swim.\n\n**ChatGPT:** Tips:\n- Float\n\nDive.\n\n**You:** I row.", ["I swim.", "I row."]),
    ("You said:\nI swim.\nChatGPT said:\nI don't.", ["I swim."]),
    ("# Pools\n## You, 2024-01-02 10:00\nI swim.\n## Assistant, 2024-01-02 10:01\nI don't.", ["I swim."]),
    (
        "Pets:\n| Kind | Called |\n|--|--|\n| cat | *Miso* |\n\nI swim",
        ["Pets: Kind: cat; Called: Miso", "I swim"],
    ),
    ("Who | Diet\n--|--\nInes | vegan", ["Who: Ines; Diet: vegan"]),
    ("Things I don't ever eat\n- pork", ["Things I don't ever eat: pork"]),
    ("I stopped taking\n\n- zinc", ["I stopped taking: zinc"]),
    ("I live in Lyon\n- My dog is Miso", ["I live in Lyon", "My dog is Miso"]),
    ("MEDICATION THAT I STOPPED\nzinc\n\nI swim", ["MEDICATION THAT I STOPPED: zinc", "I swim"]),
    ("# Facts (outdated)\n- vegan", ["Facts (outdated): vegan"]),
    ("[Old job]\nbaker", ["[Old job]: baker"]),
    ("Stopped\nzinc\niron\n\nOld homes\nOslo", ["Stopped: zinc", "Stopped: iron", "Old homes: Oslo"]),
    ("Vegan\nTall\n\nI swim\nI row", ["Vegan", "Tall", "I swim", "I row"]),
    ("Age: 41\nJob: vet\n\nCity: Lyon\nPet: cat", ["Age: 41", "Job: vet", "City: Lyon", "Pet: cat"]),
    ("Stopped:\n\nzinc\n\niron\n\nI swim", ["Stopped: zinc", "Stopped: iron", "I swim"]),
    ("Do you smoke?\nNo\nQ: Pets?\nA: None\n\nI swim", ["Do you smoke? No", "Q: Pets? A: None", "I swim"]),
    ("- ☐ learn Welsh\n- I swim", ["I swim"]),
    ("Petra: I swim.\nAssistant: I don't.\nPetra: I row.", ["I swim.", "I row."]),
    ("Boss: Marek\nAssistant: Ines", ["Boss: Marek", "Assistant: Ines"]),
]
TABLES = [
    ("a.csv", "Name,Petra\nCity,Tartu", ["Name: Petra", "City: Tartu"]),
    ("a.csv", "Key;Value\nAge;41\nNotes;vegan", ["Age: 41", "vegan"]),
    ("a.csv", "Ines,sister,vegan\nMarek,boss,tall", ["Ines: sister, vegan", "Marek: boss, tall"]),
    (
        "a.csv",
        "Our plants\n\nplant,room\nFern,Hall\nIvy,Loft",
        ["plant: Fern; room: Hall", "plant: Ivy; room: Loft"],
    ),
    ("a.csv", "name,birthday\nInes,01/02/1990", ["name: Ines; birthday: 01/02/1990"]),
    ("a.csv", "name, allergy\nInes, sesame", ["name: Ines; allergy: sesame"]),
    ("a.csv", "Field,Value\nAllergy,\nCity,Tartu", ["City: Tartu"]),
    ("a.csv", "event,date\nWedding,2015-06-01", ["event: Wedding; date: 2015-06-01"]),
    ("a.csv", "name,role,note\nInes,boss,", ["name: Ines; role: boss"]),
    ("a.csv", "category,text\nAllergy,nuts\nSport,I swim", ["category: Allergy; text: nuts", "I swim"]),
    ("a.csv", "text,status,mood\nI smoke,former,ok", ["text: I smoke; status: former"]),
    ("a.csv", "role,content\nuser,Likes tea\nassistant,I am a robot", ["Likes tea"]),
    ("a.tsv", "\tInes\tRui\nDiet\tvegan\tany", ["Diet; Ines: vegan; Rui: any"]),
    ("a.json", '[{"user_id": 4, "name": "Ines", "note": "vegan"}]', ["name: Ines; note: vegan"]),
]


def facts(path):
    return [item.text for item in read(path) if isinstance(item, ListedFact)]


@pytest.mark.parametrize("name", SAMPLES)
def test_an_ordinary_list_keeps_its_meaning(name):
    assert facts(LISTS / name) == SAMPLES[name]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("content, expected", OUTLINES)
def test_a_line_carries_what_it_stands_under_and_no_more(tmp_path, name, content, expected):
    assert facts(saved(tmp_path, content, name)) == expected


@pytest.mark.parametrize("name, content, expected", TABLES)
def test_a_row_carries_its_other_cells_and_their_names(tmp_path, name, content, expected):
    assert facts(saved(tmp_path, content, name)) == expected


def test_what_is_left_out_is_named():
    assert [item for item in read(LISTS / "strike.md") if isinstance(item, Broken)] == [
        Broken("line 1", "it is struck out"),
        Broken("line 3", "its box is not ticked"),
    ]


def test_a_users_turn_in_a_log_is_a_message_and_not_yet_a_fact(tmp_path):
    rows = [{"role": "user", "content": "Write a poem"}, {"role": "boss", "note": "tall"}]
    assert [fact.is_spoken for fact in read(saved(tmp_path, rows))] == [True, False]


def test_an_image_is_no_fact(tmp_path):
    assert facts(saved(tmp_path, "![photo](me.png)\n\nI swim", "a.md")) == ["I swim"]
