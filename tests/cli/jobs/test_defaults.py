"""What a newcomer gets with no setting beyond those that the case is about."""

import numpy as np
from PIL import Image, ImageDraw

from small_inputs import (
    FLAT,
    FLOOR,
    FRICTION,
    SHUT,
    WALL,
    check_cases,
    define,
    drawn,
    points,
    ros,
    walled,
)
from support import write


def keys():
    Image.new("L", (100, 5), 255).save("open.png")
    shut = {"layer": "black", "rect": [[2, 0], [2, 4]]}
    for name, stray in {
        "a misspelt edit": {"edit": [shut]},
        "an edit outside a list": {"edits": shut},
    }.items():
        write("stray.json", {"jobs": [{"start": [0, 0], "goal": [4, 0]} | stray]})
        yield name, "open.png stray.json", {"refused": "edit"}
    write("first.json", {"directions": 16, "start": [0, 0], "goal": [2, 1]})
    yield "any setting in a first job", "open.png first.json", {"cost": 22.36}
    write("none.json", {})
    write("line.jsonl", '{"blur_radius": 1, "start": [0, 0], "goal": [2, 0]}\n')
    yield "but none with -s", "-s none.json open.png line.jsonl", {"status": "invalid", "exit": 1}
    write("slack.csv", "kind,start_x,start_y,goal_x,goal_y,slack\ncorridor,0,0,3,0,0\n")
    yield "slack as a column", "open.png slack.csv", {"window": [0, 0, 4, 1]}
    shops = define(places={"shops": [[2, 2], [50, 2], [90, 2]]})
    yield "a list as the goal", f"{shops} -r 0,2:shops open.png", {"cost": 20}
    write("via.json", {"start": [0, 2], "via": "shops", "goal": [0, 2]})
    yield "a list as the way", f"{shops} open.png via.json", {"cost": 1800}
    spawns = define(layers=[FLOOR, {"name": "spawn", "char": "S"}])
    yield "two spawns", f"{spawns} -r spawn:8,0 {drawn('spawns.txt', 'S.....S..')}", {"cost": 20}
    stray = drawn("stray.txt", "SSSSSSSSSSS..S.")
    yield "a stray pixel is no spawn", f"{spawns} -r spawn:14,0 {stray}", {"cost": 90}
    for header, row in (
        ("id,WKT", "a,POINT (3 0)"),
        ("id,POINT_X,POINT_Y", "a,3,0"),
        ("@id\t@lat\t@lon", "a\t0\t3"),
    ):
        write("points.csv", f"{header}\n{row}\n")
        yield f"points under {header!r}", "-D goal=[0,0] open.png points.csv", {"cost": 30}
    write("holes.csv", "id,x,y\na,3,0\nb,NA,NA\n")
    yield "a wrong row of points", "-D goal=[0,0] open.png holes.csv", {"cost": 30, "exit": 1}
    write("cores.csv", "core_id,x,y\n1,0,0\n2,4,0\n")
    write("cores.json", {"places": {"cores": "cores.csv"}, "jobs": [{"start": 1, "goal": 2}]})
    yield "numbered places", "open.png cores.json", {"cost": 40}
    points(
        "shops.geojson",
        [([x, 0], {"id": f"node/{x}", "properties": {"name": "Shop"}}) for x in (1, 6)],
    )
    yield "features' own ids", "-D places.p=shops.geojson -r node/1:node/6 open.png", {"cost": 50}
    yield "a copied point", "-r '[0, 0]:[4,0]' open.png", {"cost": 40}
    yield "penalties as CSV", "-P p.csv -r 0,0:4,0 open.png", {"refused": "p.csv"}
    write("still.json", {"start": [0, 0], "goal": [0.5, 0.5], "report": ["legs"]})
    yield "-O changes nothing", "-O o.png open.png still.json", {
        "legs": [{"cost": 0, "length": 0.707, "end": 0}]
    }
    np.save("tiny.npy", FLAT + 0.00002)
    yield "tiny costs", f"{FRICTION} -r 0,0:9,0 tiny.npy", {"cost": 0.00018}


