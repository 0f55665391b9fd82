import csv

import numpy as np
import pandas as pd
import pytest

from satscope.errors import InputError
from satscope.report.run import Run
from satscope.report.sections.unmatched import unmatched_parts
from satscope.tables.parquet import write_table
from satscope.tables.published import read_published

A, B, C, D = (letter * 32 for letter in "abcd")
INSTANCES = {"f/a.cnf.xz": A, "f/b.cnf": B}


@pytest.fixture
def read(tmp_path):
    def read(text, cutoff=100, instances=INSTANCES):
        (tmp_path / "runs.csv").write_text(text)
        known = pd.DataFrame(instances.items(), columns=["instance", "gbd_hash"])
        return read_published(tmp_path / "runs.csv", known, cutoff)

    return read


def runs(published):
    rows = published.runtimes[["instance", "solver", "status", "cpu_seconds"]].fillna(-1)
    return list(rows.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "instance,x,y\na,1.5,TO\nb,100,20\n",
        "Race 2010\n\nBenchmark;x;y\nA.CNF;1,5;\n;;\nother\\b.cnf.gz;1.200,5;20\n",
        f"GBD hash\tx (s)\ty (s)\n{A.upper()}\t1.5 s\t-\n{B}\t>100\t2e1\n",
        f"name,x,y\n{A}-renamed.cnf.xz,1.5,inf\n{D}-b.cnf,-1,20\n",
        "instance,x time,x status,y time,y memory\na,1.5,ok,timeout,7\nb,3,timeout,20,8\n",
        "instance,solver,CPU time\na,x,1.5\na,y,\nb,X,250\nb,y,20\n",
        "instance,solver,time,status\na,x,1.5,ok\na,y,99.9,TIMEOUT\nb,x,,unknown\nb,y,20,ok\n",
        "instance,solver,time,timeout\na,x,1.5,no\na,y,99,yes\nb,x,99,yes\nb,y,20,no\n",
        ",instance,family,nVars,x,y,VBS,remark\n0,a,f,10,1.5,,1.5,hard\n1,b,f,20,,20,20,easy\n",
    ],
)
def test_every_spelling_gives_the_same_runs(read, text):
    assert runs(read(text)) == [
        ("f/a.cnf.xz", "x", "solved", 1.5),
        ("f/a.cnf.xz", "y", "timeout", 100),
        ("f/b.cnf", "x", "timeout", 100),
        ("f/b.cnf", "y", "solved", 20),
    ]


def test_long_and_wide_agree_with_the_matrix_they_were_written_from(read):
    times = np.random.default_rng(0).uniform(0, 150, (40, 4)).round(3)
    instances = {f"i{n:02}": f"{n:032x}" for n in range(40)}
    wide = pd.DataFrame(times, columns=list("pqrs")).assign(instance=list(instances))
    long = wide.melt("instance", var_name="solver", value_name="time").sample(
        frac=1, random_state=0
    )
    for rows in (wide, long):
        for style in ({}, {"sep": ";", "decimal": ","}):
            found = read(rows.to_csv(index=False, **style), instances=instances).runtimes
            assert found.cpu_seconds.tolist() == np.minimum(times, 100).ravel().tolist()
            assert (found.status == "solved").tolist() == (times < 100).ravel().tolist()


def test_answers_statuses_and_repeats(read):
    wide = read("name,verified-result,claimed-result,x,y\na,unknown,unsat,1,MO\nb,unknown,,2,error")
    assert wide.runtimes.status.tolist() == ["unsat", "memout", "solved", "crash"]
    long = read(
        "benchmark,solver,configuration,cpu time,status,result,expected\n"
        "a,x,fast,1,complete,UNSAT,sat\na,x,slow,2,complete,SAT,sat\na,x,slow,3,memout,--,sat\n"
    ).runtimes
    assert long.solver.tolist() == ["x fast", "x slow", "x slow"]
    assert long.status.tolist() == ["wrong", "sat", "memout"]
    assert long.repetition.tolist() == [0, 0, 1]


