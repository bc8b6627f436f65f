"""The actions of the page's tiling view."""

from tilewright._puzzles.tiling import view_editing, view_solving

ACTIONS = view_editing.ACTIONS | view_solving.ACTIONS
