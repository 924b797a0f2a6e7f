"""One name alone is the hardest case, since a longer list gives more evidence."""

import pytest

from tournaments.spreadsheets.formats import Choices, SheetError, read_roster

WESTERN = (
    "Zoë Müller Jörg René Hélène François Søren Bjørn Åsa Muñoz Peña João Gonçalves Seán Siobhán "
    "Niccolò Anaïs Jérôme Benoît Weiß Kjær Björk Guðrún Þór Inês Simões O’Neil Émile "
    "Agnès Lefèvre Jürgen Mäkinen Øystein Núñez"
)
POLISH = "Wzorzyńska Michał Łukasz Wałęsa Dąbrowski Woźniak Żaneta Kędzior Śliwa Bożena Jabłoński Zając Gołąb"
CZECH = "Dvořák Jiří Černý Šťastný Němec Růžička Tomáš Kovačević Petrović Đorđe Győri Szűcs Ľubica Mănescu"
TURKISH = "Yılmaz Şahin Doğan Ayşe İbrahim Çağla Işık Aydın Barış Gökçe Yiğit Kılıç Erdoğan Öztürk Sarı"
RUSSIAN = "Иван Ольга Пётр Смирнова Юрий Наталья Кузнецов Ян Щербаков Эдуард Лев Анна"
NAMES = {
    "windows-1252": WESTERN,
    "windows-1250": f"{POLISH} {CZECH}",
    "windows-1254": TURKISH,
    "windows-1251": f"{RUSSIAN} Олексій Їжак Ђорђе",
    "windows-1257": "Jānis Bērziņš Žukauskienė Rūta Kalniņa",
    "windows-1253": "Γιώργος Μαρία Παπαδόπουλος",
    "iso-8859-2": f"{POLISH} {CZECH}",
    "mac-roman": "Jörg Zoë Müller René Hélène François Søren Muñoz Mäkinen",
    "cp850": "Jörg Müller René Hélène François Søren Muñoz",
    "cp852": POLISH,
    "cp857": TURKISH,
    "cp866": RUSSIAN,
    "koi8-u": RUSSIAN,
}


def read(names, saved_in, **choices):
    return read_roster("\r\n".join(["Name", *names]).encode(saved_in), choices=Choices(**choices))


@pytest.mark.parametrize("encoding", NAMES)
def test_a_lone_name_is_read_rightly_or_is_among_the_answers(encoding):
    misread = {}
    for name in NAMES[encoding].split():
        roster = read([name], encoding)
        offered = [each.gives[0] for question in roster.reading.questions for each in question.answers]
        if name not in (roster.lines[0].person.name, *offered):
            misread[name] = roster.lines[0].person.name
    assert misread == {}


@pytest.mark.parametrize("encoding", NAMES)
def test_a_list_is_read_rightly_with_no_question(encoding):
    roster = read(NAMES[encoding].split(), encoding)
    assert ([line.person.name for line in roster.lines], roster.warnings) == (NAMES[encoding].split(), [])


def test_western_names_are_assumed_to_be_western():
    assert [read([name], "cp1252").lines[0].person.name for name in WESTERN.split()] == WESTERN.split()


def test_a_doubt_shows_each_spelling_and_a_choice_settles_it():
    [question] = read(["Sarı"], "cp1254").reading.questions
    spellings = {each.parameters["encoding"]: each.gives for each in question.answers}
    assert (spellings["windows-1252"], spellings["windows-1254"]) == (["Sarý"], ["Sarı"])
    chosen = read(["Sarı"], "cp1254", encoding="windows-1254")
    assert (chosen.lines[0].person.name, chosen.warnings) == ("Sarı", [])


def test_a_doubt_in_a_column_that_is_not_read_is_not_asked():
    assert read_roster("Name,Town\nAda,Sarı".encode("cp1254")).warnings == []


def test_the_wrong_choice_is_refused_with_the_others_on_offer():
    with pytest.raises(SheetError, match="Row 2: This is not utf-8 text") as refused:
        read(["Zoë"], "cp1252", encoding="utf-8")
    assert {"encoding": "windows-1252"} in [each.parameters for each in refused.value.reading.encodings]


@pytest.mark.parametrize("name", ["ZoÃ«", "Micha?"])
def test_a_name_garbled_by_an_earlier_save_is_pointed_out(name):
    assert [each.code for each in read([name], "utf-8").warnings] == ["garbled_name"]
