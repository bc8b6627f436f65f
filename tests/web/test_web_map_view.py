"""The map view: its actions, and the view itself in a real browser."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import maps
from support.maps import CORNERS, GRASS, STONE, WATER, cells_of, grid_of
from support.web import downloaded, press

import tilewright as tw

pytest_plugins = ["support.web"]

ART = ["coast.tsx", "coast.png"]
WISHES = {"paint": {}, "shares": {}, "patch": "", "wrap": "", "seed": 1}


@pytest.fixture(autouse=True)
def samples(monkeypatch, tmp_path):
    """The server runs in this folder too, where it could find the files by their names."""
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    maps.write_samples()


def sent(*names, size="6x8"):
    files = {name: base64.b64encode(Path(name).read_bytes()).decode() for name in names}
    return {"files": files, "size": size}


def corner_colors(gids):
    """Give the terrain at each corner of a map, and see that all its tiles agree on them."""
    colors = {}
    for (row, col), gid in np.ndenumerate(gids):
        places = (row, col + 1), (row + 1, col + 1), (row + 1, col), (row, col)
        for place, color in zip(places, CORNERS[gid - 1], strict=True):
            assert colors.setdefault(place, color) == color
    return colors


def test_no_path_in_a_file_is_followed(page_client, tmp_path):
    assert page_client.result("map/open", **sent("island.tmx"))["missing"] == ["coast.tsx"]
    assert page_client.result("map/open", **sent("coast.tsx"))["missing"] == ["coast.png"]
    for name, inner in (("island.tmx", "coast.tsx"), ("coast.tsx", "coast.png")):
        Path(f"far-{name}").write_text(Path(name).read_text().replace(inner, str(tmp_path / inner)))
        request = sent(f"far-{name}", size="14x20") | {"tiles": [1] * 280, "format": "png"}
        assert page_client.result("map/open", **request)["missing"] == [inner]
        for action in ("map/draw", "map/file"):
            assert page_client.failure(action, **request)["kind"] == "input"
    assert "no file" in page_client.failure("map/open", **sent(*ART), name="island.tmx")["message"]
    assert "terrains" in page_client.result("map/open", **sent("far-island.tmx", *ART))


@pytest.mark.parametrize(
    ("names", "size", "message"),
    [
        (["coast.png"], "9", "choose a map or a tileset"),
        (["island.tmx", "stuck.tmx"], "9", "only one of 'island.tmx' and 'stuck.tmx'"),
        (["out/../coast.tsx"], "9", "is not a file name"),
        (["empty.tmx", *ART], "9", "empty.tmx: a file of Tiled is XML or JSON"),
        (ART, "200x200", "limit is 20,000 cells"),
        (["two.tmx", *ART], "9", "'a/coast.tsx' and 'b/coast.tsx' have one name"),
    ],
)
def test_files_that_cannot_be_opened(page_client, names, size, message):
    both = (
        '<tileset firstgid="1" source="a/coast.tsx"/><tileset firstgid="99" source="b/coast.tsx"/>'
    )
    Path("empty.tmx").touch()
    maps.write_map(np.array([[1, 99]]), "two.tmx", tilesets=both)
    assert message in page_client.failure("map/open", **sent(*names, size=size))["message"]


def test_an_image_may_be_larger_than_other_requests(page_client):
    noise = np.random.default_rng(0).integers(0, 256, (1000, 1000, 3), np.uint8)
    Image.fromarray(noise).save("coast.png", compress_level=0)
    picture = page_client.file("map/draw", **sent(*ART, size="1"), tiles=[2])
    assert np.array_equal(Image.open(io.BytesIO(picture)).convert("RGB"), noise[:16, 16:32])


def test_paint_replaces_only_tiles_near_it(page_client):
    """Stone meets only grass, and grass reaches water only through sand."""
    maps.write_map(np.full((15, 15), WATER), "sea.tmx")
    request = sent("sea.tmx", *ART) | WISHES | {"tiles": [WATER] * 225}
    answer = page_client.result("map/fill", **request | {"paint": {7 * 15 + 7: STONE}})
    gids = np.reshape(answer["tiles"], (15, 15))
    changed = np.argwhere(gids != WATER)
    assert corner_colors(gids) and gids[7, 7] == STONE and abs(changed - 7).max() <= 4
    assert answer["notes"] == [f"replaced {len(changed) - 1} tiles around the paint"]
    answer = page_client.result("map/fill", **request | {"paint": {0: STONE, 2: WATER}})
    assert {0, 2} <= {cell for each in answer["conflicts"] for cell in each["cells"]}


def test_shares_and_wrapping(page_client):
    request = sent(*ART, size="40") | WISHES | {"tiles": [0] * 1600, "wrap": "both", "patch": "5"}
    answer = page_client.result("map/fill", **request | {"shares": {WATER: "60 %", GRASS: ""}})
    colors = corner_colors(np.tile(np.reshape(answer["tiles"], (40, 40)), (2, 2)))
    assert list(colors.values()).count(WATER) / len(colors) == pytest.approx(0.6, abs=0.08)
    failure = page_client.failure("map/fill", **request | {"shares": {WATER: "lots"}})
    assert "share of 'Water' must be a percentage" in failure["message"]


def choose(page, *names, button="Open…"):
    with page.expect_file_chooser() as choosing:
        press(page, button)
    choosing.value.set_files(list(names))


def stroke(page, size, *places):
    """Drag through places given in rows and columns, on a picture of so many."""
    box = page.get_by_role("application").bounding_box()
    for number, (row, col) in enumerate(places):
        across, down = (col + 0.5) / size[1], (row + 0.5) / size[0]
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if number == 0:
            page.mouse.down()
    page.mouse.up()


def verdict(page, text):
    expect(page.locator("#map-verdict")).to_contain_text(text)


def fill(page, button="Fill"):
    with page.expect_response("**/map/draw"):
        press(page, button)
    verdict(page, "Filled")
    expect(page.locator("#map-board")).to_have_attribute("aria-busy", "false")


def shown(page):
    address = page.locator("#map-board canvas").evaluate("canvas => canvas.toDataURL()")
    return np.array(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))


def test_a_half_painted_map_from_opening_to_download(open_view):
    page, size = open_view("map"), (14, 20)
    original = Path("island.tmx").read_text().replace("</map>", "<!-- mine --></map>")
    Path("island.tmx").write_bytes(original.replace("\n", "\r\n").encode())
    choose(page, "island.tmx")
    for name in ART:
        expect(page.locator("#map-message")).to_contain_text(f"It uses {name}")
        choose(page, name, button="Add files…")
    verdict(page, "140 cells to fill")
    page.get_by_label("Stone", exact=True).check()
    stroke(page, size, (2, 17), (11, 17))
    press(page, "TMX")
    expect(page.locator("#map-error")).to_contain_text("Fill first")
    fill(page)
    path = downloaded(page, "TMX", "out")
    first = grid_of(path)
    assert corner_colors(first) and (first[2:12, 17] == STONE).all()
    assert np.array_equal(first[:, :10], maps.island()[:, :10])
    assert path.name == "island.tmx" and path.read_bytes().endswith(b"\r\n<!-- mine --></map>\r\n")
    art = np.array(Image.open("coast.png"))
    laid = np.vstack([np.hstack([art[:, 16 * g - 16 : 16 * g] for g in row]) for row in first])
    assert np.array_equal(shown(page)[..., :3], laid)

    page.reload()
    verdict(page, "Filled")
    fill(page, "Roll again")
    second = grid_of(downloaded(page, "TMX", "out"))
    assert corner_colors(second) and (second[2:12, 17] == STONE).all()
    assert (second != first).any() and np.array_equal(second[:, :10], first[:, :10])
    press(page, "Undo")
    assert np.array_equal(Image.open(downloaded(page, "PNG", "out")).convert("RGB"), laid)

    page.get_by_label("Eraser").check()
    page.get_by_label("Brush size").select_option("3")
    stroke(page, size, (5, 12))
    verdict(page, "9 cells to fill")
    fill(page)
    third = grid_of(downloaded(page, "TMX", "out"))
    assert corner_colors(third)
    third[4:7, 11:14] = first[4:7, 11:14]
    assert np.array_equal(third, first)
    press(page, "Start over")
    verdict(page, "140 cells to fill")


def test_a_new_map_from_a_tileset_by_keyboard_in_a_narrow_window(open_view):
    name = "<img src=x onerror=alert(1)>"
    text = Path("coast.tsx").read_text().replace("Water", name.replace("<", "&lt;"))
    Path("coast.tsx").write_text(text)
    page = open_view("map", width=340)
    choose(page, *ART)
    page.get_by_label("Rows x columns").fill("big")
    press(page, "New map")
    expect(page.locator("#map-open-error")).to_contain_text("must be like")
    verdict(page, "384 cells to fill")
    page.get_by_label("Rows x columns").fill("5x7")
    press(page, "New map")
    verdict(page, "35 cells to fill")
    page.get_by_label(name, exact=True).check()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Space"):
        page.get_by_role("application").press(key)
    fill(page)
    press(page, "Zoom in")
    overflowing = "nodes => nodes.filter(n => n.scrollWidth > n.clientWidth).map(n => n.innerText)"
    assert not page.locator("html, .card").evaluate_all(overflowing)
    for suffix in ("TMX", "TMJ"):
        path = downloaded(page, suffix, ".")
        gids = grid_of(path)
        assert gids.shape == (5, 7) and gids[1, 2] == WATER and corner_colors(gids)
        assert '"coast.tsx"' in path.read_text() and tw.load(path).wangsets == ("Coast",)


def test_a_conflict_a_failed_request_and_a_wrong_file(open_view):
    page = open_view("map")
    choose(page, "stuck.tmx", *ART)
    press(page, "Fill")
    verdict(page, "cannot be completed")
    expect(page.locator("#map-board .conflict")).to_be_visible()
    page.get_by_label("Eraser").check()
    stroke(page, (14, 20), (7, 11))
    expect(page.locator("#map-board .conflict")).to_have_count(0)
    fill(page)

    page.route("**/api/**", lambda route: route.abort())
    press(page, "Roll again")
    expect(page.locator("#map-verdict")).to_have_text("")
    page.unroute("**/api/**")
    fill(page, "Try again")
    expect(page.locator("#map-error")).to_be_empty()

    choose(page, "coast.png")
    expect(page.locator("#map-open-error")).to_contain_text("Choose a map or a tileset")
    verdict(page, "Filled")


def test_a_bad_seam_that_goes_on_is_not_called_a_fit(open_view):
    page = open_view("map")
    maps.write_map(np.array([[GRASS, 0], [STONE, 0]]))
    choose(page, "map.tmx", *ART)
    fill(page)
    verdict(page, "so it goes on at [")
    expect(page.locator("#map-verdict")).not_to_contain_text("Every new tile fits")


def test_each_layer_of_an_infinite_isometric_map_keeps_its_work(open_view):
    gids = np.full((3, 3), GRASS)
    gids[1, 1] = 0
    layers = [maps.layer_xml(gids, "zlib", name, (-2, -1)) for name in ("Low", "High")]
    fields = 'orientation="isometric" infinite="1"'
    Path("two.tmx").write_text(maps.map_xml("".join(layers), fields=fields))
    page = open_view("map")
    choose(page, "two.tmx", *ART)
    fill(page)
    page.get_by_label("Layer").select_option("High")
    verdict(page, "1 cell to fill")
    page.get_by_label("Stone", exact=True).check()
    stroke(page, (3, 3), (1, 2))  # The diamond's right corner is the first row's last cell.
    expect(page.locator("#map-board")).to_contain_text("Cell [-2, 1]")
    fill(page)
    path = downloaded(page, "TMX", "out")
    assert (grid_of(path, "Low") == GRASS).all() and cells_of(path, "High")[-2, 1] == STONE