def test_names_are_never_guessed(read, tmp_path):
    instances = {"f/a.cnf": A, "g/a.cnf": B, "b.cnf": C, "c.cnf": D, "copy.cnf": D, "e.cnf": None}
    text = (
        "instance,hash,size,x\n/home/g/a.cnf,,1,1\na,,1,2\np/b,,1,3\nq/b,,1,4\n"
        f"z,{D},1,5\nc,{'e' * 32},1,6\nnew,,1,oops\ne,{'f' * 32},1,7\n"
    )
    published = read(text, instances=instances)
    matched = {name: seconds for name, _, _, seconds in runs(published)}
    assert matched == {"g/a.cnf": 1, "c.cnf": 5, "copy.cnf": 5, "e.cnf": 7}
    assert list(published.unmatched.fillna({"line": 0}).itertuples(index=False, name=None)) == [
        ("column", "size", 0, "its name is not a solver's"),
        ("instance", "b.cnf", 0, "ambiguous: different rows have this name"),
        ("instance", "f/a.cnf", 0, "ambiguous: different formulas have this name"),
        ("row", "a", 3, "ambiguous: different formulas have this name"),
        ("row", "p/b", 4, "ambiguous: different rows have this name"),
        ("row", "q/b", 5, "ambiguous: different rows have this name"),
        ("row", "c", 7, "the name matches, but the hash differs"),
        ("row", "new", 8, "no instance has this name"),
    ]
    write_table(tmp_path / "unmatched.parquet", published.unmatched, {})
    (finding,), (summary, _) = unmatched_parts(Run(tmp_path))
    assert finding.kind == "caveat" and finding.detail.startswith("2 instances")
    assert summary.rows.number.sum() == 8


def test_the_file_may_state_the_cutoff(read):
    text = "instance,x,time limit\na,30,60\nb,60,60\n"
    assert read(text, None).runtimes.status.tolist() == ["solved", "timeout"]
    assert read(text, 30).runtimes.status.tolist() == ["timeout", "timeout"]


def test_a_cutoff_above_the_timeouts_is_pointed_out(read, capsys):
    read("instance,p,q,r\na,60,60,60\nb,60,60,1\n")
    assert "exactly 60 s" in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize(
    ("text", "cutoff", "message"),
    [
        ("instance,x\na,1\n", None, "no cutoff; set runtimes.cutoff"),
        ("instance,x,cutoff\na,1,5\nb,1,6\n", None, "several cutoffs"),
        ("instance,x,cutoff\na,1,5\n", 9, "line 2: the run was stopped at 5 s"),
        ("instance,x,cutoff\na,1,soon\n", 9, "line 2: the cutoff 'soon'"),
        ("instance,solver,time\na,x,1\nb,x,-3\n", 9, "line 3: '-3' is not a time"),
        ("instance,solver,time\na,,1\n", 9, "line 2: the row names no solver"),
        ("instance,solver,time,status\na,x,1,{odd}\n", 9, "line 2: unknown status '{odd}'"),
        ("instance,solver,time,status\na,x,,sat\n", 9, "an answer but no time"),
        ("instance,solver,memory\na,x,1\n", 9, "none of seconds"),
        ("instance;x\na;1,234\n", 9, "line 2: the comma in '1,234'"),
        ("instance;x;y\na;1.5;2.5\nb;1,5;3\n", 9, "line 3: '1,5' has another decimal mark"),
        ("instance,x (ms)\na,1\n", 9, "to seconds"),
        ("instance,family\na,f\n", 9, "found no runtimes"),
        ("instance,x\n", 9, "lists no runs"),
        ("instance,x\nz,1\n", 9, "no other row matches"),
        ("instance,gates,x\n" + "".join(f"a,{n},1.5\n" for n in range(12)), 9, "'gates' holds"),
    ],
)
def test_faults_are_named(read, text, cutoff, message):
    with pytest.raises(InputError) as error:
        read(text, cutoff)
    assert "runs.csv" in str(error.value) and message in str(error.value)


def test_the_anniversary_track(shared):
    path = shared / "reference" / "sat-competition-2022-anniversary.csv"
    corpus = pd.read_csv(shared / "corpus" / "instances.csv").rename(columns={"path": "instance"})
    found = read_published(path, corpus, 5000).runtimes
    with path.open() as file:
        rows = [row for row in csv.reader(file) if row[0] in set(corpus.gbd_hash)]
    assert (found.instance.nunique(), found.solver.nunique()) == (len(rows), 28) == (180, 28)
    solved = [float(cell) for row in rows for cell in row[4:] if float(cell) < 5000]
    assert sorted(found.cpu_seconds[found.status != "timeout"]) == sorted(solved)
