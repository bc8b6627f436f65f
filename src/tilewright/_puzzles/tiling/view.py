"""The page's tiling view."""

from tilewright._front.jobs import Tab
from tilewright._puzzles.tiling import view_editing, view_playing, view_solving

TAB = Tab("tiling", "Tiling")
ACTIONS = view_editing.ACTIONS | view_solving.ACTIONS | view_playing.ACTIONS
