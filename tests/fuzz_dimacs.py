"""Fuzz the DIMACS reader and writer, with bounds checks on, against a plain reading of the docs.

python tests/fuzz_dimacs.py --seconds 600 --seed 1
"""

import argparse
import bz2
import gzip
import hashlib
import io
import lzma
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from xopen import zstd

VARIABLES, CLAUSES = 200_000_000, 1_000_000_000
BOM = b"\xef\xbb\xbf"


def plain_read(data):
    """The line of the refusal, or the variables, the clauses and the number of notes."""
    lines = data.removeprefix(BOM).replace(b"\x1a", b" ").splitlines()
    header, second_header, clauses, clause, in_trailer = None, None, [], [], False
    for number, line in enumerate(lines, 1):
        words = line.lower().split()
        if not words or words[0].startswith(b"c") or words[0] == b"w":
            continue
        if words[0].startswith(b"p"):
            counts = plain_header(words)
            if counts is None or header not in (None, counts):
                return number
            if header and clauses and not second_header:
                second_header = number
            header = counts
            continue
        for place, word in enumerate(words):
            if opens_comment(word):
                in_trailer |= words[place:] == [b"%"] and bool(clauses or clause)
                break
            literal = plain_literal(word)
            if literal is None:
                return number
            if literal:
                clause.append(literal)
                in_trailer = False
            elif clause or not in_trailer:
                clauses.append(clause)
                clause = []
    last = max(len(lines), 1)
    if clause and (header is None or len(clauses) + 1 != header[1]):
        return last
    clauses += [clause] if clause else []
    used = max((abs(literal) for each in clauses for literal in each), default=0)
    if header is None:
        return (used, clauses, 1) if clauses else last
    while len(clauses) > header[1] and not clauses[-1]:
        clauses.pop()
    if len(clauses) < header[1]:
        return last
    if len(clauses) > header[1] and second_header:
        return second_header
    notes = bool(clause) + (len(clauses) > header[1]) + (used > header[0])
    return max(used, header[0]), clauses, notes


def opens_comment(word):
    return word == b"c" or word.startswith(b"%")


def plain_header(words):
    words = [b"p", b"cnf", *words[1:]] if words[0] == b"pcnf" else words
    if words[:2] != [b"p", b"cnf"] or len(words) < 4 or (words[4:] and not opens_comment(words[4])):
        return None
    if not all(word.isdigit() and len(word) < 100 for word in words[2:4]):
        return None
    variables, clauses = int(words[2]), int(words[3])
    return (variables, clauses) if variables <= VARIABLES and clauses <= CLAUSES else None


def plain_literal(word):
    digits = word[1:] if word[0] in b"+-" else word
    if not digits.isdigit() or len(digits.lstrip(b"0")) > 9:
        return None
    value = int(digits[-9:])
    if value > VARIABLES or (value == 0 and digits != word):
        return None
    return -value if word.startswith(b"-") else value


REMARKS = [b"c", b"C 1 2 0", b"c p cnf 9 9", b"c \xe9\xff\0", b"%", b"% 1 0", b"%%", b"%\n0"]
REMARKS += [b"c " + b"x" * 700, b"c " + b"7 0 " * 90, b"% " + b"7 0 " * 90]
LINES = [*REMARKS, b"", b"comment 3 0", b"c" * 600, b"w 1 0.5", b"W -2 1 0", b"\x1a"]
SPLINTERS = [*LINES, BOM, b"\xff\xfe", b"0" * 300, b" " * 300, b"9" * 300, b"\r\n", b" 0 ", b" w "]
SPLINTERS += [b" c2 ", b"-0", b"200000001", b"4294967299", b"18446744073709551619", b"p cnf 3 2"]
SPLINTERS += [b"\np wcnf 2 1 9\n", b"\ne 1 0\n", b"\nx 1 2 0\n", b"\nh 1 0\n", b"\nk 1 2 0\n"]
SPLINTERS += [bytes([byte]) for byte in b"\0\t\n\v\f\r %+-./019:cpw"]


def grow(rng):
    """A formula in a random layout; most are valid."""
    top = rng.choice([3, 12, 10 ** rng.randint(2, 8), VARIABLES])
    count = 9000 if rng.random() < 0.0005 else rng.choice([0, 1, 2, 3, 5, 8, 30])
    ends = rng.choice([[b"\n"], [b"\r\n"], [b"\r"], [b"\n", b"\r\n", b"\r"]])
    odd, wrapped = rng.choice([0, 0.03, 0.3]), rng.choice([0, 1, 1, 1])

    def blank():
        return rng.choice([b"\t", b"\f", b"\v ", b" " * 70]) if rng.random() < odd else b" "

    def line_end():
        text = (blank() + rng.choice(REMARKS) if rng.random() < odd else b"") + rng.choice(ends)
        while rng.random() < odd:
            text += rng.choice([b"", blank()]) + rng.choice([*LINES, header]) + rng.choice(ends)
        return text

    def literal():
        zeros = b"0" * rng.choice([1, 7, 8, 400]) if rng.random() < odd else b""
        variable = rng.choice([top, top - 1, rng.randint(1, top), rng.randint(1, top)])
        return rng.choice([b"", b"", b"-", b"-", b"+"]) + zeros + b"%d" % variable

    declared = (rng.choice([top, top, 2]), max(0, count + rng.choice([0] * 8 + [-2, -1, 1])))
    header = rng.choice([b"p", b"P"]) + blank() + blank().join([b"cnf", b"%d %d" % declared])
    header = header if rng.random() < 0.85 else b""
    parts = [rng.choice([b"", b"", b"", BOM, line_end()]), header, line_end()]
    for _ in range(count):
        for _ in range(rng.choice([0, 1, 2, 3, 3, 7])):
            parts += [literal(), line_end() if rng.random() < odd * wrapped else blank()]
        parts += [b"0", line_end() if wrapped else blank()]
    parts = parts[: len(parts) - rng.choice([0, 0, 0, 1, 2])]
    return b"".join(parts) + rng.choice([b""] * 6 + [b"%\n0\n\n", b"0\n0\n", b"0\n%\n", b"\x1a"])


