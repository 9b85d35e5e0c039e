"""Stored work goes on only with the same engines, and what release 1.0 left unfinished goes on too."""

import json
import re
from pathlib import Path

import pytest

from synergy import options
from synergy.batch.resume import fingerprint, program_facts
from synergy.batch.runner import Workers
from synergy.config.discovery import engine_named
from synergy.config.records import Config, SeatConfig, SeatOption
from synergy.errors import Cancelled
from synergy.match.contest import Contest
from synergy.match.job import Match, run_match
from synergy.match.openings import BUILT_IN, read_openings
from synergy.match.sides import make_sides, read_player, written_options
from synergy.match.terms import Opening, Side, TimeControl
from synergy.progress import Progress
from tests.support import executable, run, short_games


def test_fingerprints_are_those_of_release_1():
    seat = SeatConfig("a", ("/no/such/engine", "--uci"), Path("/"), (SeatOption("EvalFile", "my.nnue", ""),), 0.5)
    council = Config((seat, seat), {options.STRATEGY: "arbiter", options.THREADS: 1, options.HASH: 64})
    sides = Side("A", council, 1, 64, 900), Side("B", seat, 1, 64)
    assert Contest(*sides, [Opening(None, False, ("e2e4",))], 2, TimeControl(4, 0.04)).match_id == "8f24ad85b997adcc"
    assert fingerprint(program_facts(seat), 0.1, None) == "dcf53b6b3fdc5373"


@pytest.mark.parametrize(("others", "stored"), [([], "dcc96251e09935d7"), (["/no/such/three"], "09bc5cec1bcce1d4")])
def test_the_same_command_names_the_same_match_as_in_release_1(config, others, stored):
    seats = [{"command": "/no/such/one", "calibration": 0.8, "options": {"Contempt": 10}}, "/no/such/two"]
    players = [read_player(str(word)) for word in (config(seats, options={"Hash": 32}), *others)]
    sides = make_sides(players, written_options(["Strategy=arbiter"]), {}, (None, None))
    assert Contest(*sides, read_openings(BUILT_IN, 1), 2, TimeControl(10, 0.1)).match_id == stored


def test_the_built_in_openings_are_those_of_release_1():
    assert fingerprint([opening.id for opening in read_openings(BUILT_IN, 500)]) == "bd9ba887897e9055"


@pytest.mark.parametrize("changed", ["engine", "my.nnue"])
@pytest.mark.parametrize("job", ["match", "similarity"])
def test_a_file_that_changed_but_kept_its_size_is_noticed(config, tmp_path, job, changed):
    executable(tmp_path / "engine", score="cp 900", taste="a")
    (tmp_path / "my.nnue").write_text("taste=a")
    file = config([{"command": "engine", "options": {"EvalFile": "my.nnue"}}])
    arguments = {
        "match": [file, "--games", 2, "--pgn", "m.pgn", *short_games()],
        "similarity": ["--config", file, "--count", 3],
    }[job]
    for _ in range(2):
        run(job, *arguments, "--nodes", 9)
    (tmp_path / changed).write_text((tmp_path / changed).read_text().replace("taste=a", "taste=b"))
    assert re.search("has changed|another engine", run(job, *arguments, "--nodes", 9, code=1).stderr)


def test_a_similarity_run_of_release_1_goes_on(tmp_path):
    index, arguments = tmp_path / "similarity" / "run.json", ["similarity", executable(tmp_path / "a"), "--count"]
    run(*arguments, 3)
    stored = json.loads(index.read_text())
    digest = stored["files"]["a.epd"].pop("digest")
    index.write_text(json.dumps(stored))
    # Scores that no new search would give.
    (lines := index.with_name("a.epd")).write_text(re.sub(r"ce -?\d+", "ce 777", lines.read_text()))
    run(*arguments, 5)
    assert ["ce 777" in line for line in lines.read_text().splitlines()] == [True] * 3 + [False] * 2
    assert json.loads(index.read_text())["files"]["a.epd"]["digest"] == digest


def test_a_cancelled_match_goes_on_also_as_release_1_left_it(tmp_path, home):
    class Impatient(Progress):
        def show(self, status):
            if self.done == 3:
                self.cancel()

    engines = [executable(tmp_path / name, score=f"cp {score}") for name, score in (("up", 900), ("down", -900))]
    sides = [Side(path.name, engine_named(str(path)), 1, 128, 9) for path in engines]
    with pytest.raises(Cancelled):
        run_match(Match(sides, 6, None), Workers(1), Impatient())
    (file,) = home.glob(".cache/match-*.pgn")
    old_name = file.with_stem(file.stem.rpartition("-")[0])
    old_name.write_text(re.sub(r"\[SynergyEngines .*\n", "", file.read_text()))
    file.unlink()
    assert "Going on from the 3 games" in run("match", *engines, "--games", 6, "--nodes", 9).stderr
    assert not list(home.glob(".cache/match-*.pgn"))
