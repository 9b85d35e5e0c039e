"""PGN and EPD as people have them."""

import pytest

from synergy.errors import SynergyError
from synergy.formats.epd import parse_line, read_epd
from synergy.formats.pgn import GameError, main_line, raw_games
from tests.support import public_data

GAME = (
    '[White "Réti"]\n[Result "1-0"]\n\n1. e4 {très [%clk 0:01:00]} e5 (1... c5 $14) 2. Nf3! Nc6 3. Bc4 Bc5 4. O-O 1-0\n'
)
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"


def read(tmp_path, data):
    (tmp_path / "games.pgn").write_bytes(data if isinstance(data, bytes) else data.encode())
    found = []
    for raw in raw_games(tmp_path / "games.pgn"):
        try:
            main_line(raw, raw.parse())
            found.append(str(raw.parse()))
        except GameError as error:
            found.append(f"ERROR {error}")
    return found


@pytest.mark.parametrize(
    "saved",
    [
        *((GAME + "\n" + GAME).encode(encoding) for encoding in ("utf-16", "utf-16-le", "cp1252")),
        GAME.encode("utf-8-sig") * 2,
        GAME.encode() + GAME.encode("cp1252"),
        *(GAME.replace(old, new) * 2 for old, new in [("\n", "\r\n"), ("\n", "\r"), ("\n", "\n\n\n"), ("\n", " ")]),
        *(GAME.replace("O-O", castles) * 2 for castles in ("0-0", "O\u2013O", "o-o")),
        *(
            GAME.replace(old, new) * 2
            for old, new in [("2. ", "\n\n2."), ("2. ", "2.\xa0"), ("$14", "+="), (" $14", "+="), ("Nf3", "♘f3")]
        ),
        *(GAME.replace(old, new) * 2 for old, new in [("Nf3", "Ng1-f3"), ("1...", "1…"), (" 1-0\n", "\n")]),
        GAME.replace("{très [%clk 0:01:00]}", "; très [%clk 0:01:00]\n") * 2,
    ],
)
def test_pgn_as_people_have_it(tmp_path, saved):
    (clean,) = read(tmp_path, GAME)
    assert all(kept in clean for kept in ("Réti", "très", "[%clk 0:01:00]", "( 1... c5 $14 )", "Nf3 $1", "4. O-O 1-0"))
    assert read(tmp_path, saved) == [clean, clean]


@pytest.mark.parametrize("text", ["1. e4 e5 * 1. d4 d5 *", "1. e4 e5\n\n1. d4 d5\n"])
def test_games_without_headers(tmp_path, text):
    assert [game.splitlines()[-1] for game in read(tmp_path, text)] == ["1. e4 e5 *", "1. d4 d5 *"]


def test_a_comment_may_hold_anything(tmp_path):
    (game,) = read(tmp_path, '1. e4 {a\n\n[White "x"] 1-0 (\n% b} e5 *')
    assert '[White "x"] 1-0 (\n% b } 1... e5' in game


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (GAME.replace("Nc6", "Nc5"), "illegal move 2... Nc5"),
        (GAME.replace("c5 $14", "c4"), "illegal move 1... c4 in a variation"),
        (GAME.replace("Nf3", "Sf3"), "'Sf3!' on line 8 is no move"),
        (GAME.replace("Nc6", "--"), "null move"),
        (GAME.replace("$14)", ""), "never closed"),
        (GAME.replace("[Result", '[Variant "Atomic"]\n[Result'), "variant 'Atomic'"),
        (GAME.replace("[Result", '[FEN "8/8 w"]\n[Result'), "fen"),
    ],
)
def test_a_bad_game_is_named_and_the_others_go_on(tmp_path, bad, told):
    first, second, third = read(tmp_path, GAME + bad + GAME)
    assert first == third and second.startswith("ERROR game 2 (line 5") and "Réti" in second and told in second


def test_an_open_comment_does_not_swallow_the_next_game(tmp_path):
    first, second = read(tmp_path, '[Event "a"]\n1. e4 {oops\nmore\n\n[White "b"]\n1. d4 {fine} *')
    assert "never closed" in first and second.endswith("1. d4 { fine } *")


@pytest.mark.parametrize(
    ("name", "games", "bad"),
    [
        ("kasparov-deep-blue-1997", 6, 0),
        ("utf8-bom", 2, 0),
        ("chessbase-empty-line", 1, 0),
        ("cutechess-fischerrandom", 4, 0),
        ("antichess-programfox", 2, 2),
    ],
)
def test_public_samples(tmp_path, name, games, bad):
    found = read(tmp_path, public_data(f"pgn/{name}.pgn").read_bytes())
    assert (len(found), sum(game.startswith("ERROR") for game in found)) == (games, bad)


def test_one_position_has_one_key():
    after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b"
    assert (
        len({parse_line(1, f"{after_e4} {rest}").key for rest in ("KQkq -", "KQkq e3 0 1", "HAha - ce 5;", "kqKQ -;")})
        == 1
    )


def test_epd_operations():
    line = parse_line(1, f'{START} 3 9 bm e4 d4; id "a; b";ce -12')
    assert (line.counters, line.operations) == ("3 9", {"bm": "e4 d4", "id": "a; b", "ce": "-12"})


@pytest.mark.parametrize("bad", ["hello", START.replace("8/8", "8/7", 1), f'{START} id "open;', f"{START} 25"])
def test_a_malformed_line_is_named_by_number(tmp_path, bad):
    (tmp_path / "a.epd").write_text(f"{START}\n\n{bad}\n")
    with pytest.raises(SynergyError, match=r"a\.epd, line 3"):
        list(read_epd(tmp_path / "a.epd"))
