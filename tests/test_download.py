"""Downloads, from the real GBD software and from a server with faults; both on loopback."""

import errno
import json
import lzma
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import gbdc
import pandas as pd
import pytest
from gbd_servers import Scripted, real_server, reply
from helpers import satscope
from hypothesis import given
from hypothesis import strategies as st

from satscope import InputError, download, gbd_hash, generate, read_dimacs, write_dimacs
from satscope.formula.files import is_formula_name
from satscope.pipeline.download import checksum, folder
from satscope.pipeline.download.catalogue import read_metadata
from satscope.pipeline.download.sources import read_list, sort_sources
from satscope.pipeline.instances import list_instances
from satscope.pipeline.settings import Settings

A, B = "a1" * 16, "b2" * 16


@pytest.fixture(scope="module")
def gbd(tmp_path_factory):
    """The server's URL, and its instances by gbdc's hash."""
    home, known = tmp_path_factory.mktemp("gbd"), {}
    facts = [("=1+1", "sat"), ("random", "unsat"), ("random", "unknown"), ("empty", "sat")]
    for n, (family, result) in enumerate(facts):
        file = home / f"-my {n}.cnf.xz"
        write_dimacs(generate("random", variables=30, clauses=90, seed=n), file)
        known[gbdc.gbdhash(str(file))] = {
            **{"local": str(file), "filename": file.name, "family": family, "result": result},
            "track": "main_2024" if n < 3 else "other",
        }
    with real_server(home, json.dumps(known)) as url:
        yield url, known


@pytest.fixture
def server():
    with closing(Scripted()) as scripted:
        yield scripted


@pytest.fixture
def offer(server, tmp_path):
    """Put a formula on the scripted server; returns its hash and its bytes."""

    def offer(seed, clauses=40):
        file = tmp_path / "offer.cnf"
        write_dimacs(generate("random", variables=900, clauses=clauses, seed=seed), file)
        hash, body = gbdc.gbdhash(str(file)), file.read_bytes()
        server.script[f"/file/{hash}"] = [reply(body)]
        return hash, body

    return offer


@pytest.fixture
def fetch(server, tmp_path):
    def fetch(*sources, retries=0, **options):
        rows = download(
            *sources, folder=tmp_path / "d", server=server.url, retries=retries, **options
        )
        return rows.set_index("gbd_hash")

    return fetch


def files(path):
    return sorted(p.name for p in path.iterdir() if p.is_file() and p.name != "instances.csv")


def test_a_query_gives_files_and_a_sheet_for_the_workflow(gbd, tmp_path):
    url, known = gbd
    result = satscope(
        "download", "track=main_2024", "--server", url, "-o", tmp_path, "--format", "json"
    )
    assert result.returncode == 0, result.stderr
    rows = {row["gbd_hash"]: row for row in json.loads(result.stdout)}
    assert rows.keys() == set(list(known)[:3])
    for hash, row in rows.items():
        assert Path(row["path"]).read_bytes() == Path(known[hash]["local"]).read_bytes()
    assert ",'=1+1,sat," in (tmp_path / "instances.csv").read_text()
    instances = list_instances(Settings.parse({"instances": tmp_path / "instances.csv"}))
    assert {i.name[32:]: (i.family, i.expected) for i in instances} == {
        "--my_0.cnf.xz": ("=1+1", "sat"),
        "--my_1.cnf.xz": ("random", "unsat"),
        "--my_2.cnf.xz": ("random", None),
    }


def test_hashes_and_urls_and_the_servers_refusals(gbd, tmp_path):
    url, known = gbd
    first, *_, last = known
    options = {"folder": tmp_path, "server": url}
    planned = download(first.upper(), f"{url}/file/{last}", dry_run=True, **options)
    assert files(tmp_path) == []
    rows = download(first, f"{url}/file/{last}", A, **options).set_index("gbd_hash")
    assert rows.status.to_dict() == {first: "downloaded", last: "downloaded", A: "failed"}
    assert list(rows.path.drop(A)) == list(planned.path)
    assert pd.isna(rows.family[last])
    assert "not found" in rows.message[A]
    with pytest.raises(InputError, match="no instance matches"):
        download("track=main_1900", **options)
    with pytest.raises(InputError, match=r"'trak=x' failed: the server answers 500: .*trak"):
        download("trak=x", **options)


