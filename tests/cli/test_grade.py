"""From what a course site gives to the gradebook."""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from wator.activities.activity import built_in_lessons
from wator.activities.roster import match, read_roster
from wator.activities.submissions import Submissions

DARTER = """from wator import BasicFish
class MyDarterFish(BasicFish):
    def find_move_locs(self):
        if not self.is_empty(self.ahead()):
            return []
        return [self.ahead(2) if self.is_empty(self.ahead(2)) else self.ahead()]
    def move(self, there):
        if there == self.location:
            self.reverse()
        super().move(there)
"""
WRONG = DARTER.replace("self.reverse()", "self.turn_left()")
WITH_HELPER = "from helper import FAR\n" + DARTER.replace("(2)", "(FAR)")
SLOW = "from wator import *\nclass MySlowFish(BasicFish):\n    def act(self): 1 / 0\n"


def put(files, folder="class"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def zipped(files, name="class.zip"):
    with zipfile.ZipFile(name, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return Path(name).read_bytes()


def table(result, key="student"):
    return {row[key]: row for row in csv.DictReader(result.out.splitlines())}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("doejo_LATE_4821_99177_my_darter_fish-1.py", "doejo"),
        ("doe_jo_4821_99177_12_3_fish.py", "doe_jo"),
        ("doejo_4821_text.html", "doejo"),
        ("Jo Doe_123_assignsubmission_file_/my fish (1).py", "Jo Doe"),
        ("Jo Doe_123_assignsubmission_file/fish.py", "Jo Doe"),
        ("Jo Doe_123_assignsubmission_file_fish.py", "Jo Doe"),
        ("jo/week2/my_darter_fish.py", "jo"),
        ("jo/fish_2027_0102_final.py", "jo"),
        ("jo.py", "jo"),
        ("jo (1).py", "jo"),
        ("jo.doe.py.txt", "jo.doe"),
        ("jo_ann.py", "jo_ann"),
        ("jo_ann_my_darter_fish.py", "jo_ann"),
        ("my_darter_fish.py", "class"),
    ],
)
def test_the_student_is_named_less_what_a_course_site_adds(path, student):
    put({path: DARTER})
    assert [each.name for each in Submissions([Path("class")], ["DarterFish"]).students] == [
        student
    ]


def test_a_zipped_folder_or_a_download_inside_one_is_no_student():
    zipped({"class/ann.py": DARTER, "class/bo/fish.py": DARTER})
    put({"all.zip": zipped({"cy_1_2_a.py": DARTER, "di_3_4_a.py": DARTER}, "x.zip")}, "kept")
    students = Submissions([Path("class.zip"), Path("kept")]).students
    assert [each.name for each in students] == ["ann", "bo", "cy", "di"]


def test_a_canvas_zip_becomes_a_gradebook(wator):
    zipped(
        {
            "doejo_4821_99001_my_darter_fish.py": DARTER,
            "doejo_LATE_4821_99177_my_darter_fish-1.py": WRONG,
            "doejo_5000_99002_my_darter_fish.py": WITH_HELPER,
            "doejo_5000_99003_helper.py": "FAR = 1",
            "doejo_5000_99004_helper-1.py": "FAR = 2",
            "roean_7_99005_hw.py": WITH_HELPER.replace("MyDarterFish", "Mine"),
            "roean_7_99006_helper.py": "FAR = 2",
            "roean_7_99007_slow.py": SLOW,
            "zed_8_99008_darter_fish.py": WITH_HELPER,
            "zed_8_99009_circle.py": "class MyCircleFish(BasicFish): pass",
        }
    )
    result = wator("grade class.zip --lessons darterfish,SlowFish")
    rows = table(result)
    assert result.status == 0
    assert result.out.startswith("student,DarterFish,SlowFish,total,note\n")
    assert list(rows) == ["doejo", "doejo (2)", "roean", "zed"]
    assert float(rows["doejo"]["DarterFish"]) < 1 and rows["doejo"]["SlowFish"] == ""
    assert all(word in rows["doejo"]["note"] for word in ("4821", "late", "latest of 2"))
    assert rows["doejo (2)"]["total"] == "1"
    assert [rows["roean"][column] for column in ("DarterFish", "SlowFish")] == ["1", "0"]
    assert rows["zed"]["DarterFish"] == "0" and "helper" in rows["zed"]["note"]
    assert "circle.py was not marked: it is for CircleFish" in rows["zed"]["note"]


def test_a_copy_of_a_class_in_a_later_lessons_file_is_no_later_try(wator):
    put({"jo_1_2_my_darter_fish.py": DARTER, "jo_1_3_my_turning_darter.py": WRONG})
    assert table(wator("grade class --lessons DarterFish"))["jo"]["total"] == "1"


