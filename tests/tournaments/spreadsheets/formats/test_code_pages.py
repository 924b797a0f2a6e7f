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
    "mac-roman": "Jörg Zoë Müller René Hélène François Søren Muñoz Mäkinen García",
    "cp850": "Jörg Müller René Hélène François Søren Muñoz",
    "cp852": POLISH,
    "cp857": TURKISH,
    "cp866": RUSSIAN,
    "koi8-u": RUSSIAN,
    "windows-1255": "דוד רות אברהם מרים",
    "cp932": "山田太郎 鈴木花子",
}


def read(names, saved_in, **choices):
    return read_roster("\r\n".join(["Name", *names]).encode(saved_in), choices=Choices(**choices))


def spellings(names, saved_in):
    """The names that are stored or, if the reader asks, those that each of its answers gives."""
    try:
        rosters = [read(names, saved_in)]
    except SheetError as error:
        [question] = [each for each in error.reading.questions if each.code == "ambiguous_encoding"]
        return [
            "".join(f"{name}\n" for name in names)
            .encode(saved_in)
            .decode(each.parameters["encoding"])
            .split("\n")[:-1]
            for each in question.answers
        ]
    return [[line.person.name for line in roster.lines] for roster in rosters]


@pytest.mark.parametrize("encoding", NAMES)
def test_names_are_read_rightly_or_the_right_spelling_is_among_the_answers(encoding):
    everyone = NAMES[encoding].split()
    lists = [everyone, *([name] for name in everyone)]
    assert [names for names in lists if names not in spellings(names, encoding)] == []


def test_a_list_that_leaves_no_doubt_asks_nothing():
    assert read(NAMES["windows-1253"].split(), "cp1253").reading.encoding == "windows-1253"


@pytest.mark.parametrize(
    "names", [["José García", "Zoë Müller"], ["Renée Dupont", "Pat O’Neil"], ["Jörg Weiß", "Gus Wren"]]
)
def test_a_western_list_with_a_few_accents_asks_nothing(names):
    assert [line.person.name for line in read(names, "cp1252").lines] == names


def test_a_doubt_shows_each_spelling_and_a_choice_settles_it():
    with pytest.raises(SheetError) as refused:
        read(["Zoë Sarı"], "cp1254")
    [question] = refused.value.reading.questions
    shown = {each.parameters["encoding"]: each.gives for each in question.answers}
    assert (shown["windows-1254"], len(shown) > 1) == (["Zoë Sarı"], True)
    assert read(["Zoë Sarı"], "cp1254", encoding="windows-1254").lines[0].person.name == "Zoë Sarı"


def test_a_doubt_in_a_column_that_is_not_read_is_not_asked():
    assert read_roster("Name,Town\nAda,Sarı".encode("cp1254")).warnings == []


def test_the_wrong_choice_is_refused_with_the_others_on_offer():
    with pytest.raises(SheetError, match="Row 2: This is not utf-8 text") as refused:
        read(["Zoë"], "cp1252", encoding="utf-8")
    assert {"encoding": "windows-1252"} in [each.parameters for each in refused.value.reading.encodings]


@pytest.mark.parametrize("name", ["ZoÃ«", "Micha?"])
def test_a_name_garbled_by_an_earlier_save_is_asked_about(name):
    with pytest.raises(SheetError, match="garbled"):
        read([name], "utf-8")
    assert read([name], "utf-8", keep={2}).lines[0].person.name == name
