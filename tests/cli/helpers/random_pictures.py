"""Seeded random pictures, and settings for them."""
import numpy as np


COLORS = [(200, 0, 0), (0, 200, 0), (0, 0, 200), (9, 0, 0)]  # the last is the wall


def random_map(rng, width, height, walls=None):
    walls, patch = walls or rng.choice([0, 0.05, 0.15, 0.35]), rng.choice([1, 1, 2, 4])
    patches = np.array(
        [
            [
                COLORS[3]
                if rng.random() < walls
                else rng.choice(COLORS[:3] + [(rng.randint(50, 200),) * 3])
                for _ in range(width)
            ]
            for _ in range(height)
        ]
    )
    return patches.repeat(patch, 0).repeat(patch, 1)[:height, :width]


def some_of(rng, choices, share=0.4):
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < share}


def random_rules(rng, unit):
    return some_of(
        rng,
        {
            "blur_radius": [0, 0, 1, 2, 9],
            "blur_mode": ["margins"],
            "blur_rounding": ["floor"],
            "map_edge": ["wall"],
            "obstacle_penalty": [0, 77],
            "diagonals": ["one_open", "always", "never"],
            "straight_cost": [1, 3, 100],
            "cost_model": ["distance"],
            "agent_radius": [round(unit * r, 6) for r in (0.5, 0.6, 1, 1.5)],
        },
    )


def random_settings(rng, width, height):
    unit = rng.choice([1, 1, 0.05, 2.5])
    top = rng.choice([0, 9, 60])
    layers = [
        {"name": name, "color": "#%02x%02x%02x" % color, "penalty": rng.randint(0, top)}
        for name, color in zip("abc", COLORS)
    ]
    layers += [
        {"name": "wall", "color": "#090000", "walkable": False} | some_of(rng, {"penalty": [20]}),
        {"name": "ramp", "gray": [50, 200], "penalty": [top, rng.randint(0, top)]},
    ]
    layers = [layer | some_of(rng, {"barrier": [True]}, 0.15) for layer in layers]
    changes = {"a": {"walkable": False}, "wall": {"walkable": True}, "ramp": {"penalty": 7}}
    settings = random_rules(rng, unit) | {
        "layers": layers,
        "profiles": {
            "other": random_rules(rng, unit)
            | {"layers": {k: v for k, v in changes.items() if rng.random() < 0.4}}
        },
    }
    if unit != 1:
        scale = rng.choice(
            [{"resolution": unit}, {"size": [round(unit * width, 6), round(unit * height, 6)]}]
        )
        settings["world"] = scale | rng.choice([{}, {"origin": [-3.1, 20]}, {"center": [0, 0.25]}])
    if unit != 1 and min(width, height) > 1 and rng.random() < 0.5:
        settings["world"]["node_radius"] = round(unit * rng.choice([0.4, 0.5, 0.75, 1.2]), 6)
    elif rng.random() < 0.3:
        settings["cell_size"] = rng.choice([2, 3])
    return settings
