import bz2
import csv
import gzip
import hashlib
import io
import lzma
import subprocess
import sys
import time
import tracemalloc

import fuzz_dimacs
import pytest
from helpers import PLAIN, PLAIN_FORMULA, formulas
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF

from satscope import DimacsError, Formula, InputError, gbd_hash, read_dimacs, write_dimacs
from satscope.formula import dimacs

BODY = PLAIN.partition("\n")[2]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dimacs")

    def read(content, name="a.cnf"):
        (folder / name).unlink(missing_ok=True)  # overwriting would wait for the disk
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dimacs(folder / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", " \t "),
        PLAIN.upper(),
        PLAIN.replace("\n", " c a remark\n"),
        PLAIN.replace("\n", "\n\nC 1 2 0\ncomment\nw 1 0.5\n"),
        PLAIN.replace(" 3 ", " +3 ").replace("-4", "-0000000000004"),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN,
        "p cnf 5 4\n" + BODY.replace("\n", " "),
        "p cnf 5 4\n" + BODY.replace(" ", "\n"),
        "p cnf 5 4\n" + PLAIN,
        PLAIN + "%\n0\n\n",
        PLAIN + "0\n0\n",
        PLAIN + "\x1a",
        PLAIN.rstrip() + "\x1a",
        PLAIN.replace("\n", "\n\x1a"),
        PLAIN.replace("\n", " % 1 0\n"),
        PLAIN.replace("\n", "\n\fcomment\n"),
        PLAIN + "0\n%\n0\n",
        PLAIN + "c no line end",
    ],
)
def test_harmless_variations_give_the_same_formula_and_no_note(read, text):
    formula = read(text)
    assert formula == PLAIN_FORMULA
    assert formula.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (BODY, "no header"),
        (BODY + "%\n0\n", "no header"),
        (PLAIN[:-3], "no closing 0"),
        ("p cnf 3 4\n" + BODY, "declares 3 variables but the file uses 5"),
        ("p cnf 5 2\n" + BODY + "0\n", "declares 2 clauses but the file has 4"),
    ],
)
def test_what_is_repaired_is_noted(read, text, note):
    formula = read(text)
    assert formula == PLAIN_FORMULA
    assert note in formula.notes[0]


def test_empty_clauses_and_unused_variables_count(read):
    formula = read("p cnf 9 3\n0\n1 1 -1 0\n0\n")
    assert (formula.variables, list(formula)) == (9, [[], [1, 1, -1], []])
    assert read("p cnf 0 0\n") == Formula.from_clauses([])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("c only this\n\n", 2, "empty"),
        ("p cnf 5 9\n" + BODY, 5, "declares 9 clauses but the file has 4; it may be cut off"),
        ("p cnf 5 5\n" + BODY + "%\n0\n", 7, "declares 5 clauses but the file has 4"),
        ("p cnf 5 6\n" + BODY + "1 2", 6, "cut off"),
        ("p cnf 5 5\n" + BODY + "1 -", 6, "found '-'"),
        (BODY + "1 2", 5, "no closing 0"),
        ("p cnf 5 1\r\n\r\n1 2.5 0\r\n", 3, "found '2.5'"),
        ("p cnf 5 1\r\r1-2 0\r", 3, "found '1-2'"),
        ("p cnf 5 1\n1 -0 0\n", 2, "found '-0'"),
        ("p cnf 5 1\n1 c2 0\n", 2, "found 'c2'"),
        ("p cnf 5 1\n1 2\x00 0\n", 2, r"found '2\x00'"),
        (f"p cnf 5 1\n{2**32 + 3} 0\n", 2, "past the limit of 200,000,000 variables"),
        (f"p cnf 5 1\n-{2**64 + 3} 0\n", 2, "past the limit"),
        ("p cnf 200000001 1\n1 0\n", 1, "past the limit"),
        (f"p cnf 5 {10**30}\n1 0\n", 1, "clauses are past the limit"),
        ("p cnf 5\n1 0\n", 1, "expected 'p cnf VARIABLES CLAUSES'"),
        ("p edge 5 1\ne 1 2\n", 1, "found 'p edge 5 1'"),
        (PLAIN + "p cnf 6 1\n6 0\n", 6, "contradicts"),
        (PLAIN + PLAIN, 6, "second formula"),
        (PLAIN * 3, 6, "second formula"),
        ("p wcnf 2 1 9\n9 1 2 0\n", 1, "weighted MaxSAT"),
        ("3 1 0\nh 1 2 0\n", 2, "weighted MaxSAT"),
        ("p cnf 2 1\ne 1 2 0\n1 2 0\n", 2, "quantified"),
        ("p cnf 2 1\nx -1 2 0\n", 2, "XOR"),
        ("p knf 2 1\nk 1 1 2 0\n", 1, "cardinality"),
        ('{"error": 404}', 1, """starts with '{"error": 404}'"""),
        (PLAIN.encode("utf-16"), 1, "UTF-16"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_cause(read, text, line, cause):
    with pytest.raises(DimacsError) as refusal:
        read(text)
    assert f"a.cnf: line {line}: " in str(refusal.value)
    assert cause in str(refusal.value)


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE),
}


