"""Pictures: one vocabulary of marks, shown in a terminal or as SVG, PNG or PDF."""