def test_a_student_called_sid_is_no_heading():
    Path("r.csv").write_text("Ann\nSid\nZoe\n")
    assert [person.name for person in read_roster(Path("r.csv"))] == ["Ann", "Sid", "Zoe"]


def test_a_teachers_lesson_has_a_column_named_for_its_folder(wator):
    case = '[[case]]\nbefore = "Hermit> #"\nafter = ["Hermit^ #"]'
    hermit = "from wator import *\nclass Hermit(BasicFish):\n    def act(self): self.turn_left()"
    lesson = f'format = 1\nfish_files = ["starter.py"]\n{case}'
    put({"lesson.toml": lesson, "starter.py": hermit}, "mine")
    put({"jo/a.py": hermit, "jo/b.py": DARTER})
    result = wator("grade class --lessons mine/lesson.toml,DarterFish")
    assert result.out == "student,mine,DarterFish,total,note\njo,1,1,2,\n"


def test_no_student_can_import_anothers_work(wator):
    put({"ann.py": "from bo import *\nclass Mine(MyDarterFish): pass", "bo.py": DARTER})
    put({"fortunato.py": WITH_HELPER.replace("MyDarterFish", "Mine"), "helper.py": "FAR = 2"})
    result = wator("grade class --lessons DarterFish")
    totals = {name: row["total"] for name, row in table(result).items()}
    assert totals == {"ann": "0", "bo": "1", "fortunato": "1"}
    assert "helper.py was not marked" in result.err


@pytest.mark.parametrize(("hand_in", "place"), [(put, "class"), (zipped, "class.zip")])
def test_all_that_is_handed_in_is_marked_or_has_a_row_that_says_why_not(wator, hand_in, place):
    wrong_text = f"# é\n{WRONG}"
    hand_in(
        {
            "ben.py.txt": WRONG,
            "bare": WRONG,
            "sam.zip": zipped({"fish.py": WRONG}, "x.zip"),
            "torn.zip": b"PK",
            "cy/work.ipynb": "{}",
            "dee.docx": "",
            "eve/fish.py": WRONG,
            "eve/helper.py": "1 / 0",
            "eve/test_my_fish.py": "class Fake(Tuna): pass\ndef test_it(): pass",
            "eve/venv/lib/six.py": WRONG,
            "eve/env/pyvenv.cfg": "",
            "eve/env/lib/six.py": WRONG,
            "fay/venv/fish.py": WRONG,
            "gil/pyvenv.cfg": "",
            "gil/lib/six.py": WRONG,
            "gil/fish.py": WRONG,
            "latin.py": wrong_text.encode("cp1252"),
            "wide.py": wrong_text.encode("utf-16"),
            "empty.py": "",
        }
    )
    rows = table(wator(f"check {place} --against DarterFish"), "file")
    rows = {name.removeprefix(f"{place}/"): row for name, row in rows.items()}
    marked = [name for name, row in rows.items() if row["result"] == "fail"]
    assert marked == ["bare", "ben.py.txt", "eve/fish.py", "gil/fish.py", "sam.zip/fish.py"]
    causes = {
        "cy/work.ipynb": "notebook",
        "dee.docx": "not a Python file",
        "empty.py": "defines no species",
        "fay/venv": "virtual environment",
        "latin.py": "Save it as UTF-8",
        "torn.zip": "damaged",
        "wide.py": "Save it as UTF-8",
    }
    assert rows.keys() - set(marked) == causes.keys()
    assert all(cause in rows[name]["detail"] for name, cause in causes.items())


def test_a_roster_shows_missing_work_and_strangers(wator):
    put({"doejo_1_2_a.py": WRONG, "who_3_4_a.py": WRONG})
    Path("r.csv").write_text('Student,ID\n    Points Possible,\n"Doe, Jo",1\n"Roe, Ann",9\n')
    rows = table(wator("grade class --lessons DarterFish --roster r.csv"))
    notes = {name: row["note"] for name, row in rows.items()}
    assert notes == {"Doe, Jo": "", "Roe, Ann": "nothing was handed in", "who": "not on the roster"}
    assert (rows["Roe, Ann"]["DarterFish"], rows["Roe, Ann"]["total"]) == ("", "0")


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Doe\nAnn Roe\n",
        "\ufeffstudent\r\n\r\n Zoë  Doe \r\nAnn Roe",
        "Period 3\n\nFirst name;Surname;Email\nZoë;Doe;z@x.org\nAnn;Roe;a@x.org\n;;\n",
        "ID\tNAME\n1\tZoë Doe\n2\tAnn Roe\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    Path("r.csv").write_bytes(text.encode())
    put({"doezoe_1_2_a.py": DARTER})
    roster = read_roster(Path("r.csv"))
    assert [person.name for person in roster] == ["Zoë Doe", "Ann Roe"]
    assert list(match(roster, Submissions([Path("class")]).students).values()) == [0]


