"""Edge matching: square tiles whose edges must agree."""
