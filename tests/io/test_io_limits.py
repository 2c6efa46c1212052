"""Files that ask for too much are refused by name within 1 GB, and the locale changes nothing."""

import bz2
import gzip
import os
import re
import resource
import shutil
import struct
import subprocess
import sys
import zlib

import osm_files as osm
import pytest

THRESHOLDS = b"resolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2\n"
ESRI = b"ncols 30000\nnrows 30000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n"


def png(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(99)))


def npy(side):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({side}, {side}), }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(99)


def bmp(side):
    return b"BM" + struct.pack("<IIIIiiHHI", 99, 0, 54, 40, side, side, 1, 24, 0) + bytes(99)


FILES = {
    "wide.map": (b"type octile\nheight 9\nwidth 70000\nmap\n", "past the limit"),
    "large.npy": (npy(40000), "past the limit"),
    "large.png": (png(40000), "past the limit"),
    "large.scen": (b"version 2\nheight 60000\nwidth 60000\n", "past the limit"),
    "tall.txt": (b".\n" * 70000, "past the limit"),
    "tall.csv": (b"1,1\n" * 70000, "past the limit"),
    "line.csv": (b"1," * 3_000_000, "longer than the limit"),
    "nodes.gr": (b"p sp 1000000000 1\na 1 2 3\n", "past the limit"),
    "keys.graphml": (b"<graphml>" + b"".join(b'<key id="%d"/>' % i for i in range(9999)), "limit"),
    "entities.graphml": (b'<!DOCTYPE graphml [<!ENTITY a "aaaa">]><graphml>&a;', "DOCTYPE"),
    "lying.map": (b"type octile\nheight 30000\nwidth 30000\nmap\n", "the file ends"),
    "lying.npy": (npy(30000), "cut short"),
    "lying.png": (png(30000), "cut short"),
    "lying.bmp": (bmp(30000), "cut short"),
    "lying.asc": (ESRI, "cut short"),
    "lying.csv": (b"1," * 60000 + b"1\n" + b"1,1\n" * 16000, "a row of 2 cells"),
    "lying.gr": (b"p sp 1000000000 1000000000\na 1 2 3\n", "promises"),
    "lying.tsp": (b"DIMENSION: 1000000000\nNODE_COORD_SECTION\n1 0 0\n", "promises"),
    "endless.gz": (gzip.compress(b"." * 2**20) * 4000, "the limit for gzipped"),
    "self.yaml": (b"image: self.yaml\n" + THRESHOLDS, "not a PGM, PNG or BMP"),
    "alias.yaml": (b"image: &a [*a]\n" + THRESHOLDS, "'image' must be"),
    "deep.yaml": (b"image: " + b"[" * 500_000, "nested too deeply"),
}


@pytest.fixture(scope="module")
def refusal(program):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    def run(path, *options, **more):
        line = [program, "info", path, *options]
        done = subprocess.run(line, preexec_fn=cap, capture_output=True, text=True, **more)
        assert done.returncode == 2
        return done.stderr

    return run


@pytest.mark.parametrize("name", FILES)
def test_a_greedy_file_is_refused_for_what_it_is(refusal, tmp_path, name):
    content, words = FILES[name]
    (tmp_path / name).write_bytes(content)
    message = refusal(tmp_path / name)
    assert name in message
    assert words in message


def osm_blocks(group, count=1):
    return osm.header() + osm.block(osm.primitives(["", "highway", "road"], group)) * count


def long_road():
    tags = osm.packed(2, [1]) + osm.packed(3, [2])
    return osm.field(3, osm.field(1, 1) + tags + osm.field(8, b"\2" * 30_000_000))


OSM_BOMBS = {
    "blocks": (lambda: osm_blocks(osm.field(4, bytes(30_000_000)), 200), "100 times its size"),
    "fields": (lambda: osm_blocks(b"\x78\0" * 15_000_000), "the limit for a block"),
    "refs": (lambda: osm_blocks(long_road(), 200), "out of memory|100 times its size"),
    "bzip2": (lambda: bz2.compress(b"<osm>") + bz2.compress(b" " * 2**22) * 999, "512 MiB"),
}


@pytest.mark.parametrize("name", OSM_BOMBS)
def test_an_openstreetmap_bomb_is_refused(refusal, tmp_path, name):
    make, words = OSM_BOMBS[name]
    (tmp_path / name).write_bytes(make())
    assert re.search(words, refusal(tmp_path / name, "--travel", "car"))


def test_a_pbf_may_be_larger_than_the_memory(refusal, tmp_path):
    size = 30_000_000  # of a field that the reader has no use for, as a hole in the file
    start = osm.primitives([""]) + osm.varint(15 << 3 | 2) + osm.varint(size)
    blob = osm.varint(1 << 3 | 2) + osm.varint(len(start) + size) + start
    with (tmp_path / "large.pbf").open("wb") as file:
        file.write(osm.header())
        for _ in range(40):
            file.write(osm.frame(blob, size=len(blob) + size))
            file.seek(size, os.SEEK_CUR)
        file.write(osm.block(osm.message_of([osm.Way(1, [1, 2], "building=yes")])))
    assert "no street to travel by car" in refusal(tmp_path / "large.pbf", "--travel", "car")


def test_a_file_past_the_limit_is_not_read(refusal, tmp_path):
    with (tmp_path / "huge.map").open("wb") as file:
        file.truncate(17 * 2**30)
    assert "huge.map: larger than 16 GiB" in refusal(tmp_path / "huge.map")


def test_an_endless_pipe_is_refused(refusal):
    with subprocess.Popen(["yes", "." * 999], stdout=subprocess.PIPE) as endless:
        assert "standard input: more than 512 MiB" in refusal("-", stdin=endless.stdout)


def test_a_geotiff_that_is_cut_short_is_refused(refusal, tmp_path):
    tags = {256: 30000, 257: 30000, 258: 32, 262: 1, 273: 8, 278: 30000, 279: 99, 339: 3}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    (tmp_path / "lying.tif").write_bytes(b"II*\0\x08\0\0\0\x08\0" + entries + bytes(99))
    assert "lying.tif" in refusal(tmp_path / "lying.tif")


def test_a_host_program_may_use_decimal_commas(tmp_path):
    build = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(build, capture_output=True).returncode:
        pytest.skip("the German locale's sources are not installed")
    (tmp_path / "in.csv").write_text("0.5,1.25e-30,2.00000000000000000000001\n")
    host = """if True:
        import locale, wayfield
        locale.setlocale(locale.LC_ALL, "de_DE")
        assert locale.str(0.5) == "0,5"
        grid = wayfield.load("in.csv", legend="0.5=0.75,other=keep")
        grid.write_values("out.csv", grid.costs())"""
    german = {**os.environ, "LOCPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", host], cwd=tmp_path, env=german, check=True)
    assert (tmp_path / "out.csv").read_text() == "0.75,1.25e-30,2\n"
