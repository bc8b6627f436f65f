"""Tiling and packing: pieces on a board, on any grid."""
