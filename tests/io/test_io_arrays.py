"""Arrays and images as NumPy and Pillow write them."""

import gzip

import numpy as np
import pytest
from PIL import Image

import wayfield

COSTS = np.random.default_rng(1).integers(1, 128, (19, 37))
GREYS = np.random.default_rng(2).integers(0, 256, (19, 37), dtype="u1")
TYPES = ["u1", "i1", "<u2", ">i2", "<i4", ">u4", "<i8", ">u8", "<f2", "<f4", ">f4", "<f8", ">f8"]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", TYPES)
def test_npy_of_every_type_and_order(tmp_path, dtype, order):
    signed = np.dtype(dtype).kind != "u"
    values = np.where(signed & (COSTS == 5), -3, COSTS).astype(dtype, order=order)
    np.save(tmp_path / "a.npy", values)
    costs = wayfield.load(tmp_path / "a.npy", legend="-3=wall,7=0.1,other=keep").costs()
    assert np.array_equal(costs, np.select([values < 0, values == 7], [np.inf, 0.1], COSTS))


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.eye(2, dtype=bool), 'legend="0=wall"'),
        (np.ones(3), "two dimensions"),
        (np.ones((2, 2, 2)), "two dimensions"),
        (np.ones((2, 2), complex), "real numbers"),
        (np.ones((0, 2)), "no cells"),
    ],
)
def test_arrays_that_are_no_grids(tmp_path, array, words):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(ValueError, match=words):
        wayfield.load(tmp_path / "a.npy")


def test_numpy_reads_what_is_written(tmp_path):
    grid = wayfield.Grid.from_costs(COSTS)
    values = np.where(COSTS == 5, np.inf, COSTS / 7)
    grid.write_values(tmp_path / "a.npy", values)
    grid.write_values(tmp_path / "a.csv", values)
    assert np.array_equal(np.load(tmp_path / "a.npy"), values)
    assert np.allclose(np.loadtxt(tmp_path / "a.csv", delimiter=","), values, rtol=1e-14, atol=0)


@pytest.mark.parametrize("ending", ["png", "bmp", "ppm"])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_images_keep_every_grey(tmp_path, mode, ending):
    path = tmp_path / f"a.{ending}"
    Image.fromarray(GREYS).convert(mode).save(path)
    costs = wayfield.load(path, format="costmap", costmap_k=252).costs()
    assert np.array_equal(costs, np.where(GREYS > 252, np.inf, 1.0 + GREYS))


@pytest.mark.parametrize(
    ("mode", "ending"), [("1", "png"), ("1", "bmp"), ("P", "png"), ("P", "bmp"), ("LA", "png")]
)
def test_dark_is_wall(tmp_path, mode, ending):
    path = tmp_path / f"a.{ending}"
    Image.fromarray(GREYS >= 128).convert(mode).save(path)
    assert np.array_equal(np.isinf(wayfield.load(path).costs()), GREYS < 128)


@pytest.mark.parametrize("kinds", [2, 8, 9, 20])
def test_a_value_that_comes_late_in_a_large_map_is_seen(tmp_path, kinds):
    values = np.random.default_rng(kinds).integers(1, kinds + 1, (301, 299)).astype("u1")
    values[200, 7] = 99
    legend = {1: 1, "other": "wall"}
    for dtype in ["u1", "f4", "f8"]:
        np.save(tmp_path / "a.npy", values.astype(dtype))
        assert np.array_equal(wayfield.load(tmp_path / "a.npy").costs(), values)
        assert np.array_equal(
            wayfield.load(tmp_path / "a.npy", legend=legend).costs() > 1, values > 1
        )
        np.save(tmp_path / "a.npy", np.where(values == 99, 0, values).astype(dtype))
        with pytest.raises(ValueError, match="cell 7,200 is '0'"):
            wayfield.load(tmp_path / "a.npy")


def test_sixteen_bits_are_scaled(tmp_path):
    Image.fromarray(GREYS.astype("u2") * 257).save(tmp_path / "a.png")
    assert np.array_equal(np.isinf(wayfield.load(tmp_path / "a.png").costs()), GREYS < 128)


def test_colours_and_transparency_follow_the_legend(tmp_path):
    path = tmp_path / "a.png"
    pixels = [[(48, 80, 255, 255), (0, 0, 0, 255), (255, 255, 255, 254), (0, 0, 0, 0)]]
    Image.fromarray(np.array(pixels, "u1")).save(path)
    with pytest.raises(ValueError, match="cell 3,0 is 'transparent'"):
        wayfield.load(path)
    grid = wayfield.load(path, legend="#3050ff=4,transparent=2")
    assert grid.costs().tolist() == [[4, np.inf, 1, 2]]
    (tmp_path / "a.yaml").write_text(
        "image: a.png\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.9\nfree_thresh: 0.2\n"
    )
    assert wayfield.load(tmp_path / "a.yaml", unknown_cost=7).costs().tolist() == [
        [7, np.inf, 7, 7]
    ]


def test_gzip_members_are_joined_and_damage_is_seen(tmp_path):
    path = tmp_path / "a.txt.gz"
    path.write_bytes(gzip.compress(b".#\n") + gzip.compress(b"2.\n"))
    assert wayfield.load(path).costs().tolist() == [[1, np.inf], [2, 1]]
    row = b"." * 999 + b"#\n"
    for members in [[row * 200], [row * 100, row * 100], [row * 199, row]]:
        path.write_bytes(b"".join(map(gzip.compress, members)))
        assert np.isinf(wayfield.load(path).costs()).sum(axis=0).tolist() == [0] * 999 + [200]
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(ValueError, match="cut short"):
        wayfield.load(path)