@pytest.mark.parametrize("suffix", [*COMPRESSORS, "zst"])
def test_compression_is_known_by_content_and_its_faults_are_refused(read, suffix, tmp_path):
    write_dimacs(PLAIN_FORMULA, tmp_path / "a.zst")
    zst = (tmp_path / "a.zst").read_bytes()
    packed = COMPRESSORS[suffix](PLAIN.encode()) if suffix in COMPRESSORS else zst
    assert read(packed) == read(packed, f"a.cnf.{suffix}") == PLAIN_FORMULA
    assert read(PLAIN, f"unpacked.cnf.{suffix}") == PLAIN_FORMULA
    with pytest.raises(DimacsError, match="compressed stream is cut off"):
        read(packed[:-9])
    with pytest.raises(DimacsError, match="compressed stream"):
        read(packed[:6] + b"\xff" * 60)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_no_stream_of_several_is_dropped(read, suffix):
    first, second = map(fuzz_dimacs.PACKERS[suffix], [b"1 0\n", b"-1 0\n"])
    assert list(read(first + second)) == [[1], [-1]]
    with pytest.raises(DimacsError, match="compressed stream"):
        read(first + second[:1] + b"?" + second[2:])


def test_padding_of_xz_and_skippable_frames_of_pzstd_are_passed_over(read):
    assert list(read(lzma.compress(b"1 0\n") + bytes(4) + lzma.compress(b"2 0\n"))) == [[1], [2]]
    frame = fuzz_dimacs.PACKERS["zst"](PLAIN.encode())
    assert read(b"P*M\x18\4\0\0\0" + len(frame).to_bytes(4, "little") + frame) == PLAIN_FORMULA


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("% title\n1 0\n0\n", [[1], []]),
        ("%\np cnf 1 2\n1 0\n0\n", [[1], []]),
        ("1 0\n0\n%\n0\n", [[1], []]),
        ("p cnf 2 2\n1 0\n%\n0\n\n-2 0\n", [[1], [-2]]),
        ("1 2\n%\n0\n0\n", [[1, 2]]),
    ],
)
def test_a_percent_sign_neither_adds_nor_drops_an_empty_clause(read, text, clauses):
    assert list(read(text)) == clauses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p cnf 2 1 c " + "7 0 " * 99 + "\n1 2 0\n", [[1, 2]]),
        ("p" + " " * 400 + "cnf 2 1\n1 2 0\n", [[1, 2]]),
        ("1 2 0\n% " + "7 0 " * 99, [[1, 2]]),
        ("1 -" + "0" * 400 + "2 0\n", [[1, -2]]),
        ("10\f20\f" * 9 + "0", [[10, 20] * 9]),
        ("1 0 " * 9 + "c2 3 0\n", 1),
        ("1 0 " * 9 + "w 3 0\n", 1),
        ("1 0 " * 9 + "p cnf 1 9\n", 1),
        ("c" * 30 + "\r\noops", 2),
    ],
    ids=range(9),
)
def test_a_line_longer_than_a_block_reads_like_any_other(monkeypatch, text, expected):
    for block in range(1, 40):
        monkeypatch.setattr(dimacs, "BLOCK_BYTES", block)
        try:
            assert list(dimacs.parse_dimacs(text.encode())) == expected
        except DimacsError as refusal:
            assert refusal.line == expected