def mutate(rng, data):
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 5])):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        head, tail = data[:at], data[at:]
        data = rng.choice(
            [
                head,
                head + tail[rng.randint(1, 4) :],
                head + rng.randbytes(1) + tail[1:],
                head + rng.choice(SPLINTERS) + tail,
                head + rng.choice(SPLINTERS) + tail,
                head + data[other:],
                data + data,
            ]
        )
    return data


PACKERS = {
    "gz": lambda data: gzip.compress(data, 1, mtime=0),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE, preset=0),
    "zst": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
}


def pack(rng, data):
    """The data in one or two compressed streams, and the fault put into the last one, if any."""
    kind = rng.choice(list(PACKERS))
    cut = rng.randint(0, len(data)) if kind != "lzma" and rng.random() < 0.5 else 0
    first, last = PACKERS[kind](data[:cut]) if cut else b"", bytearray(PACKERS[kind](data[cut:]))
    if first and kind == "xz":
        first += bytes(rng.choice([0, 4, 8]))
    at = rng.randrange(1 if first else 6, len(last))  # the first bytes tell the format
    fault = rng.choice([None, None, "cut off", "damaged" if kind != "lzma" else None])
    if fault == "cut off":
        del last[at:]
    elif fault:
        last[at] ^= 1 << rng.randrange(8)
    return first + last, fault


def check_bounds(scratch):
    """Have all kernels compile afresh with bounds checks, the two word instructions included."""
    assert "numba" not in sys.modules
    os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=scratch)
    import numba

    from satscope import kernel

    load, store = kernel.load_word, kernel.store_word

    @numba.njit
    def load_word(array, index):
        assert 0 <= index <= len(array) - 8
        return load(array, index)

    @numba.njit
    def store_word(array, index, word):
        assert 0 <= index <= len(array) - 8
        store(array, index, word)

    kernel.load_word, kernel.store_word = load_word, store_word


def run_case(rng, path):
    """Check one file, which is left at `path`, and return its outcome."""
    from satscope import DimacsError, gbd_hash, read_dimacs, write_dimacs
    from satscope.formula import dimacs

    data = mutate(rng, grow(rng))
    content, fault = pack(rng, data) if rng.random() < 0.15 else (data, None)
    path.unlink(missing_ok=True)  # overwriting would wait for the disk
    path.write_bytes(content)
    block = rng.choice([rng.randint(1, 16), rng.randint(17, 99), rng.randint(100, 999), 1 << 19])
    dimacs.BLOCK_BYTES = max(block, len(data) // 500)
    expected = plain_read(data)
    try:
        formula = read_dimacs(path)
    except DimacsError as error:
        assert fault or error.line == expected, f"{error}, but expected {expected}"
        return fault or "refused"
    found = (formula.variables, list(formula), len(formula.notes))
    assert fault != "cut off", "a stream that is cut off was read"
    assert found == expected, f"read {found}, but expected {expected}"

    lines = [" ".join(map(str, [*clause, 0])) for clause in found[1]]
    assert gbd_hash(formula) == hashlib.md5(" ".join(lines).encode()).hexdigest(), "GBD hash"
    write_dimacs(formula, stream := io.BytesIO(), [os.fsdecode(data[:40])])
    assert plain_read(stream.getvalue()) == (*found[:2], 0), "written text"
    assert dimacs.parse_dimacs(stream.getvalue()) == formula, "round trip"
    return "read"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="not counting compilation")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        check_bounds(scratch)
        from satscope.formula import dimacs, writer

        writer.gbd_hash(dimacs.parse_dimacs(b"1 0"))
        path, outcomes = Path(scratch, "case.cnf"), Counter()
        deadline = time.monotonic() + options.seconds
        while time.monotonic() < deadline:
            case = f"{options.seed}/{outcomes.total()}"
            try:
                outcomes[run_case(random.Random(case), path)] += 1
            except Exception as error:
                error.add_note(f"case {case}, blocks of {dimacs.BLOCK_BYTES}: {path.read_bytes()}")
                raise
    print(f"{outcomes.total()} cases agree:", dict(outcomes.most_common()))


if __name__ == "__main__":
    main()
