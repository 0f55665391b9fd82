import os

import pytest
from helpers import PLAIN

from satscope import InputError
from satscope.pipeline.instances import Instance, list_instances
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Cost, Source, cut_shards

SHEET = "path,family\nsub/a.cnf,NA\nb.cnf,\nsub/c.cnf,NA\n"
LISTED = [("b.cnf", None), ("sub/a.cnf", "NA"), ("sub/c.cnf", "NA")]


def listed(source, **settings):
    instances = list_instances(Settings.parse({"instances": source, **settings}))
    return [(instance.name, instance.family) for instance in instances]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set/sub").mkdir(parents=True)
    for name in ("sub/a.cnf", "b.cnf", "sub/c.cnf"):
        (tmp_path / "set" / name).write_text(PLAIN)
    return tmp_path / "set"


def test_a_folder_is_searched_through_links_but_not_into_its_own_results(folder, capsys):
    for name in ("results/x.cnf", ".git/y.cnf", "sub/._a.cnf", "notes.txt", "sub/D.CNF.GZ"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    (folder.parent / "far").mkdir()
    (folder.parent / "far" / os.fsdecode(b"\xe9.dimacs")).touch()
    (folder / "link").symlink_to(folder.parent / "far")
    (folder / "sub/loop").symlink_to(folder)
    assert listed(folder, results=folder / "results") == [
        ("b.cnf", "set"),
        (r"link/\xe9.dimacs", "link"),
        ("sub/D.CNF.GZ", "sub"),
        ("sub/a.cnf", "sub"),
        ("sub/c.cnf", "sub"),
    ]
    assert "passed over 1 file(s)" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t"),
        SHEET.replace(",", " , "),
        SHEET.replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace("\n", ",,\n,,,\n\n"),
        SHEET.replace("path,family", '"Path","FAMILY"'),
        SHEET.replace("sub/", ".\\sub\\"),
        SHEET.replace("c.cnf,NA", "c.cnf,na"),
        SHEET + SHEET,
        "\ufeff" + SHEET,
        "My instances, 2024\n\n" + SHEET,
        "Path,\n\n" + SHEET,
        "sep=;\n" + SHEET.replace(",", ";"),
        'family,note,path\nNA,"two\nlines",sub/a.cnf\n,,b.cnf\nNA,,sub/c.cnf',
    ],
)
def test_sheets_as_people_save_them(folder, text):
    (folder / "sheet.csv").write_bytes(text.encode())
    assert listed(folder / "sheet.csv") == LISTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no header with a column named path"),
        (b"file,family\nb.cnf,x\n", "named path; the file starts with 'file,family'"),
        (b"path,family\n", "lists no instances"),
        (b"path,family\nb.cnf,x\n,y\n", "line 3: the row has no path"),
        (b"path,family\nb.cnf,x\nb.cnf,y\n", "line 3: b.cnf is listed twice"),
        (b"path,family\nb,c.cnf,x\n", "line 2: 3 cells under 2 columns"),
        (b'path,family\nb.cnf,"x\nsub/a.cnf,y\n', "never closed"),
        (b"path,family,Family\nb.cnf,x,y\n", "two columns are named 'family'"),
        (b"path\nelsewhere.cnf\n", "none of the files exists"),
        (SHEET.encode("utf-16"), "not UTF-8"),
        (SHEET.encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_the_cause(folder, content, message):
    (folder / "sheet.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        listed(folder / "sheet.csv")


def test_an_accent_is_one_family_however_it_is_stored(folder):
    (folder / "sheet.csv").write_bytes("path,family\nb.cnf,e\u0301\nsub/a.cnf,\xe9".encode())
    assert listed(folder / "sheet.csv") == [("b.cnf", "\xe9"), ("sub/a.cnf", "\xe9")]


def test_an_added_instance_changes_one_shard_and_a_large_one_is_alone():
    def source(number, megabytes):
        return Source(Instance(f"{number}.cnf", "", None), None, megabytes)

    sources = [source(n, [0.1, 5][n % 2]) for n in range(1000)] + [source(-1, 500), source(-2, 500)]
    before = cut_shards(sources, Cost(0.004, 0.03))
    after = cut_shards([*sources, source(1000, 5)], Cost(0.004, 0.03))
    assert 4 < len(before) < 50
    assert sum(before.get(name) != shard for name, shard in after.items()) == 1
    assert [sources[-1]] in before.values()
