"""Options, and what a terminal shows."""
import json
import os
import subprocess
import time

import pytest

from support import JOB, PROGRAM, Terminal, draw, refused, run, wait_for_first_result, write


def test_help_fits_a_screen_and_starts_with_examples():
    lines = run("--help").out.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and lines[0].split()[0] == "blurpath"
    assert run("--version").out == run("-V").out != ""


@pytest.mark.parametrize("env", [{}, {"POSIXLY_CORRECT": "1"}])
def test_options_work_anywhere(env):
    draw(name="-odd.png")
    write("jobs.json", [JOB])
    assert run("./-odd.png", "-qfcsv", "jobs.json", "-j", "1", env=env).out.startswith("id,")
    assert '"ok"' in run("-q", "--", "-odd.png", "jobs.json", env=env).out


@pytest.mark.parametrize(
    "arguments, says",
    [
        ("", "no map"),
        ("map.png a b", "one file too many"),
        ("map.png -x", "unknown option -x"),
        ("map.png --output", "unknown option --output"),
        ("map.png -o", "-o needs FILE"),
        ("map.png -o -v", "looks like an option"),
        ("map.png -j 0", "-j: must be"),
        ("map.png -r 1,2:3,", "X,Y:X,Y"),
        ("map.png -S 3/2", "K/N"),
        ("map.png -f cvs", 'did you mean "csv"?'),
        ("map.png -O a.jpg", ".png, .svg or .html"),
        ("map.png -D blur=1", 'did you mean "blur_radius"?'),
        ("map.png -D blur_radius", "KEY=VALUE"),
        ("map.png -D blur_radius=-1", "-D: blur_radius: must be"),
        ("map.png -D layers.whte.penalty=1", '"white"'),
        ("map.png -D diagonals=a:b", '-D: diagonals: "a:b" is not one of'),
        ("map.png -D start=1", "belongs in a job"),
        ("map.png -D world={", "character 2"),
        ("map.png nothing.json", "nothing.json: cannot open"),
        ("nothing.png", "nothing.png: cannot open"),
        ("map.png map.png", "an image, not JSON"),
        ("map.png .", "Is a directory"),
        ("- -", "standard input"),
        ("map.png -r 0,0:0,0 -H -", "standard output"),
    ],
)
def test_wrong_commands(arguments, says):
    draw()
    assert says in refused(*arguments.split())


def test_the_instruction_set_can_be_capped():
    draw()
    assert (
        "set portable"
        in run("-v", "-r", "0,0:2,0", "map.png", env={"BLURPATH_CPU": "portable"}).err
    )
    assert "BLURPATH_CPU" in refused("map.png", env={"BLURPATH_CPU": "sse"})


def test_file_names_in_any_script():
    os.mkdir("карты")
    write("карты/点.csv", "id,x,y\nà,0,0\n🙂,2,0")
    write("карты/ρυθμίσεις.json", {"places": {"all": "点.csv"}})
    write("карты/résultat 🙂.jsonl", "old")
    run("-sкарты/ρυθμίσεις.json", "-rà:🙂", "-oкарты/résultat 🙂.jsonl", draw(name="地図.png"))
    assert sorted(os.listdir("карты")) == ["résultat 🙂.jsonl", "ρυθμίσεις.json", "点.csv"]
    with open("карты/résultat 🙂.jsonl") as results:
        assert json.load(results)["cost"] == 20
    assert "無.png: cannot open" in refused("無.png")


def test_a_picture_can_take_standard_output():
    assert run("-H", "-", draw()).stdout.startswith(b"\x89PNG")


@pytest.mark.parametrize("options", ["-f csv", "-f json", "-i"])
@pytest.mark.posix
def test_a_terminal_gets_no_control_characters_from_a_user(options):
    nasty = "a\x1b[2J\x9b\x7f\r"
    write(
        "jobs.json",
        {"layers": [{"name": nasty + "\n", "color": "fff"}], "jobs": [JOB | {"id": nasty}]},
    )
    terminal = Terminal()
    subprocess.run(
        [*PROGRAM, *options.split(), draw(), "jobs.json"],
        stdin=subprocess.DEVNULL,
        stdout=terminal.end,
        stderr=terminal.end,
        env=os.environ | {"NO_COLOR": "1"},
    )
    shown = terminal.shown().replace("\r\n", "\n")
    assert "a\\u001b[2J\\u009b\\u007f" in shown and not set(shown) & set("\x1b\x9b\x7f\r")


@pytest.mark.parametrize("options", ["-H heat.png", "-r 0,0:1,0", "jobs.json"])
def test_jobs_on_standard_input_are_not_ignored_in_silence(options):
    arguments = draw(), *options.split()
    with open(write("jobs.json", JOB)) as file:
        assert "standard input was not read" in run(*arguments, stdin=file).err
    assert run(*arguments).err == ""


@pytest.mark.posix  # wine cannot tell whether a Linux pipe holds anything
def test_nor_are_jobs_in_a_pipe():
    pipe, its_end = os.pipe()  # filled first, or the run could end before anything is in it
    os.write(its_end, json.dumps(JOB).encode())
    assert "standard input was not read" in run(draw(), "-r0,0:1,0", stdin=pipe).err
    os.close(pipe)
    os.close(its_end)


@pytest.mark.posix
def test_progress_and_summary_only_on_a_terminal():
    terminal = Terminal()
    with subprocess.Popen(
        [*PROGRAM, "-o", "out.jsonl", draw()], stdin=subprocess.PIPE, stderr=terminal.end
    ) as process:
        process.stdin.write(b'{"start":[0,0],"goal":[9,9]}\n')
        process.stdin.flush()
        wait_for_first_result()
        time.sleep(1.1)
        process.stdin.write(json.dumps(JOB).encode())
    shown = terminal.shown()
    assert "\rblurpath: 2 jobs in" in shown and shown.rstrip().endswith("s: 1 ok, 1 goal_outside")
    assert run("map.png", stdin=json.dumps(JOB)).err == ""


@pytest.mark.posix
@pytest.mark.parametrize("options, says", [([], True), (["-Dblur_mode=mean"], False)])
def test_the_summary_tells_of_a_drowned_layer(options, says):
    terminal = Terminal()
    layers = '-Dlayers=[{"color": "fff", "penalty": 30}, {"name": "lane", "color": "000"}]'
    command = [*PROGRAM, "-W", layers, *options, "-r0,0:9,0", draw("/".join(["......#......"] * 9))]
    subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=terminal.end,
        check=True,
    )
    assert ('thin: "lane"' in terminal.shown()) == says