def test_the_workflow_fetches_retries_and_then_works_offline(server, offer, tmp_path):
    (good, _), (late, body) = offer(0), offer(1)
    server.script["/getinstances"] = [
        reply(f"{server.url}/file/{good}\n{server.url}/file/{late}".encode())
    ]
    server.script[f"/file/{late}"] = [reply(status=404), reply(body)]
    config = ["download.query=track=x", f"download.server={server.url}", "feature_sets=structure"]

    def run(*flags):
        result = satscope("run", "features", "-c1", *flags, "--config", *config, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stderr

    def statuses():
        table = pd.read_parquet(tmp_path / "results/tables/features.parquet")
        return dict(zip(table.instance.str[:32], table.status == "ok", strict=True))

    assert "2 missing" in run("-n")
    assert files(tmp_path / "downloads") == []
    assert f"{late}.cnf: the download failed: the server answers 404" in run()
    rows = pd.read_parquet(tmp_path / "results/tables/features.parquet")
    assert "the server answers 404" in rows.message[rows.status == "refused"].item()
    assert statuses() == {good: True, late: False}
    run()
    assert statuses() == {good: True, late: True}

    asked = len(server.requests)
    source = {"query": "track=x", "server": server.url, "folder": tmp_path / "downloads"}
    settings = Settings.parse({"download": source})
    assert {i.name[:32] for i in list_instances(settings, fetch=True)} == {good, late}
    assert len(server.requests) == asked
    assert settings.run_limits == Settings.parse({"instances": "x"}).run_limits
    with pytest.raises(InputError, match="not both"):
        Settings.parse({"download": source, "instances": "x"})


def test_a_query_keeps_its_matches_until_refreshed(server, offer, fetch):
    (old, _), (new, _) = offer(0), offer(1)
    elsewhere = "http://127.0.0.1:9/file"
    server.script["/getinstances"] = [reply(f"{elsewhere}/{h}".encode()) for h in (old, new)]
    assert fetch("a=b").status.to_dict() == {old: "downloaded"}
    assert fetch("a=b").status.to_dict() == {old: "present"}
    assert fetch("a=b", refresh=True).status.to_dict() == {new: "downloaded"}


@pytest.mark.parametrize("listing", [f"file:///tmp/{A}", "<html>Please log in</html>"])
def test_a_listing_of_anything_else_is_refused(server, fetch, listing):
    server.script["/getinstances"] = [reply(listing.encode())]
    with pytest.raises(InputError, match="no list of GBD URLs"):
        fetch("a=b")


def test_bad_files_get_no_name_and_do_not_sink_the_rest(server, offer, tmp_path):
    (good, body), (cut, text), (moved, _) = offer(0), offer(1), offer(2)
    server.script[f"/file/{good}"] = [
        reply(body, Content_Disposition='attachment; filename="../../x.cnf"')
    ]
    server.script[f"/file/{A}"] = [reply(body)]
    server.script[f"/file/{cut}"] = [reply(lzma.compress(text)[:-30])]
    server.script[f"/file/{moved}"] = [
        reply(status=302, Location=(tmp_path / "offer.cnf").as_uri())
    ]
    result = satscope("download", good, A, cut, moved, "--server", server.url, "-o", tmp_path / "d")
    assert result.returncode == 1
    assert files(tmp_path / "d") == [f"{good}-x.cnf"]
    assert f"failed: {A}.cnf: the server sent another file, whose hash is {good}" in result.stderr
    assert f"failed: {cut}.cnf: the compressed stream is cut off" in result.stderr
    assert f"failed: {moved}.cnf" in result.stderr


@given(st.text())
def test_any_suggested_name_stays_a_formulas_name_in_the_folder(suggested):
    name = folder.file_name(A, suggested)
    assert name.startswith(A) and is_formula_name(name) and name.isascii()
    assert Path(name).name == name and len(name) < 240


def test_a_busy_server_is_waited_for_and_a_cut_transfer_resumed(server, offer, fetch):
    hash, body = offer(0, clauses=20_000)
    server.script[f"/file/{hash}"] = [
        reply(status=429, Retry_After=1),
        reply(body, cut=140_000),
        reply(body),
    ]
    assert Path(fetch(hash, retries=1).path[hash]).read_bytes() == body
    refused, cut, resumed = (request for request in server.requests if hash in request[0])
    assert cut[2] - refused[2] >= 1
    assert 0 < int(resumed[1][6:-1]) <= 140_000


def test_a_silent_server_times_out_and_a_dead_one_is_left_alone(server, offer, fetch):
    hash, body = offer(0)
    server.script[f"/file/{hash}"] = [reply(body, cut=10, stall=3)]
    assert "timed out" in fetch(hash, timeout_seconds=0.3).message[hash]
    hashes = [f"{n:032x}" for n in range(20)]
    server.script |= {f"/file/{hash}": [reply(status=503)] for hash in hashes}
    assert fetch(*hashes, connections=1).message.str.startswith("not tried").sum() == 15


def test_files_in_the_folder_are_verified_once(server, offer, fetch, tmp_path, monkeypatch):
    (whole, body), (half, text) = offer(0), offer(1)
    (tmp_path / "d").mkdir()
    (tmp_path / f"d/{whole}-mine.cnf").write_bytes(body)
    (tmp_path / f"d/{half}.cnf").write_bytes(text[:200])
    (tmp_path / "d/instances.csv").write_text("path\nmine.cnf\n")
    assert fetch(whole, half).status.to_dict() == {whole: "present", half: "downloaded"}
    assert (tmp_path / f"d/{half}.cnf.wrong").read_bytes() == text[:200]
    assert [p.read_text() for p in tmp_path.glob("d/instances-*")] == ["path\nmine.cnf\n"]
    with monkeypatch.context() as patch:
        patch.delattr(folder, "text_hash")
        assert set(fetch(whole, half).status) == {"present"}
    (tmp_path / f"d/{half}.cnf").write_bytes(body)
    assert fetch(half).status[half] == "downloaded"


def test_a_full_disk_stops_the_fetching_until_the_next_run(server, offer, fetch, monkeypatch):
    hashes, real_open = sorted(offer(seed)[0] for seed in range(3)), Path.open

    def filling(path, *arguments, **options):
        if path.name == hashes[1] and arguments == ("wb",):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        rows = fetch(*hashes, connections=1)
    assert rows.message.str.contains("No space left").tolist() == [False, True, True]
    assert not any(hashes[2] in path for path, *_ in server.requests)
    assert list(fetch(*hashes).status) == ["present", "downloaded", "downloaded"]


def test_ctrl_c_ends_at_once_and_leaves_no_partial_file(server, offer, tmp_path):
    hash, body = offer(0)
    server.script[f"/file/{hash}"] = [reply(body, cut=10, stall=60)]
    command = [sys.executable, "-m", "satscope", "download", hash, "--server", server.url]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(hash in path for path, *_ in server.requests):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "run the same command again" in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    assert not list(tmp_path.rglob(f"{hash}*"))


@pytest.mark.parametrize(
    "text",
    [
        "c x\np cnf 3 2\n1 -2 0\r\nc y 7\n  3\t+2\n 0",
        "p cnf 3 2\n1 -2 0\n3 2 0\n0\n",
        "p cnf 3 5\n01 -2 0\n3 10\n",
        "p cnf 0 1\n0\n",
    ],
)
@pytest.mark.parametrize("block", [1, 3, 100])
def test_the_check_is_gbdcs_hash_wherever_blocks_end(tmp_path, monkeypatch, text, block):
    monkeypatch.setattr("satscope.formula.dimacs.BLOCK_BYTES", block)
    (file := tmp_path / "f.cnf").write_bytes(text.encode())
    assert checksum.text_hash(file) == gbdc.gbdhash(str(file))


def test_satlibs_trailer_counts_as_in_gbds_python_hash(tmp_path):
    (file := tmp_path / "f.cnf").write_text("p cnf 2 1\n1 -2 0\n%\n0\n\n")
    without_gbdc = (
        "import runpy, sys, importlib.util as u; sys.modules['gbdc'] = None;"
        "home = u.find_spec('gbd_init').submodule_search_locations[0];"
        "print(runpy.run_path(home + '/gbdhash.py')['cnf_hash'](sys.argv[1]))"
    )
    theirs = subprocess.check_output([sys.executable, "-c", without_gbdc, file], text=True).strip()
    assert checksum.text_hash(file) == theirs != gbd_hash(read_dimacs(file))


def test_metadata_with_several_values_an_instance(tmp_path):
    with closing(sqlite3.connect(tmp_path / "m.db")) as db:
        db.executescript(
            "CREATE TABLE features (hash, family, result); CREATE TABLE family (hash, value);"
            "CREATE TABLE result (hash, value); INSERT INTO features VALUES ('h', 'h', 'h');"
            "INSERT INTO family VALUES ('h', 'z'), ('h', 'miter'), ('h', 'empty');"
            "INSERT INTO result VALUES ('h', 'sat'), ('h', 'unsat');"
        )
    assert read_metadata(tmp_path / "m.db") == {"h": {"family": "miter"}}
    (tmp_path / "m.db").write_text("<html>" * 99)
    assert read_metadata(tmp_path / "m.db") == {}


@pytest.mark.parametrize(
    "data",
    [
        f"http://127.0.0.1/file/{A}\nhttp://127.0.0.1/file/{B}?context=cnf".encode(),
        f'\ufeffMy list\r\n\r\n# old: {"c" * 32}\r\n"{A.upper()}",\r\n {B}-x.cnf.xz \r\n'.encode(),
        f"hash family\n{A} miter\n{B} café\n".encode("utf-16"),
        f"Tracks;\nisohash;Hash\n{B};{A}\n;\n{A};{B}\n".encode(),
    ],
)
def test_lists_as_users_save_them(tmp_path, data):
    (tmp_path / "list").write_bytes(data)
    assert [each.hash for each in read_list(tmp_path / "list")] == [A, B]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A[:-1]}\n{B}", "line 1: .* is neither"),
        (f"{A}\nfile:///tmp/{B}", "line 2: .* is neither"),
        (f"{A} {B}", "line 1: several hashes"),
        ("\n", "lists no GBD hash"),
    ],
)
def test_a_faulty_list_is_refused_by_line(tmp_path, text, message):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=message):
        read_list(tmp_path / "list")


def test_a_missing_list_is_not_taken_for_a_query():
    with pytest.raises(InputError, match="no file and no query"):
        sort_sources(["main.uri"])
