"""A built-in game is only its folder, its .proto file, its samples and its entry point."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAMES = {"jungo", "kongkang"}


@pytest.mark.soak_with("kongkang")
@pytest.mark.parametrize("removed", sorted(GAMES))
@pytest.mark.soak
def test_arena_works_without_one(arena, tmp_path, removed):
    (kept,), copy = GAMES - {removed}, tmp_path / "copy"
    for folder in ("arena", "docs", "proto", "sample_bots"):
        without = shutil.ignore_patterns(removed, f"{removed}.proto")
        shutil.copytree(ROOT / folder, copy / folder, ignore=without)
    arena.write("copy/arena_harness-1.dist-info/METADATA", "Name: arena-harness\nVersion: 1\n")
    entry_point = f"[arena.games]\n{kept} = arena.games.{kept}:PLUGIN\n"
    arena.write("copy/arena_harness-1.dist-info/entry_points.txt", entry_point)

    def run(*arguments, status=0):
        return arena(*arguments, status=status, PYTHONPATH=str(copy))

    assert f"Choose one of: {kept}." in run("new", removed, "mine", status=2).stderr
    run("protocol", "protos")
    assert {path.stem for path in tmp_path.glob("protos/*.proto")} == {"referee", kept}
    played = run(
        "tournament", kept, "--fill", "--seats", 3, "--deals", 1, "--jobs", 1, "--name", "t"
    )
    assert "3 games" in played.stdout and "faults" not in played.stdout
    run("report", "t", "report")
    assert (tmp_path / "report" / "assets" / "game" / "viewer.js").is_file()


@pytest.mark.parametrize("game", sorted(GAMES))
def test_no_code_outside_its_folder_imports_or_quotes_its_name(game):
    code = [path for path in (ROOT / "arena").rglob("*") if path.suffix in (".py", ".js", ".html")]
    outside = [path for path in code if game not in path.parts]
    spellings = f'"{game}"', f".{game}"
    assert [p for p in outside if any(text in p.read_text("utf-8") for text in spellings)] == []