def games():
    layers = [FLOOR, WALL, {"name": "danger", "penalty": 50}]
    split, disc = "-r 0,0:4,0 " + drawn("split.txt", "..#../..#../..#.."), {
        "circle": [2, 0],
        "radius": 0,
    }
    zone = define(layers=layers, edits=[disc | {"layer": "danger"}])
    yield "a dear zone on a wall", f"{zone} {split}", {"refused": "over"}
    lane = define(
        layers=[FLOOR, WALL, {"name": "lane", "one_way": "E"}], edits=[disc | {"layer": "lane"}]
    )
    yield "a lane through a wall", f"{lane} {split}", {"refused": "over"}
    meant = define(layers=layers, edits=[disc | {"layer": "danger", "over": "*"}])
    yield "meant", f"{meant} {split}", {"cost": 90}
    yield "a door", f"{define(layers=layers, edits=[disc | {'layer': 'floor'}])} {split}", {
        "cost": 40
    }
    np.save("five.npy", FLAT + 5)
    used = define(
        layers=[{"name": "used", "penalty": 10}],
        edits=[{"layer": "used", "rect": [[0, 0], [9, 4]]}],
    )
    yield "a penalty over frictions", f"{FRICTION} {used} -r 0,0:9,0 five.npy", {"cost": 90}
    tiles = np.ones((9, 21), int)
    tiles[1] = tiles[1:5, 0] = tiles[1:5, 20] = 0
    np.savetxt("road.csv", tiles, "%d", ",")
    rough = define(layers=[{"value": 0}, {"value": 1, "penalty": 10}])
    yield "a road of tiles", f"{rough} -r 0,4:20,4 road.csv", {"cost": 248}
    yield "a stray space", "-D wrap=xy -r 0,0:4,2 " + drawn("space.txt", "..... /...../...../ "), {
        "cost": 14
    }
    for flipped in 2**30, -(2**31):
        write("flip.csv", f"0,5,0\n0,{flipped},0\n")
        yield f"a flipped tile, {flipped}", define(
            layers=[{"value": 0}, {"value": [1, None], "walkable": False}]
        ) + " -r 0,1:2,1 flip.csv", {"cost": 20}
    yield "no-data is no flipped tile", define(
        no_data=-(2**31), layers=[{"value": 0}, {"value": 5, "walkable": False}]
    ) + " -r 0,1:2,1 flip.csv", SHUT
    write("ids.csv", "30,35,46\n")
    yield "a list of ids", define(
        layers=[{"value": [30, 46, 50]}, {"value": [31, 45], "penalty": 7}]
    ) + " -r 0,0:2,0 ids.csv", {"cost": 27}
    ledge = define(layers=[FLOOR, {"char": "v", "one_way": "S"}])
    yield "a ledge with a jog", f"{ledge} -r 0,3:5,0 " + drawn(
        "ledge.txt", "....../vvv.../...vvv/......"
    ), SHUT
    big = define(
        agent_size=2,
        blur_radius=0,
        layers=[FLOOR, WALL, {"char": "m", "penalty": 10}, {"char": "<", "one_way": "W"}],
    )
    for rows, want in (
        ("..mmmm../........", {"cost": 110}),
        ("......../..mmmm..", {"cost": 110}),
        ("......../..<<<<..", SHUT),
    ):
        yield f"a big unit on {rows}", f"{big} -r 0,1:6,1 " + drawn(
            "big.txt", f"########/{rows}/########"
        ), want
    world = np.full((21, 40), 255, np.uint8)
    world[8:13, :37] = 0
    Image.fromarray(world).save("gap.png")
    yield "a radius at the seam", "-D wrap=x -D agent_radius=2 -r 39,2:39,18 gap.png", SHUT
    Image.fromarray(np.where(np.arange(40) < 6, 90, 200).astype(np.uint8)[None].repeat(9, 0)).save(
        "seam.png"
    )
    yield "the blur at the seam", define(
        wrap="x", layers=[{"gray": 200}, {"gray": 90, "penalty": 40}]
    ) + " -r 35,4:39,4 seam.png", {"cost": 74}
    Image.fromarray(
        np.where(np.arange(41) == 20, 0, 255).astype(np.uint8)[None].repeat(20, 0)
    ).save("halves.png")
    yield "a link near a wall", define(
        agent_radius=2, links=[{"from": [18, 10], "to": [30, 10]}]
    ) + " -r 3,10:38,10 halves.png", {"status": "ok"}
    fence = drawn("fence.txt", "........./........./########./........./.........")
    yield "a goal on a fence", f"-D snap=1 -r 2,4:2,2 {fence}", {"steps": 1}
    ros("humble", walled(205, 254), free=0.25)
    yield "unexplored grey", "-r 0.5,2.5:9.5,2.5 humble.yaml", SHUT
    splat = np.zeros((2, 3, 4), np.uint8)
    splat[..., 0], splat[0, 1] = 255, (0, 0, 255, 0)
    Image.fromarray(splat).save("splat.png")
    yield "a splat map", define(
        alpha="ignore",
        blur_radius=0,
        layers=[{"color": "#f00"}, {"color": "#00f", "walkable": False}],
    ) + " -r 0,0:2,0 splat.png", {"cost": 40}
    town = Image.new("RGB", (60, 30), "#a0d0a0")
    ImageDraw.Draw(town).rectangle([50, 0, 59, 29], fill="#6868b0")
    ImageDraw.Draw(town).ellipse([6, 11, 14, 19], fill="white", outline="#404048", width=2)
    town.save("town.png")
    yield "ink on a map", define(
        unknown_color="surroundings",
        layers=[{"color": "#a0d0a0"}, {"color": "#6868b0", "walkable": False}],
    ) + " -r 10,15:40,15 town.png", {"cost": 300}
    level = np.zeros((12, 20, 4), np.uint8)
    level[..., 3], level[2:10, 2:18], level[5, 3], level[5, 16] = (
        255,
        0,
        (0, 255, 0, 255),
        (255, 0, 0, 255),
    )
    Image.fromarray(level).save("level.png")
    yield "-i on markers and a transparent floor", "-s STARTER -r green:red level.png", {
        "steps": 13
    }
    maze = Image.new("RGB", (400, 400), "white")
    for y in range(20, 400, 20):
        ImageDraw.Draw(maze).line(
            [(30 * (y % 40 == 0), y), (399 - 30 * (y % 40 > 0), y)], fill="black", width=3
        )
    maze.paste((0, 230, 0), (8, 8, 21, 11))
    maze.paste((240, 20, 0), (380, 388, 382, 399))
    maze.save("maze.jpg", quality=90, subsampling=0)
    Image.open("maze.jpg").save("maze.png")
    yield "-i on small marks in a lossy picture", "-s STARTER -r green:red maze.png", {
        "status": "ok"
    }
    array = np.full((9, 9), 255, np.uint8)
    array[:8, 4] = 0
    np.save("walls.npy", array)
    yield "-i is no worse than the defaults", "-s STARTER -r 0,0:8,0 walls.npy", {"steps": 18}


def test_keys():
    check_cases(keys())


def test_games():
    check_cases(games())