@pytest.mark.parametrize(("start", "filler"), [(b"c ", b"x"), (b"% ", b"1 "), (b"p cnf 1 1", b" ")])
def test_an_enormous_line_is_not_held_in_memory(monkeypatch, start, filler):
    text = start + filler * 2**21 + b"\n1 0\n"
    monkeypatch.setattr(dimacs, "BLOCK_BYTES", 2**12)
    dimacs.parse_dimacs(b"1 0")
    tracemalloc.start()
    formula = dimacs.parse_dimacs(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(formula) == [[1]]
    assert peak < 2**19


@pytest.mark.parametrize("line", [b"% remark\n", b"p cnf 1 1\n"])
def test_a_line_costs_the_same_wherever_it_lies_in_its_block(monkeypatch, line):
    def seconds(text):
        start = time.process_time()
        assert list(dimacs.parse_dimacs(text + b"1 0\n")) == [[1]]
        return time.process_time() - start

    monkeypatch.setattr(dimacs, "BLOCK_BYTES", 2**23)
    lines, comment = line * 5000, b"c" * 2**22 + b"\n"
    early = seconds(lines + comment)
    assert seconds(comment + lines) < 5 * early


def test_the_fuzzer_finds_no_difference_from_the_plain_reader():
    command = [sys.executable, fuzz_dimacs.__file__, "--seconds", "2", "--seed", "0"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert "'read'" in run.stdout and "'refused'" in run.stdout


def test_a_comment_may_name_a_file_that_is_not_utf8():
    write_dimacs(PLAIN_FORMULA, stream := io.BytesIO(), ["from caf\udce9.cnf"])
    assert dimacs.parse_dimacs(stream.getvalue()) == PLAIN_FORMULA


@given(formulas(max_variables=200_000_000), st.integers(24, 60), st.randoms(use_true_random=False))
def test_any_layout_reads_the_same_wherever_the_blocks_are_cut(read, formula, block, random):
    line_end = random.choice(["\n", "\r\n", "\r"])
    gaps = [" ", " ", "\t", line_end, f"{line_end}c {'12 x ' * 20}{line_end}"]
    tokens = [f"{literal}{random.choice(gaps)}" for clause in formula for literal in (*clause, 0)]
    text = f"p cnf {formula.variables} {formula.clauses}{line_end}{''.join(tokens)}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dimacs, "BLOCK_BYTES", block)
        assert read(text) == formula
        with pytest.raises(DimacsError, match=f"line {text.count(line_end) + 1}: .*'oops'"):
            read(text + "oops")


@given(formulas(max_variables=200_000_000))
def test_the_text_and_the_hash_follow_their_definitions(formula):
    lines = [" ".join(map(str, [*clause, 0])) for clause in formula]
    assert gbd_hash(formula) == hashlib.md5(" ".join(lines).encode()).hexdigest()
    write_dimacs(formula, stream := io.BytesIO(), ["two\nlines"])
    header = ["c two", "c lines", f"p cnf {formula.variables} {formula.clauses}"]
    assert stream.getvalue().decode().splitlines() == header + lines


def test_a_clause_longer_than_every_buffer_survives(tmp_path):
    formula = Formula.from_clauses([range(1, 300_000), [-7], *([[]] * 100_000)])
    write_dimacs(formula, tmp_path / "long.cnf.gz")
    assert read_dimacs(tmp_path / "long.cnf.gz") == formula


def test_a_formula_converts_to_and_from_pysat():
    cnf = CNF(from_string=PLAIN)
    assert Formula.from_pysat(cnf) == PLAIN_FORMULA
    assert (PLAIN_FORMULA.to_pysat().clauses, PLAIN_FORMULA.to_pysat().nv) == (cnf.clauses, 5)


@pytest.mark.parametrize("clauses", [[[0]], [[1.5]], [[2**32 + 1]], [[2**70]], [["1"]]])
def test_bad_literals_never_reach_a_kernel(clauses):
    with pytest.raises(InputError):
        Formula.from_clauses(clauses)


def test_files_as_users_bring_them(shared):
    folder = shared / "inputs"
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        if row["outcome"] == "refused":
            with pytest.raises(DimacsError, match=row["file"]):
                read_dimacs(folder / row["file"])
            continue
        formula = read_dimacs(folder / row["file"])
        assert (formula.variables, formula.clauses) == (int(row["variables"]), int(row["clauses"]))
        if "same as plain" in row["why"]:
            assert formula == read_dimacs(folder / "plain.cnf")
        assert formula.notes or "with a note" not in row["why"]