def test_a_roster_gives_no_work_to_one_of_two_who_could_own_it():
    Path("r.csv").write_text("Jo Doe\nDoe Jo\n")
    put({"doejo_1_2_a.py": DARTER})
    assert match(read_roster(Path("r.csv")), Submissions([Path("class")]).students) == {}


def test_names_stay_text_and_feedback_loses_no_file(wator):
    put({"=1+1.py": "raise ValueError('\\x1b[2J')", "007.py": WRONG, "con.py": ""})
    put({"007.txt": "my own comments"}, "class/out")
    for _ in range(2):
        rows = table(wator("grade class --lessons DarterFish --feedback class/out"))
    assert list(rows) == ["'007", "'=1+1", "con"]
    texts = {path.name: path.read_text("utf-8") for path in Path("class/out").iterdir()}
    assert texts.keys() == {"007.txt", "007 (2).txt", "=1+1.txt", "_con.txt"}
    assert texts["007.txt"] == "my own comments"
    assert "Expected:" in texts["007 (2).txt"] and "\x1b" not in texts["=1+1.txt"]


def test_gradescope_gets_one_students_results(wator):
    put({"one.py": DARTER, "notes.pdf": ""})
    wator("grade class --lessons DarterFish,SlowFish --gradescope results/results.json")
    results = json.loads(Path("results/results.json").read_text())
    tests = [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]]
    assert tests == [("DarterFish", 1, 1, "passed"), ("SlowFish", 0, 1, "failed")]
    assert results["score"] == 1 and "notes.pdf" in results["output"]
    assert results["tests"][1]["output"] == "For this lesson, no file was marked."
    Path("nothing").mkdir()
    wator("grade nothing --lessons DarterFish --gradescope results/results.json")
    assert json.loads(Path("results/results.json").read_text())["score"] == 0


def test_a_student_can_ask_whether_a_contest_would_take_a_fish(wator):
    put({"darter.py": DARTER, "plain.py": "from wator import *\nclass Mine(Tuna): pass"})
    result = wator("check class --entry")
    assert [row["result"] for row in table(result, "file").values()] == ["fail", "pass"]
    assert result.status == 3 and "darter.py, line 10" in result.out
    put({"arena.toml": "format = 1\nlongest_move = 2"})
    assert wator("check class/darter.py --entry").status == 0


def test_every_lesson_is_listed(wator):
    rows = table(wator("lessons"), "name")
    assert {lesson.name for lesson in built_in_lessons()} <= rows.keys()
    assert list(rows["DarterFish"].items())[:2] == [("name", "DarterFish"), ("kind", "lesson")]
    assert rows["first-pearl"]["kind"] == "puzzle"


def test_a_class_is_graded_on_puzzles(wator):
    fish = "from wator import Tuna\nclass {}(Tuna):\n    def act(self): self.move(self.{})\n"
    put(
        {
            "ada/a.py": fish.format("Pip", "ahead()"),
            "ada/b.py": fish.format("Dot", "offset(0, 1)"),
            "bo/a.py": fish.format("Pip", "ahead(2)"),
        }
    )
    rows = table(wator("grade class --lessons first-pearl,Crab-Walk"))
    assert (rows["ada"]["first-pearl"], rows["ada"]["crab-walk"]) == ("1", "0.2")
    assert (rows["bo"]["first-pearl"], rows["bo"]["crab-walk"]) == ("0", "")
    assert "line 3" in rows["bo"]["note"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check class --against DarterFish --against SlowFish", "one --against"),
        ("grade out.zip --lessons DarterFish", "leads outside"),
        ("grade class --lessons Nemo", "no lesson"),
        ("grade class --lessons DarterFish --roster r.csv", "which column"),
        ("grade class --lessons DarterFish --feedback r.csv", "cannot write"),
        ("grade class --lessons DarterFish --gradescope r.json", "one student's work"),
    ],
)
def test_bad_input_is_refused_before_anything_is_marked(wator, line, cause):
    put({"ann/a.py": DARTER, "bo/a.py": DARTER})
    zipped({"../a.py": DARTER}, "out.zip")
    Path("r.csv").write_text("1,Jo\n2,Ann\n")
    result = wator(line)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
